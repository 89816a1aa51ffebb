"""What is to be played, and who sits where in each game of it."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from random import Random
from typing import Any, NamedTuple

from pencilgames.client.arena.stats import Sprt
from pencilgames.client.engines import find_level
from pencilgames.client.engines.level import THINKING_SECONDS, AnyLevel
from pencilgames.client.runner.spec import Spec, read_spec
from pencilgames.client.runner.turn import MOVE_SECONDS, derive_seed
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.game import AnyGame
from pencilgames.protocol.games import find_game

_USUAL_GAMES = 100
_MOST_SPRT_GAMES = 100_000


class ScheduledGame(NamedTuple):
    """One game. `bots` holds each seat's place in the match's list."""

    bots: tuple[int, ...]
    #: What the games of a pair share: the opening, and the game's luck.
    seed: bytes


@dataclass(frozen=True)
class Match:
    """`bots` are written as on the command line, or are `Level` classes.

    Every group of `seats` bots meets, or in a `gauntlet` every group with the first bot. A
    meeting is a pair of games (as many as there are seats) in which the seats go round.
    `games` is the total, and `openings` the number of random moves that each pair starts with.
    """

    game: str
    bots: Sequence[str | type[AnyLevel]]
    games: int | None = None
    seed: int | None = None
    seats: int = 2
    options: dict[str, Any] = field(default_factory=dict)
    gauntlet: bool = False
    openings: int = 0
    move_time: float = MOVE_SECONDS
    level_time: float = THINKING_SECONDS
    sprt: Sprt | None = None

    def check(self) -> None:
        self.rules.resolve(self.options, self.seats)
        if len(self.entrants) < self.seats:
            raise Failure(f"Name at least {self.seats} bots. One may be named more than once.")
        if not (0 < self.move_time < math.inf and 0 < self.level_time < math.inf):
            raise Failure("Give times as a number of seconds above 0.")
        if self.sprt and len(self.bots) != 2:
            raise Failure("An SPRT compares two bots. Name the new one, then the old one.")
        if self.sprt and not -1000 <= self.sprt.elo0 < self.sprt.elo1 <= 1000:
            raise Failure("Set --elo0 below --elo1, and both from -1000 to 1000.")

    @cached_property
    def rules(self) -> AnyGame:
        return find_game(self.game)

    @cached_property
    def resolved(self) -> dict[str, Any]:
        return self.rules.resolve(self.options, self.seats)

    @cached_property
    def entrants(self) -> list[Spec | type[AnyLevel]]:
        """A user's bot as its spec, and a level as its class."""
        specs = [read_spec(bot) if isinstance(bot, str) else bot for bot in self.bots]
        return [
            find_level(self.rules, s.words[0]) if isinstance(s, Spec) and s.kind == "level" else s
            for s in specs
        ]

    @cached_property
    def names(self) -> list[str]:
        return [bot if isinstance(bot, str) else bot.__name__ for bot in self.bots]

    @cached_property
    def studied(self) -> list[int]:
        """Whose lost games are worth keeping: the user's own bots', or else the first's."""
        return [i for i, entrant in enumerate(self.entrants) if isinstance(entrant, Spec)] or [0]

    @cached_property
    def groups(self) -> list[tuple[int, ...]]:
        groups = combinations(range(len(self.bots)), self.seats)
        return [group for group in groups if group[0] == 0 or not self.gauntlet]

    @property
    def cycle(self) -> int:
        """The games that it takes for every group to meet once."""
        return len(self.groups) * self.seats

    @property
    def total(self) -> int:
        usual = _MOST_SPRT_GAMES if self.sprt else math.ceil(_USUAL_GAMES / self.cycle) * self.cycle
        return self.games or usual

    def fixture(self, index: int) -> ScheduledGame:
        meeting, shift = divmod(index, self.seats)
        bots = self.groups[meeting % len(self.groups)]
        if self.seats > 2:  # it matters whom one follows
            bots = tuple(Random(derive_seed(self.seed, meeting)).sample(bots, self.seats))
        seed = hashlib.sha256(f"{self.seed} {meeting}".encode()).digest()
        return ScheduledGame(bots[shift:] + bots[:shift], seed)
