"""Making a setting's value from what a file, a variable or a flag holds."""

import os
import re
import unicodedata
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from pencilgames.protocol.errors import Failure, quote
from pencilgames.server.settings import urls
from pencilgames.server.settings.keys import KEYS

TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NOT_A_HOST = re.compile(r"[\s,/]|\]:|^[^:]*:[^:]*$")


def read_value(key: str, given: Any, where: str, folder: Path) -> Any:
    """A relative path counts from `folder`. No error repeats a password."""
    kind = _kind(key)
    if isinstance(given, str):
        if any(unicodedata.category(c) == "Cs" for c in given):
            raise Failure(f"{where}: {key} is not in UTF-8. Save it as that.")
        if any(unicodedata.category(c) == "Cc" for c in given):
            raise Failure(
                f"{where}: {key} holds a control character. "
                "Put text with backslashes in 'single quotes'."
            )
    try:
        value = msgspec.convert(
            given if key == "password" else _tidied(given, kind),
            KEYS[key],
            strict=False,
            dec_hook=lambda _, text: Path(os.path.abspath(folder / os.path.expanduser(text))),
        )
    except msgspec.ValidationError:
        found = "" if key in ("password", "database") else f", not {quote(str(given))}"
        raise Failure(f"{where}: {key} should be {_expected(kind)}{found}.") from None
    if key == "database" and value and not urls.is_well_formed(value):
        raise Failure(
            f"{where}: database should look like postgresql://USER:PASSWORD@HOST/NAME, "
            "with %40 for @, %2F for /, %20 for a space and %25 for % inside a part."
        )
    if key.endswith("host") and _NOT_A_HOST.search(value):
        raise Failure(
            f"{where}: {key} should be one address or name, not {quote(value)}. "
            f"The port goes in {key.replace('host', 'port')}."
        )
    return value


def _kind(key: str) -> inspect.Type:
    kind = inspect.type_info(KEYS[key])
    while isinstance(kind, inspect.Metadata | inspect.UnionType):
        kind = kind.type if isinstance(kind, inspect.Metadata) else kind.types[0]
    return kind


def _tidied(given: Any, kind: inspect.Type) -> Any:
    if not isinstance(given, str):
        return given
    text = given.strip()
    match kind:
        case inspect.BoolType():
            return TRUTH.get(text.lower(), text)
        case inspect.LiteralType():
            return text.lower()
        case inspect.VarTupleType():
            return text.replace(",", " ").split()
        case inspect.StrType():
            return text
    return text or None


def _expected(kind: inspect.Type) -> str:
    match kind:
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType():
            return f"a whole number from {kind.ge} to {kind.le}"
        case inspect.FloatType():
            return f"a number above {kind.gt} and up to {kind.le}"
        case inspect.LiteralType():
            return " or ".join(f'"{value}"' for value in kind.values)
        case inspect.VarTupleType():
            return 'a list such as ["10.0.0.0/24"]'
        case inspect.CustomType():
            return "a path in quotes"
    return "text in quotes"
