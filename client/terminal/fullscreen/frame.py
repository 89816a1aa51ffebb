"""What every screen has in common: a title, a body, a line for typing and a bar of keys."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from pencilgames.client.boards.board import Gesture
from pencilgames.client.boards.style import (
    FAINT,
    STRONG,
    Line,
    Span,
    clip,
    fit,
    text_of,
    width_of,
    wrap,
)
from pencilgames.client.terminal.fullscreen.field import Field

T = TypeVar("T")

MIN_COLUMNS, MIN_ROWS = 80, 24
#: The rows above the body, and those that are not the body's.
TOP, CHROME = 2, 5


class Button(NamedTuple):
    """An entry of the key bar. A click on it presses `key`.

    When the bar is full, entries with a `spare` rank give way, the highest first.
    """

    name: str
    does: str
    key: str | None = None
    spare: int = 0


class Prompt(NamedTuple):
    label: str
    field: Field
    secret: bool = False


@dataclass
class Picture:
    """A whole screen. `title` is the window's, and `buttons` maps key bar columns to keys."""

    lines: list[Line]
    title: str = "pencilgames"
    cursor: tuple[int, int] | None = None
    buttons: dict[int, str] = field(default_factory=dict)


class Screen(Generic[T]):
    """Draws itself and takes input until it has a result. It knows nothing of the terminal."""

    finished = False
    result: T | None = None

    def finish(self, result: T | None = None) -> None:
        self.finished, self.result = True, result

    def draw(self, width: int, height: int) -> Picture:
        raise NotImplementedError

    def press(self, key: str) -> None:
        """A key that has a name, such as `up`, `space` or `f1`."""

    def type(self, text: str) -> None:
        """A printable character, or pasted text."""

    def mouse(self, gesture: Gesture, x: int, y: int) -> bool:
        """`y` counts from the top of the body. Returns whether anything changed."""
        return False

    def advance(self) -> float | None:
        """Catch up with events and with time. Returns the seconds until that is next needed."""
        return None

    def ready(self) -> bool:
        """False while keys should wait a moment for the last one to take effect."""
        return True


def frame(
    size: tuple[int, int],
    title: str,
    corner: Span,
    body: Sequence[Line],
    keys: Sequence[Button],
    notice: Span = ("", ""),
    prompt: Prompt | None = None,
) -> Picture:
    width, height = size
    rule: Line = [(FAINT, "─" * width)]
    right = [(corner[0], _shortened(corner[1], width - 14))]
    heading = [*fit([(STRONG, f" {title}")], width - width_of(text_of(right)) - 3), ("", "  ")]
    rows = height - CHROME
    lines = [heading + right, rule, *body[:rows], *[[]] * (rows - len(body)), rule]
    picture = Picture(lines, f"{title} - pencilgames" if title != "pencilgames" else title)

    typed: Line = []
    if prompt:
        label = f" {prompt.label}> "
        text, column = prompt.field.shown(width - width_of(label) - 1, prompt.secret)
        typed = [(STRONG, label), ("", text + "  ")]
        picture.cursor = width_of(label) + column, height - 2
    if width_of(text_of(typed) + notice[1]) < width:
        typed += [("", " "), notice]
    elif notice[1]:
        # Too long to stand beside the text: it goes above, over the rule and the body's foot.
        above = [[("", " "), *line] for line in wrap([notice], width - 2)][:4]
        if not prompt:
            typed = above.pop()
        lines[len(lines) - len(above) :] = above
    lines.append(fit(typed, width))
    lines.append(_key_bar(list(keys), width, picture.buttons))
    return picture


def _shortened(text: str, width: int) -> str:
    """Cut in the middle, since long names come first and what matters comes last."""
    if width_of(text) <= width:
        return text
    start = clip(text, width // 3) + "…"
    return start + clip(text[::-1], width - width_of(start))[::-1]


def beside(left: Sequence[Line], right: Sequence[Line], width: int, rows: int) -> list[Line]:
    """Two columns with a rule between. The left one is `width` wide."""
    return [
        [
            *fit(left[row] if row < len(left) else [], width),
            (FAINT, "│ "),
            *(right[row] if row < len(right) else []),
        ]
        for row in range(rows)
    ]


def _key_bar(keys: list[Button], width: int, buttons: dict[int, str]) -> Line:
    def needed() -> int:
        return sum(width_of(f"{key.name} {key.does}  ") for key in keys) - 1

    for spare in sorted((key for key in reversed(keys) if key.spare), key=lambda key: -key.spare):
        if needed() > width:
            keys.remove(spare)
    line: Line = []
    for key in keys:
        line.append(("", "  " if line else " "))
        start = width_of(text_of(line))
        line += [(STRONG, key.name), ("", f" {key.does}")]
        if key.key:
            buttons |= dict.fromkeys(range(start, width_of(text_of(line))), key.key)
    return fit(line, width)


def too_small(width: int, height: int) -> list[Line]:
    text = (
        f"This window is too small: {width} by {height}. Make it at least "
        f"{MIN_COLUMNS} by {MIN_ROWS}, or press Ctrl-C and use --plain."
    )
    return wrap([(STRONG, text)], max(width, 2))
