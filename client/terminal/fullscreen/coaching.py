"""What the coach puts beside the board: a lesson's or a puzzle's text, or Battleship's map."""

from typing import TYPE_CHECKING

from pencilgames.client.boards.style import BAD, FAINT, NOTE, STRONG
from pencilgames.client.boards.text import Line, fit, wrap
from pencilgames.client.ui.local_players import LocalPlayers

if TYPE_CHECKING:
    from pencilgames.client.coach.ship_map import ShipMap

_GLYPH_STYLES = dict.fromkeys(".x", FAINT) | dict.fromkeys("67", NOTE) | dict.fromkeys("89", BAD)


def coaching_lines(local: LocalPlayers, width: int) -> list[Line]:
    """Empty if the coach has nothing to show."""
    if local.ship_map:
        return map_lines(local.ship_map, width)
    lines: list[Line] = []
    for number, text in enumerate(local.coaching):
        lines += [[]] * (number > 1) + wrap([("" if number else NOTE, text)], width - 1)
    return lines


def map_lines(ship_map: "ShipMap", width: int) -> list[Line]:
    letters, *rows = ship_map.rows()
    return [
        fit([(STRONG, ship_map.title)], width),
        [(FAINT, letters)],
        *([(FAINT, row[:2]), *((_GLYPH_STYLES.get(c, ""), c) for c in row[2:])] for row in rows),
        *wrap([(FAINT, ship_map.legend)], width),
    ]
