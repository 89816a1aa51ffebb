"""What the author of a game plug-in imports. See docs/plugins.md."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from pencilgames.protocol.errors import BadNotation, IllegalMove
from pencilgames.protocol.game import Game, GameView, Outcome, Result, State
from pencilgames.protocol.options import Number, Switch
from pencilgames.protocol.plugin import GamePlugin

__all__ = [
    "BadNotation",
    "Board",
    "Encoding",
    "Game",
    "GamePlugin",
    "GameView",
    "IllegalMove",
    "Level",
    "Number",
    "Outcome",
    "Result",
    "State",
    "Switch",
]

if TYPE_CHECKING:
    from pencilgames.client.boards.board import Board
    from pencilgames.client.engines.level import Level
    from pencilgames.client.kit.zoo.encodings import Encoding
else:
    #: Imported when asked for, so that a server imports only rules.
    _LAZY = {"Board": "boards.board", "Level": "engines.level", "Encoding": "kit.zoo.encodings"}

    def __getattr__(name):
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return resolve_name(f"pencilgames.client.{_LAZY[name]}:{name}")
