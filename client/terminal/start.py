"""Starting the client for a person."""

import codecs
import gc
import getpass
import os
import sys
from collections.abc import Awaitable, Callable

from pencilgames.client.runner.output import printable_lines
from pencilgames.client.state.memory import Memory
from pencilgames.client.ui.front import Front
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.text import NAME_LENGTH, check_name, printable


def start(
    main: Callable[[Front], Awaitable[None]],
    name: str | None = None,
    *,
    plain: bool = False,
    ascii: bool = False,
) -> None:
    """Run `main` on the front that suits the terminal. A `name` is remembered."""
    if not (sys.stdin and sys.stdout):
        raise Failure("Standard input or output is closed. Run this in a terminal.")
    kind: type[Front]
    attended = sys.stdin.isatty()
    if plain or not (attended and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        from pencilgames.client.terminal.plain.plain import Plain as kind
    else:
        from pencilgames.client.terminal.fullscreen.fullscreen import FullScreen as kind

    ascii = ascii or not codecs.lookup(sys.stdout.encoding).name.startswith("utf")
    memory = Memory()
    front = kind(memory, memory.read().name or _login_name(), ascii, attended)
    if name is not None:
        front.rename(name)
        front.insists = True

    async def with_computer() -> None:
        async with front.computer:
            await main(front)

    gc.freeze()  # or a full collection, now and then, holds up a key while it walks the modules
    try:
        front.run(with_computer)
    finally:
        for text in list(front.afterword):
            print(printable_lines(text), file=sys.stderr)
    if memory.trouble:
        print(f"pencilgames: {printable(memory.trouble)}", file=sys.stderr)


def _login_name() -> str:
    try:
        return check_name(getpass.getuser()[:NAME_LENGTH].capitalize())
    except (Failure, KeyError, OSError):
        return "Player"
