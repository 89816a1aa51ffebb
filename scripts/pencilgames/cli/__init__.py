"""The command line: the one place where client and server meet."""

import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Any, NoReturn

from typer import Typer

from pencilgames.cli.app import app
from pencilgames.protocol.errors import Failure

#: The modules that add commands, in the order of `--help`.
_COMMANDS = (
    "play",
    "rules",
    "replay",
    "history",
    "leaderboard",
    "tournament",
    "bot",
    "arena",
    "serve",
    "web",
    "config",
    "admin",
    "admin_people",
)


def load_app(command: str | None = None) -> Typer:
    """Building a command takes time, so given one, those that it does not need are left out."""
    if command in ("", "play", "host", "join", "watch"):
        modules = ["play"]
    elif command in ("--help", "-h"):
        modules = [module for module in _COMMANDS if module != "admin_people"]
    else:
        is_alone = command in _COMMANDS and not command.startswith("admin")
        modules = ["play", str(command)] if is_alone else list(_COMMANDS)
    for module in modules:
        import_module(f"{__name__}.{module}")
    return app


def main() -> NoReturn:
    gc.set_threshold(10_000)  # importing makes many objects and no garbage
    if isinstance(sys.stdout, TextIOWrapper):  # a name may not fit the terminal's encoding
        # JSON is UTF-8 even where a pipe's text is not, as on Windows.
        sys.stdout.reconfigure(encoding="utf-8" if "--json" in sys.argv else None, errors="replace")
    try:
        # On Windows, Typer would expand the * in a password or an announcement into file names.
        completing = "_PENCILGAMES_COMPLETE" in os.environ
        run = load_app(None if completing else "".join(sys.argv[1:2]))
        status = run(prog_name="pencilgames", standalone_mode=False, windows_expand_args=False)
    except Exception as error:
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, Failure):
            _fail(str(error), 1)
        # A mistake in the arguments. Typer has moved these classes between its releases.
        if hasattr(error, "format_message"):
            command = getattr(getattr(error, "ctx", None), "command_path", "pencilgames")
            _fail(f"{_explain(error)}. See `{command} --help`.", 2)
        raise
    sys.exit(status)


def _explain(mistake: Any) -> str:
    """Typer's words for a mistake in the arguments, except where they name Python's types."""
    parameter = getattr(mistake, "param", None)
    kind = parameter.type.name if parameter and mistake.message else ""
    if not parameter or not kind.startswith(("int", "float")):
        return str(mistake.format_message()).rstrip(".")
    least, most = (getattr(parameter.type, end, None) for end in ("min", "max"))
    number = "a whole number" if kind.startswith("int") else "a number"
    bounds = f" from {least}" * (least is not None) + f" up to {most}" * (most is not None)
    return f"{parameter.opts[0]} takes {number}{bounds}"


def _fail(message: str, status: int) -> NoReturn:
    from pencilgames.protocol.text import printable

    print(f"pencilgames: {printable(message)}", file=sys.stderr)
    sys.exit(status)
