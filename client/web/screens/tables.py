"""A menu's table, such as the standings or a knockout's bracket."""

import re
from collections.abc import Sequence

from pencilgames.client.ui.text_table import TextTable
from pencilgames.client.web.elements import Element, element

#: In a bracket, one of these begins each of a pairing's two lines. The page draws a box instead.
_PAIRING_LINES = {"┌ ": "upper", "└ ": "lower"}
_WINNER = re.compile(r"  [\d.]+ (→|wins)$")


def draw_table(table: TextTable, label: str) -> Element:
    def row(tag: str, cells: Sequence[str], marked: bool = False) -> Element:
        kinds = (f"{tag}.words" if at in table.words else tag for at in range(len(cells)))
        return element("tr.own" if marked else "tr", *map(element, kinds, cells))

    starts = {cell[:2] for cells in table.rows for cell in cells if cell}
    if is_bracket := starts == _PAIRING_LINES.keys():
        rows = [element("tr", *map(_bracket_cell, cells)) for cells in table.rows]
    else:
        rows = [row("td", cells, at in table.marked) for at, cells in enumerate(table.rows)]
    head, body = element("thead", row("th", table.headings)), element("tbody", *rows)
    whole = element("table" + ".bracket" * is_bracket, head, body)
    return element("div.table", whole, tabindex=0, role="group", aria_label=label)


def _bracket_cell(text: str) -> Element:
    if not text:
        return element("td")
    winner = ".winner" if _WINNER.search(text) else ""
    return element(f"td.words.{_PAIRING_LINES[text[:2]]}{winner}", text[2:])
