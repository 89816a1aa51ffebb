"""What is to be played: the game, the bots, the format and the limits."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Any

from msgspec import Struct

from pencilgames.client.arena.luck import Luck, LuckFormat1
from pencilgames.client.arena.stats import Sprt
from pencilgames.client.engines import find_level
from pencilgames.client.engines.level import THINKING_SECONDS, AnyLevel, Progress
from pencilgames.client.runner.process import BotProcess
from pencilgames.client.runner.sandbox import Sandbox
from pencilgames.client.runner.spec import Spec, read_spec
from pencilgames.client.runner.turn import MOVE_SECONDS
from pencilgames.client.runner.usage import can_measure_usage
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.game import AnyGame
from pencilgames.protocol.games import find_game
from pencilgames.protocol.tournaments import Format, Tournament, check_tournament

#: The format in which a new run is stored.
RUN_FORMAT = 2
_USUAL_PAIRING_GAMES = 10


class NotLoaded(Struct, frozen=True):
    """A bot that was left out of a run."""

    name: str
    reason: str
    traceback: str


@dataclass(frozen=True)
class Match:
    """`bots` are written as on the command line, or are `Level` classes.

    Every group of `seats` bots meets, or in a `gauntlet` every group with the first bot. A
    meeting is a pair of games (as many as there are seats) in which the seats go round.
    `games` is the total, and `openings` the number of random moves that each pair starts with.
    In a Swiss or a knockout, `games` is for each pairing, and the bots are seeded in their order.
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
    format: Format = "round_robin"
    rounds: int | None = None
    cpu_time: bool = False
    time_bank: float = 0
    sandbox: Sandbox | None = None
    #: Whether every game has a record, and not only the losses of the `studied` bots.
    keep_all: bool = False
    #: Whether a bot that fails to load only forfeits.
    keep_going: bool = False
    not_loaded: tuple[NotLoaded, ...] = ()
    run_format: int = RUN_FORMAT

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
        if not 0 <= self.time_bank < math.inf:
            raise Failure("Give --time-bank as a number of seconds from 0.")
        if self.cpu_time and not can_measure_usage():
            raise Failure("CPU time can be limited only on Linux. Use --time-bank instead.")
        if self.rounds is not None and self.format != "swiss":
            raise Failure("--rounds is for a Swiss. Add --format swiss.")
        if self.format != "round_robin":
            self._check_tournament()

    def _check_tournament(self) -> None:
        if self.seats != 2 or self.gauntlet or self.sprt:
            raise Failure(f"--format {self.format} goes with none of --seats, --gauntlet, --sprt.")
        if (games := self.tournament.games) % 2:
            raise Failure(
                f"In each pairing both take each seat as often. Give --games {games + 1}."
            )
        check_tournament(self.tournament)

    def check_games(self) -> None:
        """Raise `Failure` if a round robin is too short for everyone to meet."""
        if self.format == "round_robin" and self.evens_out and 0 < (self.games or 0) < self.cycle:
            raise Failure(
                f"In {self.games} games these bots cannot all meet and play equally often. Give "
                f"--games {self.cycle} or a multiple of it, or try --format swiss."
            )

    def prepare_levels(self, progress: Progress) -> None:
        for entrant in self.entrants:
            if not isinstance(entrant, Spec):
                entrant.prepare(self.resolved, progress)

    def process(self, spec: Spec, on_output: Callable[[str], object] = len) -> BotProcess:
        """A bot's process, under the match's limits."""
        return BotProcess(
            spec, on_output, game=self.rules.name, cpu_time=self.cpu_time, sandbox=self.sandbox
        )

    @cached_property
    def luck(self) -> Luck:
        # A shared opening would tell the second game where the first one's ships lay.
        kind = LuckFormat1 if self.run_format == 1 else Luck
        return kind(self.seed, self.seats, shares_openings=self.rules.open_information)

    @cached_property
    def tournament(self) -> Tournament:
        """A Swiss or a knockout, before its first round."""
        games = self.games or _USUAL_PAIRING_GAMES
        return Tournament(self.format, len(self.bots), games, self.rounds)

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
    def evens_out(self) -> bool:
        """Whether a round robin's games are rounded up until everyone plays equally often."""
        return self.run_format > 1 and len(self.bots) > self.seats
