"""Styled text: the colours, and how a line is measured, cut and put into ASCII.

A style is a prompt_toolkit style string. The terminal keeps its own background, so each colour is
a mid-tone that stands out from both black and white. Colour never carries a meaning alone.
"""

from collections.abc import Iterable
from functools import lru_cache

Span = tuple[str, str]  # style, text
Line = list[Span]

BLUE = "fg:#0087d7"
ORANGE = "fg:#d75f00"
GREEN = "fg:#00875f"
PURPLE = "fg:#af5fd7"
RED = "fg:#d7005f"
TEAL = "fg:#008787"
GOLD = "fg:#af8700"
SLATE = "fg:#5f87af"

FAINT = "fg:#808080"
STRONG = "bold"
GOOD = f"{GREEN} bold"
BAD = f"{RED} bold"
NOTE = f"{GOLD} bold"
CURSOR = "bold reverse"

_SEATS = (BLUE, ORANGE, GREEN, PURPLE, RED, TEAL, GOLD, SLATE)

_STAND_INS = {
    "-": "─╌–—",
    "=": "━═",
    "|": "│╎║",
    "#": "┃█▀▄■",
    "+": "┼├┤┬┴┌┐└┘╭╮╰╯╋•",
    "/": "╱",
    "\\": "╲",
    "X": "╳",
    "x": "×",
    ".": "·",
    "*": "◆",
    "@": "●",
    "O": "○",
    "~": "…≈",
    "<": "←◀‹",
    ">": "→▶›",
    "^": "↑▲",
    "v": "↓▼",
}
_ASCII = {ord(glyph): plain for plain, glyphs in _STAND_INS.items() for glyph in glyphs}


def seat_style(seat: int) -> str:
    return _SEATS[seat % len(_SEATS)]


def filled(colour: str) -> str:
    """White on a ground of one of the colours."""
    return f"{colour.replace('fg:', 'bg:')} fg:#ffffff bold"


def in_ascii(text: str) -> str:
    """`text` with each glyph that we draw replaced by an ASCII one. Letters are left alone."""
    return text.translate(_ASCII)


def text_of(line: Iterable[Span]) -> str:
    return "".join([text for _, text in line])


@lru_cache(maxsize=4096)
def width_of(text: str) -> int:
    """The columns that `text` takes, counted as prompt_toolkit counts them."""
    if text.isascii():
        return len(text)
    from wcwidth import wcwidth

    return sum(max(0, wcwidth(character)) for character in text)


def clip(text: str, width: int) -> str:
    """As much of the start of `text` as fits in `width` columns."""
    used = 0
    for at, character in enumerate(text):
        used += width_of(character)
        if used > width:
            return text[:at]
    return text


def fit(line: Iterable[Span], width: int) -> Line:
    """The line at exactly `width` columns: padded, or cut and ended with an ellipsis."""
    spans = list(line)
    spare = width - width_of(text_of(spans))
    if spare >= 0:
        return [*spans, ("", " " * spare)] if spare else spans
    kept: Line = []
    room = width - 1
    for style, text in spans:
        part = clip(text, room)
        room -= width_of(part)
        if part != text:
            return [*kept, (style, part + "…"), ("", " " * room)] if width > 0 else []
        kept.append((style, part))
    return kept


def wrap(line: Iterable[Span], width: int, indent: int = 0) -> list[Line]:
    """The line broken between words to `width` columns, with later lines indented."""
    lines: list[Line] = [[]]
    used, gap = 0, ""
    for style, text in line:
        for at, word in enumerate(text.split(" ")):
            gap += " " if at else ""
            while word:
                if used + len(gap) + width_of(word) > width and used > indent:
                    lines.append([("", " " * indent)])
                    used, gap = indent, ""
                part = clip(word, width - used - len(gap)) or word[0]
                lines[-1].append((style, gap + part))
                used += len(gap) + width_of(part)
                word, gap = word[len(part) :], ""
    return lines
