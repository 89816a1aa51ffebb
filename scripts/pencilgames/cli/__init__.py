"""The command line: the one place where client and server meet."""

import gc
import os
import sys
from copy import copy
from importlib import import_module
from io import TextIOWrapper
from typing import Any, NoReturn

from typer import Typer
from typer.models import CommandInfo

from pencilgames.cli.app import app
from pencilgames.protocol.errors import Failure

#: The modules that add commands, in the order of `--help`. All but the last are named after one.
_MODULES = (
    *("play", "rules", "replay", "history", "leaderboard", "tournament", "bot", "arena"),
    *("serve", "web", "config", "admin", "admin_people"),
)
#: The commands that open a screen to play on. The empty one is the menu.
_PLAYING = ("", "play", "host", "join", "watch")


def load_app(command: str | None = None) -> Typer:
    """Building a command takes time, so given one, those that it does not need are left out."""
    if command in _PLAYING:
        _import("play")
        return _only(command)
    if command in _MODULES and not command.startswith("admin"):
        _import("play", command)
    else:
        _import(*_MODULES)
    return _only_summaries() if command in ("--help", "-h") else app


def _import(*modules: str) -> None:
    for module in modules:
        import_module(f"{__name__}.{module}")


def _only(name: str | None) -> Typer:
    """The app with at most one of its commands."""
    trimmed = copy(app)
    trimmed.registered_commands = [c for c in app.registered_commands if _name_of(c) == name]
    trimmed.registered_groups = []
    return trimmed


def _only_summaries() -> Typer:
    """The app without its commands' parameters and subcommands, which its help does not show."""
    listing = _only(None)
    for command in app.registered_commands:
        summary = command.help or command.callback.__doc__
        listing.command(_name_of(command), help=summary)(lambda: None)
    for group in app.registered_groups:
        assert group.typer_instance
        emptied = copy(group.typer_instance)
        emptied.registered_commands = []
        listing.add_typer(emptied, name=group.name)
    return listing


def _name_of(command: CommandInfo) -> str:
    assert command.callback
    return command.name or command.callback.__name__


def main() -> NoReturn:
    command = next((word for word in sys.argv[1:] if word not in ("--plain", "--ascii")), "")
    gc.set_threshold(10_000)  # importing makes many objects and no garbage
    if command in _PLAYING:
        gc.disable()  # until the client has been imported: see `terminal.start`
    if isinstance(sys.stdout, TextIOWrapper):  # a name may not fit the terminal's encoding
        # JSON is UTF-8 even where a pipe's text is not, as on Windows.
        sys.stdout.reconfigure(encoding="utf-8" if "--json" in sys.argv else None, errors="replace")
    try:
        run = load_app(None if "_PENCILGAMES_COMPLETE" in os.environ else command)
        # On Windows, Typer would expand the * in a password or an announcement into file names.
        status = run(prog_name="pencilgames", standalone_mode=False, windows_expand_args=False)
    except Exception as error:
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, Failure):
            _fail(str(error), 1)
        # A mistake in the arguments. Typer has moved these classes between its releases.
        if hasattr(error, "format_message"):
            path = getattr(getattr(error, "ctx", None), "command_path", "pencilgames")
            _fail(f"{_explain(error)} See `{path} --help`.", 2)
        raise
    finally:
        gc.enable()
    sys.exit(status)


def _explain(mistake: Any) -> str:
    """Typer's words for a mistake in the arguments, except where they name Python's types."""
    parameter = getattr(mistake, "param", None)
    kind = parameter.type.name if parameter and mistake.message else ""
    if not parameter or not kind.startswith(("int", "float")):
        text = str(mistake.format_message())
        return text if text.endswith((".", "?", "?)")) else f"{text}."
    least, most = (getattr(parameter.type, end, None) for end in ("min", "max"))
    number = "a whole number" if kind.startswith("int") else "a number"
    bounds = f" from {least}" * (least is not None) + f" up to {most}" * (most is not None)
    return f"{parameter.opts[0]} takes {number}{bounds}."


def _fail(message: str, status: int) -> NoReturn:
    from pencilgames.protocol.text import printable

    print(f"pencilgames: {printable(message)}", file=sys.stderr)
    sys.exit(status)
