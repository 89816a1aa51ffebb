"""Lengths of time as people write them: `30m`, `1h30m`, `2 days`."""

import re

from pencilgames.protocol.errors import Failure, quote

_DAY = 86400
_SECONDS = {
    "second": 1,
    "minute": 60,
    "hour": 3600,
    "day": _DAY,
    "week": 7 * _DAY,
    "year": 365 * _DAY,
}
_PART = re.compile(r"([0-9]+(?:\.[0-9]+)?) *([a-z]+) *")
_LONGEST = 100 * _SECONDS["year"]


def read_span(text: str) -> float:
    """Seconds. A unit is needed, and may be cut short."""
    words, seconds = text.strip().lower(), 0.0
    readable = not _PART.sub("", words)
    for count, word in _PART.findall(words):
        stem = word.removesuffix("s") if len(word) > 2 else word
        sizes = [size for unit, size in _SECONDS.items() if unit.startswith(stem)]
        readable = readable and bool(sizes)
        seconds += float(count) * sum(sizes)
    if not readable or not 0 < seconds <= _LONGEST:
        raise Failure(f"Write a time such as 30m, 12h, 7d or 4w, up to 100y, not {quote(text)}.")
    return seconds


def spell_span(seconds: float) -> str:
    minutes, second = divmod(max(0, round(seconds)), 60)
    hours, minute = divmod(minutes, 60)
    days, hour = divmod(hours, 24)
    if days:
        return f"{days}d {hour}h"
    return f"{hour}h {minute}m" if hour else f"{minute}m {second}s" if minute else f"{second}s"
