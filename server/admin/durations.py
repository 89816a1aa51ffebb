"""Lengths of time as people write them: `30m`, `1h30m`, `2 days`."""

import math
import re

from pencilgames.protocol.errors import Failure, quote

_DAY = 86400
_UNITS = {
    "s sec secs second seconds": 1,
    "m min mins minute minutes": 60,
    "h hr hrs hour hours": 3600,
    "d day days": _DAY,
    "w wk wks week weeks": 7 * _DAY,
    "mo month months": 30 * _DAY,
    "y yr yrs year years": 365 * _DAY,
}
_SECONDS = {word: size for words, size in _UNITS.items() for word in words.split()}
_PART = re.compile(r"([0-9]+(?:\.[0-9]+)?) *([a-z]+) *")
_LONGEST = 100 * _SECONDS["year"]


def read_span(text: str) -> float:
    """Seconds. Each number needs a unit."""
    words = text.strip().lower()
    parts = _PART.findall(words)
    seconds = sum(float(count) * _SECONDS.get(word, math.nan) for count, word in parts)
    if _PART.sub("", words) or not 0 < seconds <= _LONGEST:
        raise Failure(f"Write a time such as 30m, 12h, 7d or 4w, up to 100y, not {quote(text)}.")
    return seconds


def spell_span(seconds: float) -> str:
    minutes, second = divmod(max(0, round(seconds)), 60)
    hours, minute = divmod(minutes, 60)
    days, hour = divmod(hours, 24)
    if days:
        return f"{days}d {hour}h"
    return f"{hour}h {minute}m" if hour else f"{minute}m {second}s" if minute else f"{second}s"
