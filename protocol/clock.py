"""Time controls as people write them: `5+3` is five minutes plus three seconds, `30s` a move."""

import re

from pencilgames.protocol.errors import Refused, quote
from pencilgames.protocol.messages import Clock

_NUMBER = r"([0-9]{1,5}(?:\.[0-9]{1,6})?)"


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
    compact = text.lower().replace(" ", "")
    if (match := re.fullmatch(f"{_NUMBER}s", compact)) and float(match[1]):
        return Clock(per_move=float(match[1]))
    if (match := re.fullmatch(rf"{_NUMBER}(?:\+{_NUMBER})?", compact)) and float(match[1]):
        return Clock(total=60 * float(match[1]), increment=float(match[2] or 0))
    raise Refused(
        "bad_options",
        f"{quote(text)} is not a clock. Write 5+3 for five minutes and three seconds more with "
        "each move, or 30s for thirty seconds a move.",
    )


def spell_clock(clock: Clock) -> str:
    if clock.total is None:
        return f"{clock.per_move:g}s"
    return f"{clock.total / 60:g}+{clock.increment:g}"
