"""The layout of every screen: a title, a body, a line for typing and a bar of keys."""

from collections.abc import Sequence
from typing import NamedTuple

from pencilgames.client.boards.style import FAINT, STRONG
from pencilgames.client.boards.text import Line, Span, clip, fit, text_of, width_of, wrap
from pencilgames.client.terminal.fullscreen.field import Field
from pencilgames.client.terminal.fullscreen.screen import Picture

MIN_COLUMNS, MIN_ROWS = 80, 24
#: The rows above the body, and those that are not the body's.
TOP, FRAME_ROWS = 2, 5


class Button(NamedTuple):
    """An entry of the key bar. A click on it presses `key`.

    When the bar is full, entries with a `spare` rank are dropped, the highest first.
    """

    name: str
    does: str
    key: str | None = None
    spare: int = 0


class Prompt(NamedTuple):
    label: str
    field: Field
    secret: bool = False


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
    rows = height - FRAME_ROWS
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
