"""Where settings come from: the config file, then the environment, then flags."""

import os
import re
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_config_path

from pencilgames.protocol.errors import Failure, likely, quote
from pencilgames.server.settings import urls
from pencilgames.server.settings.keys import KEYS, VERSION, Settings, assemble
from pencilgames.server.settings.toml_file import read_toml
from pencilgames.server.settings.values import read_value

_PREFIX = "PENCILGAMES_"
_FILE_VARIABLE = _PREFIX + "CONFIG"
_VARIABLES = {_PREFIX + key.upper().replace(".", "_"): key for key in KEYS}
_BY_LAST_WORD = {key.removeprefix("limits."): key for key in KEYS}
#: Kubernetes describes each service in variables named after it, so one called pencilgames or
#: pencilgames-metrics sets some of ours. This matches them as NAME=VALUE.
_SERVICE_LINK = re.compile(
    r"\w*_(?:SERVICE_(?:HOST|PORT\w*)=|PORT_[0-9]+_(?:TCP|UDP|SCTP)\w*=|PORT=(?:tcp|udp|sctp)://)"
)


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
    variables, warnings = {}, []
    if file and _exposes_password(file, values):
        warnings.append(f"{file} holds a password, and every user here can read it. Use chmod o-r.")
    for name, text in sorted(os.environ.items()):
        if not name.startswith(_PREFIX) or _SERVICE_LINK.match(f"{name}={text}"):
            continue
        key = _VARIABLES.get(name)
        # An empty variable is mostly an accident, which must not take a password away.
        if key and text and flags.get(key) is None:
            values[key], variables[key] = read_value(key, text, name, Path()), name
        elif not key and name != _FILE_VARIABLE:
            known = (each.removeprefix(_PREFIX) for each in (*_VARIABLES, _FILE_VARIABLE))
            guess = likely(name.removeprefix(_PREFIX), known)
            advice = f" Did you mean {_PREFIX}{guess}?" if guess else ""
            warnings.append(f"The server has no use for {name}.{advice}")
    for key, flag in flags.items():
        if flag is not None:
            values[key] = read_value(key, str(flag), f"--{key}", Path())
    return Reading(assemble(values), file, variables, warnings)


def _read_file(file: Path) -> dict[str, Any]:
    entries = list(_entries(read_toml(file)))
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
            raise Failure(f"{file}: {_explain_unknown(key)}")
    return values


def _entries(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        key = prefix + name.strip().lower().replace("-", "_")
        if isinstance(value, dict) and not prefix and key not in KEYS:
            yield from _entries(value, f"{key}.")
        else:
            yield key, value


def _explain_unknown(key: str) -> str:
    section, _, word = key.rpartition(".")
    if section not in ("", "limits") and word in _BY_LAST_WORD:
        place = "under [limits]" if "." in _BY_LAST_WORD[word] else "above every section"
        return f"there is no section {quote(section)}. Put {word} {place}."
    if key == "limits":
        return "limits is a section. Write [limits] on a line of its own."
    meant = key.replace(".", "_") if section not in ("", "limits") else word
    if not (guess := likely(meant, [*_BY_LAST_WORD, "version"])):
        return f"there is no setting {quote(key)}. `pencilgames config write -` lists them."
    is_limit = "." in _BY_LAST_WORD.get(guess, "")
    place = "under [limits]" if is_limit else "above [limits]"
    if guess == word:
        return f"{word} belongs {place}. Move it there."
    where = "" if section == ("limits" if is_limit else "") else f", {place}"
    return f"there is no setting {quote(key)}. Did you mean {guess}{where}?"


def _exposes_password(file: Path, values: Mapping[str, Any]) -> bool:
    url = values.get("database", "")
    has_password = values.get("password") or urls.without_passwords(url) != url
    return bool(has_password and os.name == "posix" and file.stat().st_mode & stat.S_IROTH)
