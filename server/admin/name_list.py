"""The names to enrol, from a text file or a spreadsheet's CSV."""

import csv
import io
import re
from pathlib import Path

from pencilgames.protocol.errors import Failure, quote
from pencilgames.protocol.files import read_limited
from pencilgames.protocol.text import check_name, name_key

_LARGEST = 2**20
_PADDING = " \t\xa0\ufeff\x1a"


def read(file: Path) -> list[str]:
    """The cells below the heading `name`; or, with no such heading, the lines."""
    try:
        data = read_limited(file, _LARGEST)
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        names = _name_column(text)
        return [name for name in (_lines(text) if names is None else names) if name]
    except OSError as error:
        raise Failure(f"Cannot read {file}: {error.strerror}.") from None
    except (UnicodeError, csv.Error):
        raise Failure(f"{file} is not text or CSV in UTF-8. Save it as that.") from None


def _name_column(text: str) -> list[str] | None:
    for delimiter in ";\t,":  # the comma is last, since a lone column may hold `Lee, A.` unquoted
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        for row in rows:
            if "name" in (headings := [cell.strip(_PADDING).lower() for cell in row]):
                at = headings.index("name")
                return [cells[at].strip(_PADDING + ",") for cells in rows if cells[at:]]
    return None


def _lines(text: str) -> list[str]:
    lines = [line.strip(_PADDING + ",;") for line in text.splitlines()]
    for line in lines:
        if re.search(r"[;\t]|,\S", re.sub('"[^"]*"', "x", line)):
            raise Failure(f"{quote(line)} has several columns. Head the one with the names: name")
    # A spreadsheet puts quotes around a name that has a comma.
    return [next(csv.reader([x]))[0] if x[0] == x[-1] == '"' else x for x in lines if x]


def checked(names: list[str]) -> list[str]:
    wanted: dict[str, str] = {}
    for name in names:
        try:
            name = check_name(name)
        except Failure as failure:
            raise Failure(f"{name[:40]!r}: {failure} Nobody was enrolled.") from None
        if name_key(name) in wanted:
            raise Failure(f"{name} is there twice. Tell the two apart. Nobody was enrolled.")
        wanted[name_key(name)] = name
    if not wanted:
        raise Failure("Give the names to enrol, or a --file of them.")
    return list(wanted.values())
