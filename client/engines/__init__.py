"""The registry of built-in opponents.

Each game has a module here whose `LEVELS` maps names to `Level` classes. A level that needs the
`engines` extra is given as "module:Class", and is imported only when it is asked for.
"""

from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from pkgutil import resolve_name

from pencilgames.client.engines.level import AnyLevel, RandomLevel
from pencilgames.protocol.errors import Failure, nearest, quote
from pencilgames.protocol.game import AnyGame

#: Weakest first.
LEVELS = ("random", "easy", "medium", "hard", "best")

MODULES = {
    "tictactoe": f"{__name__}.tictactoe",
    "boxes": f"{__name__}.boxes",
    "battleship": f"{__name__}.battleship",
    "morris": f"{__name__}.morris",
    "tiptaptoe": f"{__name__}.tiptaptoe",
}

#: Games whose bot authors get more than the general `View`.
VIEWS = {"battleship": "pencilgames.client.runner.fleets:FleetView"}


def installed_levels() -> tuple[str, ...]:
    """The levels that this installation can play."""
    return LEVELS if find_spec("numba") and find_spec("numpy") else LEVELS[:-1]


def check_level(name: str) -> str:
    """A level's name as typed, in its proper spelling, or a failure. Imports no engine."""
    level = name.strip().lower()
    if level not in LEVELS:
        raise Failure(
            f"There is no level {quote(name)}. Did you mean {nearest(level, LEVELS)}? "
            f"The levels are: {', '.join(LEVELS)}."
        )
    if level not in installed_levels():
        raise Failure(
            f"The level {level} needs numpy and numba. Install pencilgames with its engines "
            "extra (in a checkout: pip install '.[engines]'), or play hard."
        )
    return level


def find_level(game: AnyGame, name: str) -> type[AnyLevel]:
    """The class that plays a game at a level. Every game has `random`."""
    levels, level = _levels(game), check_level(name)
    if level not in levels:
        raise Failure(f"{game.title} has no level {level}. Choose from: {', '.join(levels)}.")
    found = levels[level]
    return resolve_name(found) if isinstance(found, str) else found


def level_up_to(game: AnyGame, name: str) -> str:
    """That level if the game has it, or else its strongest below that."""
    levels = _levels(game)
    return next(level for level in LEVELS[LEVELS.index(name) :: -1] if level in levels)


def _levels(game: AnyGame) -> Mapping[str, type[AnyLevel] | str]:
    own = import_module(MODULES[game.name]).LEVELS if game.name in MODULES else {}
    return {"random": RandomLevel, **own}
