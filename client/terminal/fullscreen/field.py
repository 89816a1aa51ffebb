"""One line of text being typed."""

from pencilgames.client.boards.text import width_of

_LONGEST = 500


class Field:
    def __init__(self, text: str = "") -> None:
        self.set(text)

    def set(self, text: str) -> None:
        self.text, self.at = text, len(text)

    def insert(self, text: str) -> None:
        text = text[: _LONGEST - len(self.text)]
        self.text = self.text[: self.at] + text + self.text[self.at :]
        self.at += len(text)

    def press(self, key: str) -> None:
        before, after = self.text[: self.at], self.text[self.at :]
        match key:
            case "space":
                before += " " if before else ""
            case "backspace":
                before = before[:-1]
            case "delete":
                after = after[1:]
            case "left":
                before, after = before[:-1], before[-1:] + after
            case "right":
                before, after = before + after[:1], after[1:]
            case "home" | "c-a":
                before, after = "", self.text
            case "end" | "c-e":
                before, after = self.text, ""
            case "c-u":
                before = ""
            case "c-k":
                after = ""
            case "c-w":
                before = before[: before.rstrip().rfind(" ") + 1]
        self.text, self.at = before + after, len(before)

    def shown(self, width: int, secret: bool = False) -> tuple[str, int]:
        """The text from wherever keeps the cursor within `width`, and the cursor's column."""
        text = "*" * len(self.text) if secret else self.text
        start = 0
        while width_of(text[start : self.at]) >= width:
            start += 1
        return text[start:], width_of(text[start : self.at])
