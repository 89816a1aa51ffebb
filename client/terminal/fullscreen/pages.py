"""The full-screen forms of a menu and a question."""

from collections.abc import Sequence
from typing import TypeVar

from pencilgames.client.boards.board import Gesture
from pencilgames.client.boards.style import BAD, BLUE, FAINT, NOTE, STRONG
from pencilgames.client.boards.text import Line, Span, fit, width_of, wrap
from pencilgames.client.terminal.fullscreen.field import Field
from pencilgames.client.terminal.fullscreen.frame import (
    FRAME_ROWS,
    MIN_ROWS,
    Button,
    Prompt,
    beside,
    frame,
)
from pencilgames.client.terminal.fullscreen.qr_lines import qr_lines
from pencilgames.client.terminal.fullscreen.screen import Picture, Screen
from pencilgames.client.ui.interface import Item, Menu, Question

T = TypeVar("T")

_MARGIN = 3
_KEY_STEPS = {"up": -1, "down": 1, "tab": 1, "s-tab": -1, "pageup": -10, "pagedown": 10}
_KEY_STEPS |= {"home": -(10**6), "end": 10**6, "wheel-up": -1, "wheel-down": 1}


def paragraphs(texts: Sequence[str], width: int) -> list[Line]:
    """Wrapped within margins. An indented text stands out, and keeps its spacing."""
    return [
        [("", " " * _MARGIN), *line]
        for text in texts
        for line in wrap([(STRONG if text[:1] == " " else "", text)], width - 2 * _MARGIN)
    ]


