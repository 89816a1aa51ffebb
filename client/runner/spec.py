"""What `BOT` can be: a level, a Python file or folder with settings, or `exec:` and a command."""

import json
import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from pencilgames.client.engines import LEVELS, check_level
from pencilgames.client.runner.command_line import split_command
from pencilgames.protocol.errors import Failure, quote
from pencilgames.protocol.text import NAME_LENGTH, printable

_VENV = "@venv"
_SETTING = re.compile(r",\s*(@?[\w-]+)\s*=\s*")


class Spec(Struct, frozen=True):
    """`words` holds the level, the path of the file or folder, or the command."""

    kind: Literal["level", "file", "exec"]
    words: tuple[str, ...]
    #: A Python bot's keyword arguments, as a JSON object.
    settings: str = "{}"
    #: The folder of a Python bot's own virtual environment.
    venv: str | None = None

    @property
    def name(self) -> str:
        """A name to go by on a server."""
        files = [word for word in self.words if Path(word).suffix] or self.words
        return printable(Path(files[-1]).stem)[:NAME_LENGTH].strip() or "bot"

    @property
    def text(self) -> str:
        """A level or a Python bot, as `read_spec` reads it from any folder."""
        settings = json.loads(self.settings) | ({_VENV: self.venv} if self.venv else {})
        return ",".join([self.words[0], *(f"{k}={json.dumps(v)}" for k, v in settings.items())])


def venv_python(venv: str) -> Path:
    return Path(venv, "Scripts/python.exe" if os.name == "nt" else "bin/python")


def read_spec(text: str) -> Spec:
    if text.startswith("exec:"):
        return Spec("exec", _command(text.removeprefix("exec:")))
    if text.strip().lower() in LEVELS:
        return Spec("level", (check_level(text),))
    # The longest path wins, so a comma may be part of one.
    for end in reversed([comma.start() for comma in re.finditer(",", f"{text},")]):
        path = os.path.expanduser(text[:end])
        if _is_python_bot(path):
            return _python_spec(Path(path).absolute(), _read_settings(text[end:]))
    text, has_settings, _ = text.partition(",") if _SETTING.search(text) else (text, "", "")
    if has_settings and text.strip().lower() in LEVELS:
        raise Failure(f"The level {text} takes no settings. Name it alone.")
    path = os.path.expanduser(text)
    if path.lower().endswith(".py"):
        raise Failure(f"There is no file {text}. For a starter: pencilgames bot new GAME")
    if os.path.isdir(path):
        raise Failure(f"The folder {text} is not a bot. Give it an __init__.py with `choose`.")
    if Path(path).suffix or len(Path(path).parts) > 1:
        raise Failure(f"{quote(text)} is not a .py file. Run another program with exec:COMMAND.")
    if os.path.isfile(f"{path}.py"):
        raise Failure(f"There is no level {quote(text)}. Did you mean {text}.py?")
    return Spec("level", (check_level(text),))


def _is_python_bot(path: str) -> bool:
    if path.lower().endswith(".py") and os.path.isfile(path):
        return True
    return bool(path) and os.path.isfile(os.path.join(path, "__init__.py"))


def _python_spec(path: Path, settings: dict[str, Any]) -> Spec:
    venv = None
    if _VENV in settings:
        venv = os.path.abspath(os.path.expanduser(str(settings.pop(_VENV))))
    elif (path / ".venv").is_dir():
        venv = str(path / ".venv")
    if venv and not os.path.isfile(venv_python(venv)):
        raise Failure(f"{venv} holds no Python. Make it with: python -m venv {venv}")
    if venv and os.path.samefile(venv, sys.prefix):
        venv = None
    return Spec("file", (str(path),), json.dumps(settings), venv)


def _read_settings(text: str) -> dict[str, Any]:
    """`,NAME=VALUE` again and again. A value is JSON if it can be, or else text."""
    settings: dict[str, Any] = {}
    while text.strip(", "):
        if not (start := _SETTING.match(text)):
            raise Failure(f"Write the setting {quote(text[1:])} as NAME=VALUE.")
        name, text = start[1].replace("-", "_"), text[start.end() :]
        if name in settings:
            raise Failure(f"The setting {name} is given twice. Keep one.")
        settings[name], text = _read_value(text)
    return settings


def _read_value(text: str) -> tuple[Any, str]:
    try:
        value, end = json.JSONDecoder().raw_decode(text)
        if (rest := text[end:].lstrip()) in ("", ",") or _SETTING.match(rest):
            return value, rest
    except (ValueError, RecursionError):
        pass
    end = following.start() if (following := _SETTING.search(text)) else len(text)
    word = text[:end].strip()
    # As text, Python's spelling of False would count as true.
    return {"True": True, "False": False, "None": None}.get(word, word), text[end:]


def _command(text: str) -> tuple[str, ...]:
    try:
        words = split_command(text)
    except ValueError:
        raise Failure(f"The command {quote(text)} has an open quote. Close it.") from None
    if not words:
        raise Failure('Give a command after exec:, such as "exec:node bot.js".')
    if not shutil.which(words[0]):
        raise Failure(f"Cannot run {quote(words[0])}. Check its path, and that it is executable.")
    return tuple(words)
