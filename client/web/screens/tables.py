"""A menu's table, such as the standings or a knockout's bracket."""

from collections.abc import Sequence

from pencilgames.client.ui.text_table import UPPER, TextTable
from pencilgames.client.web.elements import Element, element


def draw_table(table: TextTable, label: str) -> Element:
    def row(tag: str, cells: Sequence[str], marked: bool = False) -> Element:
        kinds = (f"{tag}.words" if at in table.words else tag for at in range(len(cells)))
        return element("tr.own" if marked else "tr", *map(element, kinds, cells))

    if is_bracket := table.winners is not None:
        rows = [_bracket_row(table, at) for at in range(len(table.rows))]
    else:
        rows = [row("td", cells, at in table.marked) for at, cells in enumerate(table.rows)]
    head, body = element("thead", row("th", table.headings)), element("tbody", *rows)
    whole = element("table" + ".bracket" * is_bracket, head, body)
    return element("div.table", whole, tabindex=0, role="group", aria_label=label)


def _bracket_row(table: TextTable, row: int) -> Element:
    """A box is drawn around each pairing, in place of the signs that begin its lines."""

    def cell(column: int, text: str) -> Element:
        side = "upper" if text.startswith(UPPER) else "lower"
        winner = ".winner" * ((row, column) in (table.winners or ()))
        return element(f"td.words.{side}{winner}", text[len(UPPER) :]) if text else element("td")

    return element("tr", *(cell(*each) for each in enumerate(table.rows[row])))
