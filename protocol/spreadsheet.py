"""CSV in which a player's text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable

from pencilgames.protocol.notation import fold
from pencilgames.protocol.text import printable

#: Where the list separator is a semicolon, a spreadsheet starts a new cell there despite quotes.
_CELL = re.compile(r"[^;]+")


def write_csv(rows: Iterable[Iterable[object]]) -> str:
    """Numbers stay numbers, and text that could be a formula gets an apostrophe before it.

    Lines end in CRLF, so write the result with `newline=""`.
    """
    out = io.StringIO()
    csv.writer(out).writerows(map(_as_cell, row) for row in rows)
    return out.getvalue()


def for_excel(text: str) -> str:
    """CSV to save in a file, which Excel reads as UTF-8 only after a byte-order mark."""
    return text if text.isascii() else f"\ufeff{text}"


def _as_cell(value: object) -> object:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if value is None or isinstance(value, int | float):
        return value
    return _CELL.sub(lambda cell: "'" * _is_formula(cell[0]) + cell[0], printable(str(value)))


def _is_formula(text: str) -> bool:
    return fold(text.lstrip(' "')[:100]).startswith(("=", "+", "-", "@"))
