"""Draws an alert over a screen's rules, where it hides nothing."""

from pencilgames.client.boards.style import FAINT, NOTE
from pencilgames.client.boards.text import Line, fit, width_of
from pencilgames.client.terminal.fullscreen.screen import Picture
from pencilgames.client.ui.interface import Alert

#: The keys that accept and decline.
ALERT_KEYS = {"c-y": "Ctrl-Y", "c-n": "Ctrl-N"}

_STYLE = f"{NOTE} reverse"


def draw_alert(picture: Picture, alert: Alert, width: int) -> dict[tuple[int, int], str]:
    """Returns the key that a click stands for, by column and row."""
    actions = zip(ALERT_KEYS.items(), (alert.accept, alert.decline), strict=True)
    buttons = {key: f" {name} {action.word} " for (key, name), action in actions if action}
    needed = sum(map(width_of, buttons.values()))
    # Where both do not fit on the upper rule, the keys go on the lower one.
    row = 1 if width_of(alert.text) + needed + 2 <= width else len(picture.lines) - 3
    picture.lines[1] = _bar(alert.text, width)
    picture.title = f"{alert.text} {picture.title}"
    clicks: dict[tuple[int, int], str] = {}
    x = width - needed
    if buttons:
        picture.lines[row] = _bar(alert.text, x) if row == 1 else [(FAINT, "─" * x)]
    for key, label in buttons.items():
        picture.lines[row].append((f"{_STYLE} bold", label))
        clicks |= {(x + column, row): key for column in range(width_of(label))}
        x += width_of(label)
    return clicks


def _bar(text: str, width: int) -> Line:
    return [(_STYLE, part) for _, part in fit([("", f" {text}")], width)]