class MenuScreen(Screen[T]):
    """With no items it is a page to read, and the arrows scroll it.

    In one that is `numbered`, a digit takes an item at once.
    """

    def __init__(self, menu: Menu[T], numbered: bool = True) -> None:
        self.menu = menu
        self._numbered = numbered and not menu.typed
        self._top = 0
        #: From the latest drawing: the item on each row, and the column where details start.
        self._rows: dict[int, tuple[int, Item[T]]] = {}
        self._detail = 0

    def _selected(self, items: Sequence[Item[T]]) -> int:
        place, label = self.menu.selected or (0, None)
        same = [at for at, item in enumerate(items) if item.label == label]
        return min(same or range(len(items)), key=lambda at: abs(at - place))

    def draw(self, width: int, height: int) -> Picture:
        body, keys, notice = self.layout(width, height - FRAME_ROWS)
        return frame((width, height), self.menu.title, ("", self.menu.corner()), body, keys, notice)

    def layout(self, width: int, rows: int) -> tuple[list[Line], list[Button], Span]:
        """The body, the key bar and the notice."""
        menu, items = self.menu, self.menu.items()
        intro = self._intro(width)
        body: list[Line] = [[], *intro, *([[]] if intro and items else [])]
        keys = [Button("Esc", menu.back, "escape")]
        notice = (NOTE, menu.notice)
        self._rows = {}
        if items:
            at = self._selected(items)
            body = body[: rows - min(len(items), 6)]
            body += self._list(items, at, width, range(len(body), rows))
            whole = items[at].detail if menu.panel else ""  # a panel leaves it little room
            notice = notice if menu.notice else ("", items[at].help or whole)
            step, take = Button("Left Right", "change", "right"), Button("Enter", "choose", "enter")
            keys[:0] = [Button("Up Down", "move"), step if items[at].step else take]
        elif len(body) > rows:
            self._top = max(0, min(self._top, len(body) - rows))
            body = body[self._top :]
            keys.insert(0, Button("Up Down", "scroll", "pagedown"))
            notice = FAINT, "There is more below." * (len(body) > rows)
        return body, keys, notice

    def _intro(self, width: int) -> list[Line]:
        texts, example = self.menu.intro(), self.menu.example
        if code := qr_lines(self.menu.link, MIN_ROWS - FRAME_ROWS - 1):
            left = width_of(code[0][0][1]) + 1
            return beside(code, paragraphs(texts, width - left), left, len(code))
        if not example:
            return paragraphs(texts, width)
        shown: list[Line] = [[(STRONG, example[0])], *([("", text)] for text in example[1:])]
        left = min(width - max(map(width_of, example)) - 3, 84)
        # Beside a wide example there is room only for the line that it belongs to.
        at = self.menu.example_at
        start, end = (at, at + 1) if left < 36 else (0, len(texts))
        lines = paragraphs(texts[start:end], left + _MARGIN - 1)
        both = beside(lines, shown, left, max(len(lines), len(shown)))
        return [*paragraphs(texts[:start], width), *both, *paragraphs(texts[end:], width)]

    def _list(self, items: Sequence[Item[T]], at: int, width: int, rows: range) -> list[Line]:
        space = len(rows) - (len(items) > len(rows))
        self._top = max(0, at - space + 1, min(self._top, at, len(items) - space))
        labels = min(max(width_of(item.label) for item in items), width - 8)
        if any(item.detail for item in items):
            labels = min(labels, max(width // 2, 33))
        self._detail = labels + 9
        digits = {place: digit for digit, place in self.shortcuts(items).items()}
        lines: list[Line] = []
        for number, item in list(enumerate(items))[self._top : self._top + space]:
            self._rows[rows[len(lines)]] = number, item
            style = f"{BLUE} bold reverse" if number == at else ""
            label = [(style, text) for _, text in fit([("", f" {item.label}")], labels + 2)]
            shortcut = digits.get(number, " ")
            detail = f"‹ {item.detail} ›" if item.step else item.detail
            line = [(STRONG, " > " if number == at else "   "), (FAINT, f"{shortcut} "), *label]
            lines.append(fit([*line, (STRONG if number == at else "", f"  {detail}")], width - 1))
        if space < len(rows):
            lines.append([(FAINT, f"      {at + 1} of {len(items)}; the arrows show more")])
        return lines

    def press(self, key: str) -> None:
        items = self.menu.items()
        if key == "escape" or (key in ("enter", "f1") and not items):
            self.finish()
        elif not items:
            self._top = max(0, self._top + _KEY_STEPS.get(key, 0))
        elif key in _KEY_STEPS:
            at = self._selected(items) + _KEY_STEPS[key]
            at = at % len(items) if key in ("up", "down") else max(0, min(at, len(items) - 1))
            self._select(at, items[at])
        elif key in ("enter", "space"):
            self._take(at := self._selected(items), items[at])
        elif key in ("left", "right") and (step := items[self._selected(items)].step):
            step(1 if key == "right" else -1)

    def type(self, text: str) -> None:
        items = self.menu.items()
        if self.menu.typed:
            self.finish(self.menu.typed(text))
        elif (at := self.shortcuts(items).get(text)) is not None:
            self._take(at, items[at])

    def shortcuts(self, items: Sequence[Item[T]]) -> dict[str, int]:
        """The place of the item that each digit takes."""
        return {f"{at + 1}": at for at in range(min(9, len(items)))} if self._numbered else {}

    def mouse(self, gesture: Gesture, x: int, y: int) -> bool:
        listed = self._rows.get(y)
        if gesture in _KEY_STEPS:
            self.press(gesture)
        elif listed and gesture == "click":
            self._take(*listed, -1 if 0 <= x - self._detail < 2 else 1)
        else:
            return False
        return True

    def _select(self, at: int, item: Item[T]) -> None:
        self.menu.selected, self.menu.notice = (at, item.label), ""

    def _take(self, at: int, item: Item[T], step: int = 1) -> None:
        self._select(at, item)
        if item.step:
            item.step(step)
        else:
            self.finish(item.result)


class QuestionScreen(Screen[str]):
    def __init__(self, question: Question) -> None:
        self.question = question
        self.field = Field(question.answer)

    def draw(self, width: int, height: int) -> Picture:
        question = self.question
        body = [[], *paragraphs(question.text.split("\n"), width)]
        keys = [Button("Enter", "go on", "enter"), Button("Esc", "back", "escape")]
        notice, prompt = (BAD, question.notice), Prompt(question.label, self.field, question.secret)
        return frame((width, height), question.title, ("", ""), body, keys, notice, prompt)

    def press(self, key: str) -> None:
        if key == "escape":
            self.finish()
        elif key == "enter":
            self.finish(self.field.text if self.question.secret else self.field.text.strip())
        else:
            self.field.press(key)

    def type(self, text: str) -> None:
        self.field.insert(text)


class BusyScreen(Screen[None]):
    def __init__(self, text: str) -> None:
        self.text = text

    def draw(self, width: int, height: int) -> Picture:
        body = [[], *paragraphs([self.text], width)]
        return frame((width, height), "pencilgames", ("", ""), body, [Button("Ctrl-C", "quit")])
