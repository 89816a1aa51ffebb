"""Making the ten numbered levels of a game out of a few players.

To move a level, change its place in the game's `LEVELS`, and measure the steps again with
`python -m scripts.bench.engines ladder-GAME`.
"""

import copyreg
from abc import ABCMeta
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any, ClassVar

from pencilgames.client.engines.level import AnyLevel, Level, Progress
from pencilgames.protocol.games import load_subclass
from pencilgames.protocol.options import Options

#: A level's class, or "module:Class" for one that is imported only when it is asked for.
LevelSource = type[AnyLevel] | str


class MixedLevel(AnyLevel):
    """Gives each move to one of two players, so it errs only as the weaker of them does."""

    #: The weaker and the stronger, and the share of the moves that the stronger makes.
    sources: ClassVar[Sequence[LevelSource]]
    share: ClassVar[float]

    @classmethod
    def prepare(cls, options: Options, progress: Progress) -> None:
        for source in cls.sources:
            load_subclass(Level, source).prepare(options, progress)

    @cached_property
    def _players(self) -> list[AnyLevel]:
        seating = self.game, self.options, self.seat, self.rng, self.depth
        return [load_subclass(Level, source)(*seating) for source in self.sources]

    def choose(self, view: Any, seconds: float) -> str:
        return self._players[self.rng.random() < self.share].choose(view, seconds)


class _Mixture(ABCMeta):
    """The type of the classes that `_mixed` makes, which a spawned worker must make again."""


@cache
def _mixed(sources: tuple[LevelSource, ...], share: float) -> Any:
    return _Mixture(MixedLevel.__name__, (MixedLevel,), {"sources": sources, "share": share})


copyreg.pickle(_Mixture, lambda kind: (_mixed, (vars(kind)["sources"], vars(kind)["share"])))


def level_between(players: Sequence[LevelSource], place: float) -> LevelSource:
    """At place 2.3, `players[3]` makes 30% of the moves and `players[2]` the rest."""
    weaker, share = int(place), place % 1
    return _mixed(tuple(players[weaker : weaker + 2]), share) if share else players[weaker]


def numbered(players: Sequence[LevelSource], places: Sequence[float]) -> dict[str, LevelSource]:
    """`level1` and up, at these places among the players, who come weakest first."""
    return {f"level{n}": level_between(players, place) for n, place in enumerate(places, 1)}
