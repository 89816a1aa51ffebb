"""The registry of boards. Nothing here imports prompt_toolkit or trio."""

from typing import Any

from pencilgames.client.boards.battleship import BattleshipBoard
from pencilgames.client.boards.board import Board, Scene
from pencilgames.client.boards.boxes import BoxesBoard
from pencilgames.client.boards.morris import MorrisBoard
from pencilgames.client.boards.tictactoe import TickTackToeBoard
from pencilgames.client.boards.tiptaptoe import TipTapToeBoard
from pencilgames.protocol.game import View
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.messages import Update

BOARDS: dict[str, type[Board[Any]]] = {
    "tictactoe": TickTackToeBoard,
    "boxes": BoxesBoard,
    "battleship": BattleshipBoard,
    "morris": MorrisBoard,
    "tiptaptoe": TipTapToeBoard,
}


def make_board(scene: Scene, ascii: bool = False) -> Board[Any]:
    """A board for one seat of one game. A game with none of its own gets the general one."""
    return BOARDS.get(scene.update.game, Board)(scene, ascii)


def view_text(view: View, seat: int | None = None) -> str:
    """A bare view as a small ASCII diagram."""
    game = next((game for game in GAMES.values() if isinstance(view, game.view_type)), None)
    update = Update("", game.name if game else "", 1, seat, None, (), view, None, None)
    names = [f"{number}" for number in range(game.max_seats if game else 0)]
    return make_board(Scene(update, names, {}), ascii=True).diagram()
