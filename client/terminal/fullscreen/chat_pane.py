"""The chat of a room or a lobby: its latest lines, scrolling back, and the line being typed."""

from collections.abc import Mapping, Sequence

from pencilgames.client.boards.style import FAINT, STRONG
from pencilgames.client.boards.text import Line, wrap
from pencilgames.client.state.chat import ChatLine
from pencilgames.client.terminal.fullscreen.field import Field
from pencilgames.client.terminal.fullscreen.frame import Button, Prompt

SCROLL_STEPS = {"pageup": 3, "pagedown": -3, "wheel-up": 3, "wheel-down": -3}


class ChatPane:
    def __init__(self) -> None:
        self.field = Field()
        #: Whether typing goes to the chat.
        self.focused = False
        #: How many lines back it is scrolled.
        self.scrolled = 0

    @property
    def prompt(self) -> Prompt:
        return Prompt("Chat", self.field)

    def keys(self, tab_leads_to: str) -> list[Button]:
        scroll = Button("PgUp PgDn", "earlier chat", "pageup")
        return [Button("Enter", "send", "enter"), scroll, Button("Tab", tab_leads_to, "tab")]

    def scroll(self, key: str) -> None:
        self.scrolled = max(0, self.scrolled + SCROLL_STEPS[key])

    def take_text(self) -> str:
        """Empty the field, so that its text can be sent."""
        text, self.scrolled = self.field.text.strip(), 0
        self.field.set("")
        return text

    def draw(
        self, chat: Sequence[ChatLine], width: int, rows: int, styles: Mapping[str, str]
    ) -> list[Line]:
        """A heading, and up to `rows` lines under it. `styles` are by the speaker's name."""
        lines: list[Line] = []
        for _, name, text in reversed(chat):
            if len(lines) >= rows + self.scrolled:
                break
            said = [(FAINT, text)]
            if name:
                said = [(f"{styles.get(name, '')} {STRONG}", f"{name}:"), ("", f" {text}")]
            lines[:0] = wrap(said, width - 1, 1)
        self.scrolled = max(0, min(self.scrolled, len(lines) - rows))
        heading: Line = [(STRONG, "Chat"), (FAINT, " · PgDn for later" if self.scrolled else "")]
        return [heading, *lines[-rows - self.scrolled :][:rows]]
