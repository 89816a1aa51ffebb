"""Making a game's board. Nothing here imports prompt_toolkit or trio."""

from typing import Any

from pencilgames.client.boards.board import Board, Scene
from pencilgames.protocol.game import GameView
from pencilgames.protocol.games import GAMES, load_class
from pencilgames.protocol.messages import Update


def make_board(scene: Scene, ascii: bool = False) -> Board[Any]:
    """A board for one seat of one game. A game with none of its own gets the general one."""
    kind: type[Board[Any]] = load_class(scene.update.game, "board", Board) or Board
    return kind(scene, ascii)


def view_text(view: GameView, seat: int | None = None) -> str:
    """A bare view as a small ASCII diagram."""
    game = next((game for game in GAMES.values() if isinstance(view, game.view_type)), None)
    update = Update("", game.name if game else "", 1, seat, None, (), view, None, None)
    names = [f"{number}" for number in range(game.max_seats if game else 0)]
    return make_board(Scene(update, names, {}), ascii=True).diagram()
