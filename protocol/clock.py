"""Time controls as people write them: `5+3` is five minutes plus three seconds, `30s` a move."""

import re

from pencilgames.protocol.errors import Refused, quote
from pencilgames.protocol.messages import Clock
from pencilgames.protocol.notation import LONGEST, fold

_TIME = (
    r"([0-9]+(?:[.,][0-9]{1,2}|\.[0-9]+)?|\.[0-9]+) ?(?:([smhd])(?:ec|econd|in|inute|r|our|ay)?s?)?"
)
_CLOCK = re.compile(rf"{_TIME}(?: ?[+|] ?{_TIME}|( ?(?:/|per|a) ?move))?")
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_LONGEST_SECONDS = 30 * 86400


def check_clock(clock: Clock) -> Clock:
    total = bool(clock.total) and clock.per_move is None
    per_move = bool(clock.per_move) and clock.total is None and not clock.increment
    if not (total or per_move):
        raise Refused(
            "bad_options",
            "Give a clock either a total, with an increment if you like, or a time per_move.",
        )
    return clock


def read_clock(text: str) -> Clock:
    """Seconds alone are for each move. Any other time is for the game, by default in minutes."""
    match = _CLOCK.fullmatch(fold(text)) if len(text) <= LONGEST else None
    if not match or "ms" in match[0]:
        raise Refused(
            "bad_options",
            f"{quote(text)} is not a clock. Write 5+3 for five minutes and three seconds more with "
            "each move, or 30s for thirty seconds a move.",
        )
    time = float(match[1].replace(",", ".")) * _UNITS[match[2] or ("s" if match[5] else "m")]
    increment = float((match[3] or "0").replace(",", ".")) * _UNITS[match[4] or "s"]
    if not time or max(time, increment) > _LONGEST_SECONDS:
        raise Refused(
            "bad_options",
            f"{quote(text)} is not a clock that can be set. Give a time above 0 and up to 30 days, "
            f"which is {_LONGEST_SECONDS // 60} minutes or {_LONGEST_SECONDS} seconds.",
        )
    if match[5] or (match[2] == "s" and not match[3]):
        return Clock(per_move=time)
    return Clock(total=time, increment=increment)


def spell_clock(clock: Clock) -> str:
    if clock.total is None:
        return f"{clock.per_move:g}s"
    return f"{clock.total / 60:g}+{clock.increment:g}"
