"""A `Coach` for each built-in game."""

from pkgutil import resolve_name
from typing import Any

from pencilgames.client.coach.games.base import Coach
from pencilgames.protocol.game import AnyGame
from pencilgames.protocol.games.builtin import BUILT_IN
from pencilgames.protocol.options import Options


def find_coach(game: AnyGame, options: Options, level: str = "hard") -> Coach[Any]:
    """A game from a plug-in gets the base class, which knows only what its levels say."""
    kind: type[Coach[Any]] = Coach
    if game.name in BUILT_IN:
        kind = resolve_name(f"{__name__}.{game.name}:{type(game).__name__}Coach")
    return kind(game, options, level)
