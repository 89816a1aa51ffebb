"""Rows and columns of text, for a menu to show."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from pencilgames.client.boards.text import width_of

#: These begin a pairing's two lines in a bracket.
UPPER, LOWER = "┌ ", "└ "


@dataclass(frozen=True)
class TextTable:
    """Columns hold figures, unless they are in `words`. `spoken` says the same for listening.

    The first `fixed` columns stay when it is scrolled sideways, and the rows `marked` stand out.
    A bracket has `winners`, by row and column, and its cells begin with `UPPER` or `LOWER`.
    """

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    spoken: Sequence[str]
    words: Container[int] = ()
    fixed: int = 0
    marked: Container[int] = ()
    winners: Container[tuple[int, int]] | None = None

    def aligned(self, skipped: int = 0) -> list[str]:
        """The headings and each row as a line, without so many columns after the fixed ones."""
        columns = []
        for at, cells in enumerate(zip(self.headings, *self.rows, strict=True)):
            if not self.fixed <= at < self.fixed + skipped:
                widest = max(map(width_of, cells))
                padded = ((cell, " " * (widest - width_of(cell))) for cell in cells)
                columns.append([c + pad if at in self.words else pad + c for c, pad in padded])
        return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
