"""Puts a picture's lines into prompt_toolkit's cells, so that the columns stay straight.

Terminals disagree on the width of emoji and of many scripts, and prompt_toolkit moves the cursor
by relative steps. So a row with such text is erased and written whole whenever it changes, and
after each run of that text the cursor is sent to its column by number.
"""

from functools import lru_cache

from prompt_toolkit.layout.screen import Char, Screen

from pencilgames.client.boards.text import Line, has_sure_width, text_of, width_of
from pencilgames.protocol.text import printable

_ERASE_ROW = "\x1b[2K"
#: Styles that look like none. To swap them makes every cell of a row count as changed.
_EVEN, _ODD = " class:even", " class:odd"


@lru_cache(maxsize=4096)
def _cell(text: str, style: str) -> Char:
    cell = Char(text, style)
    cell.width = width_of(text)
    return cell


class CellWriter:
    """`escapes` is whether the terminal takes escape sequences."""

    def __init__(self, escapes: bool) -> None:
        self._escapes = escapes
        #: The rows of unsure width in the last picture, and the style that marked each.
        self._unsure: dict[int, tuple[Line, str]] = {}

    def write(self, screen: Screen, lines: list[Line], width: int) -> None:
        before, self._unsure = self._unsure, {}
        for y, line in enumerate(lines):
            old, mark = before.get(y, (None, _ODD))
            if self._escapes and not has_sure_width(text_of(line)):
                mark = mark if line == old else _EVEN if mark == _ODD else _ODD
                self._unsure[y] = line, mark
                _fill(screen.data_buffer[y], [*line, ("", " " * width)], width, mark)
                _anchor(screen.data_buffer[y], screen.zero_width_escapes[y])
            else:
                _fill(screen.data_buffer[y], line, width, "")
            if y in before or y in self._unsure:
                screen.zero_width_escapes[y][0] = _ERASE_ROW


def _fill(row: dict[int, Char], line: Line, width: int, mark: str) -> None:
    x = base = 0
    for style, text in line:
        style += mark
        if not style and text.isspace():
            x += len(text)
            continue
        for character in printable(text):
            cell = _cell(character, style)
            if not cell.width:  # an accent, which joins the letter before it
                row[base] = _cell(row[base].char + character, style)
            elif x + cell.width <= width:
                row[base := x] = cell
                if cell.width == 2:
                    row[x + 1] = _cell("", "")
                x += cell.width


def _anchor(row: dict[int, Char], escapes: dict[int, str]) -> None:
    unsure = None
    for x, cell in list(row.items()):
        if not has_sure_width(cell.char):
            unsure = x
        elif cell.char and unsure is not None:
            escapes[x] = f"\x1b[{x + 1}G"
            # A joiner left at the end of a cut name would take in whatever is written next.
            row[unsure] = _cell(row[unsure].char.rstrip("\u200d"), row[unsure].style)
            unsure = None
