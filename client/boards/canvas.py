"""A sheet of character cells to draw on, which remembers what can be clicked where."""

from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

from pencilgames.client.boards.text import Line, Span, in_ascii, text_of, width_of

_BLANK = ("", " ")


class Canvas:
    """Whatever falls off the sheet is dropped. A wide letter's second cell holds no text."""

    def __init__(self, width: int, height: int, ascii: bool) -> None:
        self.width, self.height, self.ascii = width, height, ascii
        self._rows: list[list[Span]] = [[_BLANK] * width for _ in range(height)]
        self._regions: list[tuple[range, range, str]] = []

    def put(self, x: int, y: int, text: str, style: str = "") -> int:
        """Write text, and return the column after it."""
        if not 0 <= y < self.height:
            return x + width_of(text)
        row = self._rows[y]
        for character in text:
            span = 1 if "─" <= character <= "╿" else width_of(character)
            if span == 0 and 0 < x <= self.width:
                base = x - 1 if row[x - 1][1] else x - 2
                row[base] = row[base][0], row[base][1] + character
            elif span and 0 <= x <= self.width - span:
                if not row[x][1]:
                    row[x - 1] = _BLANK
                if x + span < self.width and not row[x + span][1]:
                    row[x + span] = _BLANK
                row[x] = style, character
                if span == 2:
                    row[x + 1] = style, ""
            x += span
        return x

    def write(self, x: int, y: int, line: Iterable[Span]) -> int:
        for style, text in line:
            x = self.put(x, y, text, style)
        return x

    def centre(self, x: int, y: int, text: str, style: str = "") -> None:
        self.put(x - (width_of(text) - 1) // 2, y, text, style)

    def down(self, x: int, rows: Iterable[int], glyph: str, style: str = "") -> None:
        for y in rows:
            self.put(x, y, glyph, style)

    def is_blank(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height and self._rows[y][x] == _BLANK

    def region(self, x: int, y: int, width: int, height: int, name: str) -> None:
        """Name a rectangle for `under`. A later one covers an earlier one."""
        self._regions.append((range(x, x + width), range(y, y + height), name))

    def button(self, x: int, y: int, label: str, style: str) -> int:
        """Draw a button whose region is named by its label, and return the column after it."""
        end = self.put(x, y, f"[ {label} ]", style)
        self.region(x, y, end - x, 1, label)
        return end

    def under(self, x: int, y: int) -> str | None:
        hits = (name for xs, ys, name in reversed(self._regions) if x in xs and y in ys)
        return next(hits, None)

    def lines(self) -> list[Line]:
        lines = [
            [(style, text_of(cells)) for style, cells in groupby(row, itemgetter(0))]
            for row in self._rows
        ]
        if self.ascii:
            return [[(style, in_ascii(text)) for style, text in line] for line in lines]
        return lines

    def text(self) -> str:
        return "\n".join(text_of(line).rstrip() for line in self.lines()).strip("\n")
