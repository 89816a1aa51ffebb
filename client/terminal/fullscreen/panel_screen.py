"""A menu with a side panel: who is here, their chat, and a line for typing it."""

from collections.abc import Sequence
from typing import TypeVar

from pencilgames.client.boards.board import Gesture
from pencilgames.client.boards.style import FAINT, GOOD, STRONG
from pencilgames.client.boards.text import Line, fit, width_of
from pencilgames.client.terminal.fullscreen.chat_pane import SCROLL_STEPS, ChatPane
from pencilgames.client.terminal.fullscreen.frame import FRAME_ROWS, Button, beside, frame
from pencilgames.client.terminal.fullscreen.pages import MenuScreen
from pencilgames.client.terminal.fullscreen.screen import Picture
from pencilgames.client.ui.interface import Item, Menu, SidePanel

T = TypeVar("T")


class PanelScreen(MenuScreen[T]):
    """Tab, or any letter, begins a line of chat."""

    def __init__(self, menu: Menu[T], panel: SidePanel) -> None:
        super().__init__(menu)
        self._panel, self._chat = panel, ChatPane()
        self._left = 0
        self._first_labels = [item.label for item in menu.items()[:9]]

    def shortcuts(self, items: Sequence[Item[T]]) -> dict[str, int]:
        """A digit stays with the item that had it first, since the list changes by itself."""
        places = {item.label: at for at, item in enumerate(items)}
        numbered = enumerate(self._first_labels, 1)
        return {f"{digit}": places[label] for digit, label in numbered if label in places}

    def draw(self, width: int, height: int) -> Picture:
        rows, self._left = height - FRAME_ROWS, width - min(width // 3, 48)
        body, keys, notice = self.layout(self._left, rows)
        body = beside(body, self._side(width - self._left - 2, rows), self._left, rows)
        keys.insert(-1, Button("Tab", "chat", "tab"))
        prompt = None
        if self._chat.focused:
            keys, prompt, notice = self._chat.keys("list"), self._chat.prompt, ("", "")
        corner = "", self.menu.corner()
        return frame((width, height), self.menu.title, corner, body, keys, notice, prompt)

    def _side(self, width: int, rows: int) -> list[Line]:
        people, most = self._panel.people(), rows // 2 - 1
        lines: list[Line] = [[(STRONG, self._panel.heading())]]
        for name, doing in people[: most - (len(people) > most)]:
            named = fit([("", name)], width - width_of(doing) - 2)
            lines.append([*named, (GOOD if doing == "free" else FAINT, f" {doing}")])
        if len(people) > most:
            lines.append([(FAINT, f"and {len(people) - most + 1} more")])
        return [*lines, [], *self._chat.draw(self._panel.chat(), width, rows - len(lines) - 2, {})]

    def press(self, key: str) -> None:
        chat = self._chat
        if key == "tab" or (chat.focused and key in ("escape", "up", "down")):
            chat.focused = not chat.focused
        elif not chat.focused:
            super().press(key)
        elif key in SCROLL_STEPS:
            chat.scroll(key)
        elif key != "enter":
            chat.field.press(key)
        elif text := chat.take_text():
            self._panel.say(text)

    def type(self, text: str) -> None:
        self._chat.focused |= not text.isdecimal()
        if self._chat.focused:
            self._chat.field.insert(text)
        else:
            super().type(text)

    def mouse(self, gesture: Gesture, x: int, y: int) -> bool:
        only_moved = gesture in ("hover", "drag")
        if x < self._left:
            self._chat.focused &= only_moved
            return super().mouse(gesture, x, y)
        if gesture in SCROLL_STEPS:
            self._chat.scroll(gesture)
        self._chat.focused |= gesture == "click"
        return not only_moved
