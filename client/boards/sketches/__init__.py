"""The built-in boards as pencil strokes, for an interface that can draw shapes."""

from collections.abc import Callable
from typing import Any

from pencilgames.client.boards.battleship import BattleshipBoard
from pencilgames.client.boards.board import Board
from pencilgames.client.boards.boxes import BoxesBoard
from pencilgames.client.boards.morris import MorrisBoard
from pencilgames.client.boards.sketches import battleship, boxes, morris, tictactoe, tiptaptoe
from pencilgames.client.boards.sketches.shapes import Sketch
from pencilgames.client.boards.tictactoe import TickTackToeBoard
from pencilgames.client.boards.tiptaptoe import TipTapToeBoard

_SKETCHERS: dict[type, Callable[[Any], Sketch]] = {
    TickTackToeBoard: tictactoe.sketch,
    BoxesBoard: boxes.sketch,
    BattleshipBoard: battleship.sketch,
    MorrisBoard: morris.sketch,
    TipTapToeBoard: tiptaptoe.sketch,
}


def sketch(board: Board[Any]) -> Sketch:
    """Any other game's sketch has no sheets: its board is shown in words."""
    sketcher = _SKETCHERS.get(type(board))
    return sketcher(board) if sketcher else Sketch([], board.advice())
