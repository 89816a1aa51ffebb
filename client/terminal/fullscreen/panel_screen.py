"""A menu with a side panel: who is here, their chat, and a line for typing it."""

from collections.abc import Sequence
from typing import TypeVar

from pencilgames.client.boards.board import Gesture
from pencilgames.client.boards.style import FAINT, GOOD, STRONG
from pencilgames.client.boards.text import Line, fit, width_of, wrap
from pencilgames.client.terminal.fullscreen.field import Field
from pencilgames.client.terminal.fullscreen.frame import FRAME_ROWS, Button, Prompt, beside, frame
from pencilgames.client.terminal.fullscreen.pages import MenuScreen
from pencilgames.client.terminal.fullscreen.screen import Picture
from pencilgames.client.ui.interface import Item, Menu, SidePanel

T = TypeVar("T")


class PanelScreen(MenuScreen[T]):
    """Tab, or any letter, begins a line of chat."""

    def __init__(self, menu: Menu[T], panel: SidePanel) -> None:
        super().__init__(menu)
        self._panel, self._field = panel, Field()
        self._chatting = False
        self._scrolled = self._left = 0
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
        if self._chatting:
            scroll = Button("PgUp PgDn", "earlier chat", "pageup")
            keys = [Button("Enter", "send", "enter"), scroll, Button("Tab", "list", "tab")]
            prompt, notice = Prompt("Chat", self._field), ("", "")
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
        space = rows - len(lines) - 2
        chat: list[Line] = []
        for _, who, text in reversed(self._panel.chat()):
            if len(chat) >= space + self._scrolled:
                break
            said = [(STRONG, f"{who}:"), ("", f" {text}")] if who else [(FAINT, text)]
            chat[:0] = wrap(said, width - 1, 1)
        self._scrolled = max(0, min(self._scrolled, len(chat) - space))
        heading: Line = [(STRONG, "Chat"), (FAINT, " · PgDn for later" if self._scrolled else "")]
        return [*lines, [], heading, *chat[-space - self._scrolled :][:space]]

    def press(self, key: str) -> None:
        if key == "tab" or (self._chatting and key in ("escape", "up", "down")):
            self._chatting = not self._chatting
        elif not self._chatting:
            super().press(key)
        elif key in ("pageup", "pagedown"):
            self._scrolled += 3 if key == "pageup" else -min(3, self._scrolled)
        elif key != "enter":
            self._field.press(key)
        elif text := self._field.text.strip():
            self._panel.say(text)
            self._field.set("")
            self._scrolled = 0

    def type(self, text: str) -> None:
        self._chatting = self._chatting or not text.isdecimal()
        if self._chatting:
            self._field.insert(text)
        else:
            super().type(text)

    def mouse(self, gesture: Gesture, x: int, y: int) -> bool:
        if x < self._left:
            self._chatting = self._chatting and gesture in ("hover", "drag")
            return super().mouse(gesture, x, y)
        if gesture in ("wheel-up", "wheel-down"):
            self._scrolled += 3 if gesture == "wheel-up" else -min(3, self._scrolled)
        self._chatting = self._chatting or gesture == "click"
        return gesture not in ("hover", "drag")
