"""The command line: the one place where client and server meet."""

import sys
from importlib import import_module
from io import TextIOWrapper
from typing import NoReturn

from typer import Typer

from pencilgames.cli.app import app
from pencilgames.protocol.errors import Failure

#: The modules that add commands, in the order of `--help`.
_COMMANDS = ("play", "rules", "replay", "bot", "arena", "serve", "config", "admin")


def load_app() -> Typer:
    for module in _COMMANDS:
        import_module(f"{__name__}.{module}")
    return app


def main() -> NoReturn:
    if isinstance(sys.stdout, TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="replace")
    try:
        status = load_app()(standalone_mode=False)
    except Exception as error:
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, Failure):
            _fail(str(error), 1)
        # A mistake in the arguments. Typer has moved these classes between its releases.
        if hasattr(error, "format_message"):
            command = getattr(getattr(error, "ctx", None), "command_path", "pencilgames")
            _fail(f"{error.format_message().rstrip('.')}. See `{command} --help`.", 2)
        raise
    sys.exit(status)


def _fail(message: str, status: int) -> NoReturn:
    from pencilgames.protocol.text import printable

    print(f"pencilgames: {printable(message)}", file=sys.stderr)
    sys.exit(status)
