"""A new config file, made from the settings' own descriptions and defaults."""

import os
import textwrap
from pathlib import Path

from pencilgames.protocol.errors import Failure
from pencilgames.server.settings import keys

_HEAD = f"""\
# The settings of `pencilgames serve`. To change one, take away the # before it.
# A variable such as PENCILGAMES_PORT or PENCILGAMES_LIMITS_CONNECTIONS overrides this file, and a
# flag overrides both. A relative path counts from this file's folder.
# Check the file with `pencilgames config check`, and apply it with `pencilgames admin reload`.

version = {keys.VERSION}
"""
#: For settings that have no default, or whose default depends on the user.
_EXAMPLES = {
    "data": "/var/lib/pencilgames",
    "tls_certificate": "fullchain.pem",
    "tls_key": "privkey.pem",
    "keep_history_days": 365,
    "keep_chat_days": 7,
    "metrics_port": 7415,
    "web_port": 8080,
}


def text() -> str:
    defaults, parts = keys.Settings(), [_HEAD]
    for key in keys.KEYS:
        section, _, name = key.rpartition(".")
        if section and (heading := f"[{section}]\n") not in parts:
            parts.append(heading)
        comment = keys.description(key)
        if key in _EXAMPLES:
            comment += " The value below is an example."
        if key in keys.FIXED:
            comment += " A change needs a restart."
        value = keys.as_toml(_EXAMPLES.get(key, keys.value_of(defaults, key)))
        lines = [f"# {line}" for line in textwrap.wrap(comment, 96)]
        parts.append("\n".join([*lines, f"#{name} = {value}\n"]))
    return "\n".join(parts)


def write(file: Path) -> None:
    """Only its owner can read the file, since it may come to hold passwords."""
    if os.path.lexists(file):
        raise Failure(f"{file} exists already. Edit it, or name another file.")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(0o600, exist_ok=False)
        file.write_text(text(), encoding="utf-8")
    except OSError as error:
        raise Failure(f"Cannot write {file}: {error.strerror}. Name another file.") from None
