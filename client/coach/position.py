"""A game up to some point, with the moves that led there."""

from dataclasses import dataclass, replace
from functools import reduce
from typing import Self

from pencilgames.protocol.game import AnyGame, State
from pencilgames.protocol.games import find_game
from pencilgames.protocol.messages import Last
from pencilgames.protocol.options import Options
from pencilgames.protocol.record import Act, Record, advance


@dataclass(frozen=True)
class GamePosition:
    game: AnyGame
    options: Options
    seats: int
    first: int
    seed: bytes
    state: State
    acts: tuple[Act, ...] = ()
    moves: tuple[Last, ...] = ()

    @classmethod
    def start(
        cls, game: AnyGame, options: Options, first: int, seed: bytes = b"", seats: int = 2
    ) -> Self:
        return cls(game, options, seats, first, seed, game.start(options, seats, first, seed))

    @classmethod
    def of(cls, record: Record, at: int) -> Self:
        """A record's position after so many acts."""
        game, seats = find_game(record.game), len(record.players)
        start = cls.start(game, record.options, record.first, record.seed, seats)
        return reduce(cls.after, record.acts[:at], start)

    def after(self, act: Act) -> Self:
        """Raises `Refused` if the rules do not allow it."""
        state, last = advance(self.game, self.state, act)
        if not last:
            return replace(self, state=state, acts=(*self.acts, act))
        acts = (*self.acts, Act(last.seat, last.move))
        return replace(self, state=state, acts=acts, moves=(*self.moves, last))
