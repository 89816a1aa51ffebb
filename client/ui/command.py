"""One thing that can be done in a room besides moving."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    """`run` may return a notice. It works in the background unless it `asks` the person things.

    `short` names it in the key bar, where an `urgent` one is always shown.
    """

    word: str
    label: str
    run: Callable[[], Awaitable[str | None]]
    key: str = ""
    short: str = ""
    asks: bool = False
    urgent: bool = False
    #: Shown until it is done.
    busy_text: str = ""
