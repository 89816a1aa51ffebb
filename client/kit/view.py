"""What a bot author works with: the view that `choose` is given, and positions to search."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pkgutil import resolve_name
from random import Random
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import msgspec

from pencilgames.client.bots import VIEWS
from pencilgames.client.kit.turn import Turn
from pencilgames.protocol.errors import nearest
from pencilgames.protocol.game import AnyGame, Outcome, State
from pencilgames.protocol.game import View as Fields
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.messages import Last

if TYPE_CHECKING:  # so that a bare `View` is a whole annotation
    from typing_extensions import TypeVar as TypeVarWithDefault

    F = TypeVarWithDefault("F", default=Any)
else:
    F = TypeVar("F")

#: A move's text, a number where that is a move, or the parts of one, such as a salvo's squares.
Move = str | int | Sequence[str]


def spell_move(move: object) -> str:
    if isinstance(move, str | int):
        return str(move)
    if isinstance(move, list | tuple | set | frozenset) and all(isinstance(p, str) for p in move):
        return " ".join(move)
    raise TypeError(f"a move is text, such as view.random_move() gives, and not {move!r:.60}")


class _Shown:
    """Has the fields of a game's own view as attributes, and prints as a board."""

    fields: Any

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "fields":
            raise AttributeError(name)
        try:
            return getattr(self.fields, name)
        except AttributeError:
            known = [known for known in dir(self) if not known.startswith("_")]
            advice = f"Did you mean {nearest(name, known)}? There are: {', '.join(known)}."
            raise AttributeError(f"There is no {name!r} here. {advice}", name="") from None

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *dir(self.fields)})

    def _diagram(self, seat: int | None) -> str:
        from pencilgames.client.tui.boards import view_text

        return view_text(self.fields, seat) if isinstance(self.fields, Fields) else str(self.fields)


class Position(_Shown):
    """A game of open information at one moment. It never changes: `play` gives the next one.

    Positions that look the same are equal, and can be the keys of a dict.
    """

    def __init__(self, game: AnyGame, state: State, rng: Random) -> None:
        self._game, self._state, self._rng = game, state, rng

    @cached_property
    def fields(self) -> Any:
        return self._game.view(self._state, None)

    @property
    def to_move(self) -> int | None:
        """Whose turn it is, or None when the game is over. A seat may move twice running."""
        return self._state.to_move[0] if self._state.to_move else None

    @property
    def outcome(self) -> Outcome | None:
        return self._state.outcome

    @property
    def legal_moves(self) -> tuple[str, ...]:
        return tuple(self._game.legal_moves(self.fields) or ())

    def random_move(self) -> str:
        return self._game.random_move(self.fields, self.to_move or 0, self._rng)

    def play(self, move: Move) -> "Position":
        """The position after a move, or raise `Refused`."""
        after = self._game.play(self._state, self.to_move or 0, spell_move(move)).state
        return Position(self._game, after, self._rng)

    @cached_property
    def _key(self) -> bytes:
        return msgspec.msgpack.encode((self._state.to_move, self.fields))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __str__(self) -> str:
        return self._diagram(self.to_move)

    def __repr__(self) -> str:
        return f"<Position, seat {self.to_move} to move: {self.fields}>"


class View(_Shown, Generic[F]):
    """What your seat may know when it is to move. `print(view)` shows the board.

    `fields` is the game's own typed view. Its fields are attributes here too, as in `view.board`.
    """

    fields: F
    game: str
    #: The same throughout one game and seat, and different in the next.
    game_id: str
    seat: int
    options: Mapping[str, Any]
    #: The seconds that this move may take.
    time_left: float
    #: The latest move by any seat, or None at the start.
    last: Last | None

    def __init__(self, turn: Turn) -> None:
        self._turn, self._rules = turn, GAMES.get(turn.game)
        self.game, self.game_id, self.seat = turn.game, turn.game_id, turn.seat
        self.options, self.time_left, self.last = dict(turn.options), turn.time_left, turn.last
        rules, last = self._rules, turn.last
        fields: Any = (
            msgspec.convert(turn.view, rules.view_type) if rules else SimpleNamespace(**turn.view)
        )
        self.fields = fields
        if rules and rules.result_type and last and last.result:
            self.last = Last(last.seat, last.move, msgspec.convert(last.result, rules.result_type))

    @cached_property
    def _rng(self) -> Random:
        return Random(self._turn.seed + 1)

    @property
    def legal_moves(self) -> tuple[str, ...]:
        """Every legal move, in a game that has few enough to list."""
        moves = self._rules.legal_moves(self.fields) if self._rules else self._turn.legal_moves
        if not isinstance(moves, Sequence):
            raise TypeError(f"{self.game} has too many moves to list. Use view.random_move().")
        return tuple(moves)

    def random_move(self) -> str:
        """A legal move, drawn afresh at each call."""
        if self._rules:
            return self._rules.random_move(self.fields, self.seat, self._rng)
        return self._rng.choice(self._turn.legal_moves or [str(self._turn.random_move)])

    @cached_property
    def state(self) -> Position:
        """The position, to try moves on, in a game without secrets or luck."""
        if not self._rules:
            raise TypeError(f"To search {self.game}, import the module that registers it.")
        state = self._rules.restore(self.fields, self.options, self.seat)
        return Position(self._rules, state, self._rng)

    def __str__(self) -> str:
        return self._diagram(self.seat)

    def __repr__(self) -> str:
        return f"<View of {self.game} for seat {self.seat}: {self.fields}>"


def make_view(turn: Turn) -> View[Any]:
    kind: type[View[Any]] = resolve_name(VIEWS[turn.game]) if turn.game in VIEWS else View
    return kind(turn)
