"""A QR code in half blocks, two modules to a row."""

from itertools import zip_longest

from pencilgames.client.boards.text import Line
from pencilgames.client.ui.qr_code import qr_code

# Both colours are given, so that the code is dark on light whatever the terminal's own are.
_STYLE = "fg:#ffffff bg:#000000"
_BY_DARK_HALVES = "█▄▀ "


def qr_lines(link: str, rows: int) -> list[Line]:
    """With the widest margin that fits in `rows`, and no lines if none does."""
    for margin in (4, 3, 2) if link else ():
        if len(code := qr_code(link, margin)) <= 2 * rows:
            pairs = zip_longest(code[::2], code[1::2], fillvalue=[False] * len(code))
            halves = (zip(*pair, strict=True) for pair in pairs)
            return [[(_STYLE, "".join(_BY_DARK_HALVES[a + 2 * b] for a, b in h))] for h in halves]
    return []
