"""Starting the client for a person."""

import getpass
import sys
from collections.abc import Awaitable, Callable

from pencilgames.client.memory import Memory
from pencilgames.client.tui.front import Front
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.text import NAME_LENGTH, check_name


def start(main: Callable[[Front], Awaitable[None]], name: str | None = None) -> None:
    """Run `main` with the terminal taken over. A `name` is used as it is, and remembered."""
    from pencilgames.client.tui.fullscreen import FullScreen

    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Failure("This needs a terminal. Run it in one.")
    memory = Memory()
    front = FullScreen(memory, memory.read().name or _login_name(), False)
    if name is not None:
        front.rename(name)
        front.insists = True
    front.run(main)
    if memory.trouble:
        print(f"pencilgames: {memory.trouble}", file=sys.stderr)


def _login_name() -> str:
    try:
        return check_name(getpass.getuser()[:NAME_LENGTH].capitalize())
    except (Failure, KeyError, OSError):
        return "Player"
