"""Playing the built-in levels, from a `Turn` to a move."""

from random import Random

import msgspec

from pencilgames.client.engines import find_level
from pencilgames.client.engines.level import AnyLevel
from pencilgames.client.runner.turn import Turn
from pencilgames.protocol.games import find_game

#: Few, since an engine's tables are large.
_GAMES_KEPT = 8


class LevelPlayer:
    """Keeps what a level has worked out in each of the games played most lately."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, str], AnyLevel] = {}

    def choose(self, turn: Turn) -> str:
        game, name = find_game(turn.game), turn.level or "random"
        level = self._kept.pop((turn.game_id, name), None)
        if level is None:
            level = find_level(game, name)(game, turn.options, turn.seat, Random(turn.seed))
        # A level that is interrupted may be in any state, so it is kept only after its move.
        move = level.choose(msgspec.convert(turn.view, game.view_type), turn.time_left)
        self._kept[turn.game_id, name] = level
        if len(self._kept) > _GAMES_KEPT:
            del self._kept[next(iter(self._kept))]
        return move
