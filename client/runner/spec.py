"""What `BOT` can be: a level, a Python file, or `exec:` and a command."""

import shutil
from pathlib import Path
from typing import Literal

from msgspec import Struct

from pencilgames.client.engines import LEVELS, check_level
from pencilgames.client.runner.command_line import split_command
from pencilgames.protocol.errors import Failure, quote
from pencilgames.protocol.text import NAME_LENGTH, printable


class Spec(Struct, frozen=True):
    """`words` holds the level, the file's path, or the command."""

    kind: Literal["level", "file", "exec"]
    words: tuple[str, ...]

    @property
    def name(self) -> str:
        """A name to go by on a server."""
        files = [word for word in self.words if Path(word).suffix] or self.words
        return printable(Path(files[-1]).stem)[:NAME_LENGTH].strip() or "bot"


def read_spec(text: str) -> Spec:
    if text.startswith("exec:"):
        return Spec("exec", _command(text.removeprefix("exec:")))
    if text.strip().lower() in LEVELS:
        return Spec("level", (check_level(text),))
    path = Path(text).expanduser()
    if path.suffix.lower() == ".py":
        if not path.is_file():
            raise Failure(f"There is no file {text}. For a starter: pencilgames bot new GAME")
        return Spec("file", (str(path.absolute()),))
    if path.suffix or len(path.parts) > 1:
        raise Failure(f"{quote(text)} is not a .py file. Run another program with exec:COMMAND.")
    if Path(f"{path}.py").is_file():
        raise Failure(f"There is no level {quote(text)}. Did you mean {text}.py?")
    return Spec("level", (check_level(text),))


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
