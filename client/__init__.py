"""Everything on the player's side. The names listed here are the bot author's API.

A bot needs none of them: a file with `def choose(view)` is enough. See docs/bots.md.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pencilgames.client.kit.connection import (
        BlockingConnection,
        Connection,
        GameOver,
        connect,
        connect_blocking,
    )
    from pencilgames.client.kit.run import run_bot
    from pencilgames.client.kit.testing import view_of
    from pencilgames.client.kit.zoo import move_of, observation_of, pettingzoo_env
    from pencilgames.client.runner.view import Position, View
    from pencilgames.protocol.errors import Failure, Refused

__all__ = [
    "BlockingConnection",
    "Connection",
    "Failure",
    "GameOver",
    "Position",
    "Refused",
    "View",
    "connect",
    "connect_blocking",
    "move_of",
    "observation_of",
    "pettingzoo_env",
    "run_bot",
    "view_of",
]

#: Lightest first. Each is imported only when it is needed, so a bot never waits for trio.
_HOMES = (
    "protocol.errors",
    "client.runner.view",
    "client.kit.testing",
    "client.kit.zoo",
    "client.kit.connection",
    "client.kit.run",
)

if not TYPE_CHECKING:

    def __getattr__(name):
        for home in _HOMES if name in __all__ else ():
            if found := getattr(import_module(f"pencilgames.{home}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__
