"""How to play: a game's rules and notation, with an example."""

from random import Random
from typing import Any

from pencilgames.client.boards import make_board
from pencilgames.client.boards.board import Board, Scene
from pencilgames.client.ui.interface import Menu
from pencilgames.client.ui.wording import terms_of
from pencilgames.protocol.game import AnyGame
from pencilgames.protocol.messages import Last, RoomInfo, Update

_EXAMPLE_MOVES = 5
_NAMES = ("Ada", "Sam")


def rules_page(game: AnyGame, room: RoomInfo | None = None) -> Menu[None]:
    terms = " ".join(terms_of(room)) if room else ""
    board = _example(game)
    text = "\n\n".join(filter(None, [game.rules, game.notation, terms, board.guide]))
    last = board.moves[-1]
    example = [f"{_NAMES[last.seat]} has just typed {last.move}", "", *board.diagram().split("\n")]
    lines = text.split("\n")
    at = lines.index(game.notation.split("\n")[0])
    title = f"How to play {game.title}"
    return Menu(title, intro=lambda: lines, example=example, example_at=at, example_board=board)


def _example(game: AnyGame) -> Board[Any]:
    """The board after a few moves by the real rules."""
    options, rng, moves = game.resolve({}, 2), Random(1), list[Last]()
    state = game.start(options, 2, 0, b"example")
    while len(moves) < _EXAMPLE_MOVES and not state.outcome:
        seat = state.to_move[0]
        played = game.play(state, seat, game.random_move(game.view(state, seat), seat, rng))
        state = played.state
        moves.append(Last(seat, played.move, played.result))
    last = moves[-1]
    view = game.view(state, last.seat)
    update = Update("", game.name, 1, last.seat, 0, (), view, last, state.outcome, len(moves))
    return make_board(Scene(update, _NAMES, options, moves), ascii=True)
