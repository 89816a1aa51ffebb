"""A menu with a table: beside its items, or alone and scrolling both ways."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from pencilgames.client.boards.board import Gesture
from pencilgames.client.boards.style import BLUE, FAINT, STRONG
from pencilgames.client.boards.text import Line, Span, fit, width_of
from pencilgames.client.terminal.fullscreen.frame import Button, beside
from pencilgames.client.terminal.fullscreen.pages import MenuScreen, paragraphs
from pencilgames.client.ui.interface import Item, Menu
from pencilgames.client.ui.text_table import TextTable

T = TypeVar("T")

_ITEMS_WIDTH = 32


class TableScreen(MenuScreen[T]):
    def __init__(self, menu: Menu[T], table: Callable[[], TextTable]) -> None:
        super().__init__(menu)
        self._table = table
        self._skipped, self._is_wide = 0, False
        self._aligned: tuple[TextTable, int, list[str]] | None = None

    def _lines(self) -> list[Line]:
        table = self._table()
        if not self._aligned or self._aligned[0] is not table or self._aligned[1] != self._skipped:
            self._aligned = table, self._skipped, table.aligned(self._skipped)
        heading, *rows = self._aligned[2]
        styles = (f"{BLUE} bold" * (at in table.marked) for at in range(len(rows)))
        return [[(STRONG, heading)], *([pair] for pair in zip(styles, rows, strict=True))]

    def _list(self, items: Sequence[Item[T]], at: int, width: int, rows: range) -> list[Line]:
        lines, marked = self._lines(), self._table().marked
        if len(lines) > len(rows):
            own = [line for row, line in enumerate(lines[1:]) if row in marked]
            lines = lines[: len(rows) - 1]
            lines += [line for line in own if line not in lines][:1] or [[(FAINT, "…")]]
        listing = super()._list(items, at, _ITEMS_WIDTH, rows)
        return beside(listing, lines, _ITEMS_WIDTH, max(len(listing), len(lines)))

    def layout(self, width: int, rows: int) -> tuple[list[Line], list[Button], Span]:
        if self.menu.items():
            return super().layout(width, rows)
        heading, *lines = self._lines()
        top: list[Line] = [*paragraphs(self.menu.intro(), width), []]
        space, keys = max(1, rows - len(top) - 1), [Button("Esc", self.menu.back, "escape")]
        self._top = max(0, min(self._top, len(lines) - space))
        shown = [heading, *lines[self._top : self._top + space]]
        self._is_wide = any(width_of(line[0][1]) > width - 3 for line in (heading, *lines))
        if self._skipped or self._is_wide:
            keys.insert(0, Button("Left Right", "columns", "right"))
        if len(lines) > space:
            keys.insert(0, Button("Up Down", "scroll", "pagedown"))
        more = "There is more below." * (self._top + space < len(lines))
        return top + [fit([("", "   "), *line], width) for line in shown], keys, (FAINT, more)

    def press(self, key: str) -> None:
        if key == "left":
            self._skipped = max(0, self._skipped - 1)
        elif key == "right":
            table = self._table()
            self._skipped += self._is_wide and table.fixed + self._skipped + 1 < len(table.headings)
        else:
            super().press(key)

    def mouse(self, gesture: Gesture, x: int, y: int) -> bool:
        return (gesture != "click" or x < _ITEMS_WIDTH) and super().mouse(gesture, x, y)
