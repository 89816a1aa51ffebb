"""From a `Turn` to a move, in the process where the bot lives."""

from collections.abc import Callable
from random import Random
from typing import Generic, TypeVar

import msgspec

from pencilgames.client.bots import find_level
from pencilgames.client.bots.level import AnyLevel
from pencilgames.client.kit.turn import Turn
from pencilgames.protocol.games import find_game

T = TypeVar("T")


class Recent(Generic[T]):
    """Something kept for each of the games played most lately."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._kept: dict[str, T] = {}

    def get(self, game_id: str, make: Callable[[], T]) -> T:
        kept = self._kept[game_id] = self._kept.pop(game_id) if game_id in self._kept else make()
        if len(self._kept) > self._limit:
            del self._kept[next(iter(self._kept))]
        return kept


class Levels:
    """Plays the built-in levels."""

    def __init__(self) -> None:
        self._games = Recent[AnyLevel](8)  # few, since an engine's tables are large

    def choose(self, turn: Turn) -> str:
        game = find_game(turn.game)
        kind = find_level(game, turn.level or "random")
        level = self._games.get(
            f"{turn.game_id} {turn.level}",
            lambda: kind(game, turn.options, turn.seat, Random(turn.seed)),
        )
        return level.choose(msgspec.convert(turn.view, game.view_type), turn.time_left)
