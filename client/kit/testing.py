"""Views for a bot's unit tests."""

from collections.abc import Iterable
from random import Random
from typing import Any

from pencilgames.client.runner.seeding import derive_seed
from pencilgames.client.runner.turn import MOVE_SECONDS, Turn, game_id
from pencilgames.client.runner.view import Move, View, make_view, spell_move
from pencilgames.protocol.errors import Refused, quote
from pencilgames.protocol.games import find_game
from pencilgames.protocol.messages import Last, hide_secret_move
from pencilgames.protocol.options import Options


def view_of(
    game: str,
    moves: Iterable[Move] = (),
    *,
    options: Options | None = None,
    seats: int = 2,
    seed: int = 0,
    time_left: float = MOVE_SECONDS,
) -> View[Any]:
    """What the seat to move is given after these moves, each made by the seat whose turn it is.

    `seed` decides the game's luck. An illegal move, or one that ends the game, raises `Refused`.
    """
    if isinstance(moves, str):
        raise TypeError(f"give the moves as a list, such as {moves.split()[:3]}")
    rules, rng = find_game(game), Random(seed)
    resolved = rules.resolve(options or {}, seats)
    first = rng.randrange(seats) if resolved["first"] == "random" else resolved["first"]
    state, last = rules.start(resolved, seats, first, rng.randbytes(32)), None
    for number, move in enumerate(map(spell_move, moves), 1):
        where, seat = f"Move {number}, {quote(move)}", state.to_move[0]
        try:
            played = rules.play(state, seat, move)
        except Refused as refusal:
            raise Refused(refusal.code, f"{where}: {refusal}") from None
        state, last = played.state, Last(seat, played.move, played.result)
        if state.outcome:
            raise Refused("game_over", f"{where}, ends the game, so nobody is to move.")
    seat = state.to_move[0]
    seen = rules.view(state, seat), last and hide_secret_move(rules, last, seat)
    turn = Turn(rules.name, game_id(0, seat), seat, resolved, *seen, time_left, derive_seed(seed))
    return make_view(turn)
