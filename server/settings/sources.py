"""Where settings come from: the config file, then the environment, then flags."""

import codecs
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_config_path

from pencilgames.protocol.errors import Failure, nearest, quote
from pencilgames.server.settings import urls
from pencilgames.server.settings.keys import KEYS, VERSION, Settings, as_toml, assemble
from pencilgames.server.settings.values import TRUTH, read_value

_PREFIX = "PENCILGAMES_"
_FILE_VARIABLE = _PREFIX + "CONFIG"
_VARIABLES = {_PREFIX + key.upper().replace(".", "_"): key for key in KEYS}
_BY_LAST_WORD = {key.removeprefix("limits."): key for key in KEYS}
_LARGEST = 2**20
#: Text copied from a web page has no-break spaces. Inside a value they are left alone.
_BEFORE_VALUE = re.compile(r"^[^\"'\n]*", re.M)
_SWITCH = re.compile(rf"^([ \t]*[\w.-]+[ \t]*=[ \t]*)({'|'.join(TRUTH)})\b", re.I | re.M | re.A)


class Reading(NamedTuple):
    """`variables` names the environment variable behind each key that one has set."""

    settings: Settings
    file: Path | None
    variables: dict[str, str]
    warnings: list[str]


def usual_file() -> Path:
    return user_config_path("pencilgames", appauthor=False) / "server.toml"


def chosen_file(flag: Path | None) -> Path | None:
    name = flag or os.environ.get(_FILE_VARIABLE)
    return Path(os.path.abspath(os.path.expanduser(name))) if name else None


def read(file: Path | None, flags: Mapping[str, object]) -> Reading:
    """A flag that is None was not given. Only the usual file may be missing."""
    file = chosen_file(file) or (usual_file() if os.path.lexists(usual_file()) else None)
    values = _read_file(file) if file else {}
    warnings = list(_exposure(file, values)) if file else []
    variables = {}
    for name, text in sorted(os.environ.items()):
        # An empty variable is mostly an accident, which must not take a password away.
        if (key := _VARIABLES.get(name)) and text:
            values[key], variables[key] = read_value(key, text, name, Path()), name
        elif not key and name.startswith(_PREFIX) and name != _FILE_VARIABLE:
            guess = nearest(name, map(str.lower, _VARIABLES)).upper()
            warnings.append(f"The server has no use for {name}. Did you mean {guess}?")
    for key, flag in flags.items():
        if flag is not None:
            values[key] = read_value(key, str(flag), f"--{key}", Path())
    return Reading(assemble(values), file, variables, warnings)


def _read_file(file: Path) -> dict[str, Any]:
    entries = list(_entries(_parse(file)))
    # The version comes first, since a newer file is likely to have keys that are unknown here.
    for key, version in entries:
        if key == "version" and str(version).strip() not in (str(VERSION), f"{VERSION}.0"):
            raise Failure(
                f"{file} has version {quote(str(version))}, and this pencilgames reads version "
                f"{VERSION}. Upgrade pencilgames, or mend that line."
            )
    values: dict[str, Any] = {}
    for key, given in entries:
        if key in values:
            raise Failure(f"{file}: {key} is set twice. Keep one.")
        if key in KEYS:
            values[key] = read_value(key, given, str(file), file.parent)
        elif key != "version":
            raise Failure(f"{file}: {_set_right(key)}")
    return values


def _parse(file: Path) -> dict[str, Any]:
    try:
        with file.open("rb") as stream:
            data = stream.read(_LARGEST + 1)
    except FileNotFoundError:
        raise Failure(f"There is no {file}. Make one with `pencilgames config write`.") from None
    except OSError as error:
        raise Failure(f"Cannot read {file}: {error.strerror}.") from None
    if len(data) > _LARGEST:
        raise Failure(f"{file} is too large for a config file. Check the path.")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:  # another encoding does no harm in a comment, and is refused in a value
        text = data.decode("utf-8", "surrogateescape")
    text = re.sub("\r+\n|\r", "\n", text.lstrip("\ufeff").rstrip("\x1a"))
    text = _BEFORE_VALUE.sub(lambda match: match[0].replace("\xa0", " "), text)
    try:
        return tomllib.loads(_SWITCH.sub(lambda m: m[1] + as_toml(TRUTH[m[2].lower()]), text))
    except (ValueError, RecursionError) as error:
        raise Failure(
            f"{file} is not valid TOML: {error}. Set each key once, as key = value, with text in "
            "straight \"quotes\", or in 'single quotes' if it has backslashes."
        ) from None


def _entries(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        key = prefix + name.strip().lower().replace("-", "_")
        if isinstance(value, dict) and not prefix and key not in KEYS:
            yield from _entries(value, f"{key}.")
        else:
            yield key, value


def _set_right(key: str) -> str:
    section, _, word = key.rpartition(".")
    if section not in ("", "limits") and word in _BY_LAST_WORD:
        place = "under [limits]" if "." in _BY_LAST_WORD[word] else "above every section"
        return f"there is no section {quote(section)}. Put {word} {place}."
    if key == "limits":
        return "limits is a section. Write [limits] on a line of its own."
    meant = key.replace(".", "_") if section not in ("", "limits") else word
    guess = nearest(meant, [*_BY_LAST_WORD, "version"])
    is_limit = "." in _BY_LAST_WORD.get(guess, "")
    place = "under [limits]" if is_limit else "above [limits]"
    if guess == word:
        return f"{word} belongs {place}. Move it there."
    where = "" if section == ("limits" if is_limit else "") else f", {place}"
    return f"there is no setting {quote(key)}. Did you mean {guess}{where}?"


def _exposure(file: Path, values: Mapping[str, Any]) -> Iterator[str]:
    url = values.get("database", "")
    has_secret = values.get("password") or urls.without_passwords(url) != url
    if has_secret and os.name == "posix" and file.stat().st_mode & 0o004:
        yield f"{file} holds a password, and every user here can read it. Use chmod o-r."
