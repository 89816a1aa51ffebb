"""The built-in boards as pencil strokes, for an interface that can draw shapes."""

from importlib import import_module
from typing import Any

from pencilgames.client.boards.board import Board
from pencilgames.client.boards.sketches.shapes import Sketch
from pencilgames.protocol.games.builtin import BUILT_IN


def sketch(board: Board[Any]) -> Sketch:
    """Each built-in game has a module here. Any other's has no sheets, and is shown in words."""
    if (game := board.scene.update.game) not in BUILT_IN:
        return Sketch([], board.advice())
    drawn: Sketch = import_module(f"{__name__}.{game}").sketch(board)
    return drawn
