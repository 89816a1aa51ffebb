"""Starting the client for a person."""

import codecs
import gc
import getpass
import logging
import os
import sys
from collections.abc import Awaitable, Callable

from pencilgames.client.runner.output import printable_lines
from pencilgames.client.state.memory import Memory
from pencilgames.client.terminal.base import TerminalInterface
from pencilgames.client.ui.interface import UserInterface
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.text import NAME_LENGTH, check_name, printable


def start(
    main: Callable[[UserInterface], Awaitable[None]],
    name: str | None = None,
    *,
    plain: bool = False,
    ascii: bool = False,
) -> None:
    """Run `main` on the interface that suits the terminal. A `name` is remembered."""
    if not (sys.stdin and sys.stdout):
        raise Failure("Standard input or output is closed. Run this in a terminal.")

    def hold_back(record: logging.LogRecord) -> bool:
        """Keep a warning until the end, since the full screen would paint over it."""
        ui.exit_messages.append(record.getMessage())
        return False

    kind: type[TerminalInterface]
    interactive = sys.stdin.isatty()
    if plain or not (interactive and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        from pencilgames.client.terminal.plain.plain import Plain as kind
    else:
        from pencilgames.client.terminal.fullscreen.fullscreen import FullScreen as kind

        logging.getLogger("pencilgames.protocol.plugin").addFilter(hold_back)

    ascii = ascii or not codecs.lookup(sys.stdout.encoding).name.startswith("utf")
    memory = Memory()
    ui = kind(memory, memory.read().name or _login_name(), ascii, interactive)
    if name is not None:
        ui.rename(name)
        ui.exact_name = True

    async def with_computer() -> None:
        async with ui.computer:
            await main(ui)

    gc.freeze()  # or a full collection, now and then, holds up a key while it walks the modules
    try:
        ui.run(with_computer)
    finally:
        for text in list(ui.exit_messages):
            print(printable_lines(text), file=sys.stderr)
    if memory.write_error:
        print(f"pencilgames: {printable(memory.write_error)}", file=sys.stderr)


def _login_name() -> str:
    try:
        return check_name(getpass.getuser()[:NAME_LENGTH].capitalize())
    except (Failure, KeyError, OSError):
        return "Player"
