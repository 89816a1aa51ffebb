"""The letters that players write to say that something is theirs."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from pencilgames.client.boards.style import filled, seat_style
from pencilgames.client.boards.text import Line, width_of

_WIDEST = 3  # the inside of the smallest box


def tags(names: Sequence[str]) -> list[str]:
    """Each name's initial, with a second letter or a digit where an initial is shared."""
    return _tags(tuple(names))


@lru_cache(maxsize=8)
def _tags(names: tuple[str, ...]) -> list[str]:
    spelt = [_letters(name) or [str(seat + 1)] for seat, name in enumerate(names)]
    initials = [letters[0].upper()[0] for letters in spelt]
    chosen: list[str] = []
    for seat, initial in enumerate(initials):
        others = [s for at, s in enumerate(spelt) if at != seat and initials[at] == initial]
        # A letter that the others lack says most: Sam and Sal become Sm and Sl.
        seconds = sorted(spelt[seat][1:], key=lambda letter: any(letter in s for s in others))
        offers = [initial + second for second in (*seconds, str(seat + 1), *"123456789")]
        free = (tag for tag in offers if tag not in chosen and width_of(tag) <= _WIDEST)
        chosen.append(next(free) if others else initial)
    return chosen


def tag_badge(names: Sequence[str], seat: int) -> Line:
    every = tags(names)
    spare = max(map(width_of, every)) - width_of(every[seat])
    return [(filled(seat_style(seat)), every[seat] + " " * spare)]


def _letters(name: str) -> list[str]:
    visible = [c for c in unicodedata.normalize("NFC", name).lower() if width_of(c) and c != " "]
    return [c for c in visible if c.isalnum()] or visible
