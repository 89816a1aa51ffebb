"""Reading a TOML file as an editor may have saved it, at a bounded cost."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

from pencilgames.protocol.errors import Failure
from pencilgames.protocol.files import KIB, read_limited
from pencilgames.server.settings.keys import as_toml
from pencilgames.server.settings.values import TRUTH

_LARGEST = 256 * KIB
# tomllib's cost grows with the square of a key's parts, and Python cannot print a huge number or a
# very deep value. So these are counted first, outside strings and comments.
_MOST_MARKS, _MOST_COMMAS = 400, 20_000
_LONG_WORD = re.compile(r"\w{200}")
_STRING_OR_COMMENT = re.compile(
    r'''#[^\n]*|"""(?:[^"\\]+|\\.|"(?!""))*"{0,5}|"(?:[^"\\\n]+|\\.)*"?'''
    r"""|'''(?:[^']+|'(?!''))*'{0,5}|'[^'\n]*'?""",
    re.S,
)
#: Text copied from a web page has no-break spaces. Inside a value they are left alone.
_BEFORE_VALUE = re.compile(r"^[^\"'\n]*", re.M)
_SWITCH = re.compile(rf"^([ \t]*[\w.-]+[ \t]*=[ \t]*)({'|'.join(TRUTH)})\b", re.I | re.M | re.A)


def read_toml(file: Path) -> dict[str, Any]:
    """The file's table, or a `Failure` that repeats none of its text."""
    text = _read_text(file)
    _check_cost(file, text)
    try:
        return tomllib.loads(_SWITCH.sub(lambda m: m[1] + as_toml(TRUTH[m[2].lower()]), text))
    except (ValueError, RecursionError) as error:
        line = re.search(r"\(at (line [0-9]+)", str(error))
        number = line[1] if line else f"line {len(text.splitlines())}"
        twice = re.match("Cannot (overwrite|declare|redefine)|Duplicate", str(error))
        fault = "sets something a second time" if twice else "cannot be read"
        raise Failure(
            f"{file} is not valid TOML: {number} {fault}. Set each key once, as key = value, with "
            "text in straight \"quotes\", or in 'single quotes' if it has backslashes."
        ) from None


def _read_text(file: Path) -> str:
    try:
        data = read_limited(file, _LARGEST)
    except FileNotFoundError:
        raise Failure(f"There is no {file}. Make one with `pencilgames config write`.") from None
    except OSError as error:
        raise Failure(f"Cannot read {file}: {error.strerror}. Name a config file.") from None
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:  # another encoding does no harm in a comment, and is refused in a value
        text = data.decode("utf-8", "surrogateescape")
    text = re.sub("\r+\n?", _line_ends, text.lstrip("\ufeff").rstrip("\x1a"))
    return _BEFORE_VALUE.sub(lambda match: match[0].replace("\xa0", " "), text)


def _line_ends(match: re.Match[str]) -> str:
    return "\n" if match[0].endswith("\n") else "\n" * len(match[0])


def _check_cost(file: Path, text: str) -> None:
    bare = _STRING_OR_COMMENT.sub(lambda match: " " + "\n" * match[0].count("\n"), text)
    if sum(map(bare.count, ".=[{")) > _MOST_MARKS or bare.count(",") > _MOST_COMMAS:
        raise Failure(
            f"{file} has far more keys or values than there are settings. Check the path."
        )
    if word := _LONG_WORD.search(bare):
        number = bare.count("\n", 0, word.start()) + 1
        raise Failure(f"{file}: line {number} has a number or name that is too long. Mend it.")
