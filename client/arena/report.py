"""Adding up a match's games. A `Report` is what `--json` prints."""

from collections import defaultdict
from itertools import permutations
from typing import Any, Literal

from msgspec import Struct

from pencilgames.client.arena.game_runner import GameResult
from pencilgames.client.arena.match import Match, NotLoaded
from pencilgames.client.arena.ratings import fit_ratings
from pencilgames.client.arena.schedule import Schedule
from pencilgames.client.arena.stats import BOUND, Samples, elo_of
from pencilgames.protocol import tournaments


class ScoreSummary(Struct, kw_only=True):
    """`score` is from 0 to 1. `elo` is against those it met; an infinite one is null in JSON."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    score: float = 0.5
    score_interval: tuple[float, float] = (0, 1)
    elo: float = 0
    elo_interval: tuple[float, float] = (0, 0)


class BotSummary(ScoreSummary):
    """`forfeits` are among the losses, and `records` holds the losses that were saved."""

    name: str
    forfeits: int = 0
    moves: int = 0
    mean_move_seconds: float = 0
    max_move_seconds: float = 0
    records: list[str] = []
    #: From 1. Bots that are level share one.
    rank: int = 0
    points: float = 0
    #: Fitted over all games, in Elo above the mean.
    rating: float = 0
    rating_interval: tuple[float, float] = (0, 0)
    #: In a Swiss, the direct result, Buchholz and Sonneborn-Berger.
    tie_breaks: tuple[float, ...] = ()


class RoundPairing(Struct):
    """Two players in one round of a Swiss or a knockout, and what each scored. Or a bye."""

    player: int
    opponent: int | None
    points: tuple[float, float]


class Pairing(ScoreSummary):
    """How `player` did against `opponent`, each given by its place in `players`."""

    player: int
    opponent: int


class Forfeits(Struct):
    """A player's forfeits of one kind, with the first of them in full."""

    player: int
    kind: str
    count: int
    game: int
    reason: str
    traceback: str
    record: str | None = None


class SprtState(Struct):
    elo0: float
    elo1: float
    llr: float
    bounds: tuple[float, float]
    verdict: Literal["H0", "H1"] | None


class Report(Struct, kw_only=True):
    game: str
    options: dict[str, Any]
    seed: int | None
    games: int
    distinct_games: int
    #: False if the run was interrupted.
    finished: bool = False
    players: list[BotSummary]
    pairings: list[Pairing]
    faults: list[Forfeits]
    sprt: SprtState | None
    folder: str | None = None
    records: list[str] = []
    format: str = "round_robin"
    rounds: list[list[RoundPairing]] = []
    not_loaded: tuple[NotLoaded, ...] = ()


class ReportBuilder:
    """Takes the games in order."""

    def __init__(self, match: Match, schedule: Schedule) -> None:
        self.games, self.schedule = 0, schedule
        self.players = [BotSummary(name=name) for name in match.names]
        self.verdict: Literal["H0", "H1"] | None = None
        self._match = match
        self._pairings: dict[tuple[int, int], Pairing] = {}
        self._faults: dict[tuple[int, str], Forfeits] = {}
        self._moves_hashes: set[int] = set()
        self._seconds = [0.0] * len(self.players)
        #: By player and opponent; an opponent of None stands for all of them.
        self._samples: dict[tuple[int, int | None], Samples] = defaultdict(Samples)
        self._meeting: dict[tuple[int, int | None], float] = defaultdict(float)

    def add(self, result: GameResult) -> None:
        self.games += 1
        self._moves_hashes.add(result.moves_hash)
        for seat, bot in enumerate(result.bots):
            player, lost = self.players[bot], result.lost(seat)
            _count(player, 0 if lost else 1 if result.outcome.winners else 0.5)
            player.moves += result.moves[seat]
            player.max_move_seconds = max(player.max_move_seconds, result.slowest[seat])
            self._seconds[bot] += result.seconds[seat]
        for fault in result.faults:
            bot = result.bots[fault.seat]
            self.players[bot].forfeits += 1
            first = Forfeits(bot, fault.kind, 0, self.games, fault.reason, fault.traceback)
            self._faults.setdefault((bot, fault.kind), first).count += 1
        self._compare(result)

    def _compare(self, result: GameResult) -> None:
        """With more than two seats a game counts as a game between each two of them."""
        seats, outcome = len(result.bots), result.outcome
        points = outcome.scores or (0,) * seats
        ranks = [(not result.forfeited(s), not result.lost(s), points[s]) for s in range(seats)]
        for (mine, bot), (theirs, other) in permutations(zip(ranks, result.bots, strict=True), 2):
            level = mine == theirs or (mine[1] and theirs[1])
            score = 0.5 if level else float(mine > theirs)
            if (bot, other) not in self._pairings:
                self._pairings[bot, other] = Pairing(bot, other)
            _count(self._pairings[bot, other], score)
            self._meeting[bot, other] += score / seats
            self._meeting[bot, None] += score / seats / (seats - 1)
        if self.games % seats == 0:
            for key, score in self._meeting.items():
                self._samples[key].add(score)
            self._meeting.clear()
            if self._match.sprt:
                self.verdict = self._match.sprt.verdict(self._samples[0, None])

    def sprt(self) -> SprtState | None:
        if not (test := self._match.sprt):
            return None
        ratio = self._samples[0, None].log_likelihood_ratio(test.elo0, test.elo1)
        return SprtState(test.elo0, test.elo1, ratio, (-BOUND, BOUND), self.verdict)

    def _rank(self) -> None:
        """By rating; or in a Swiss or a knockout, by its own standings."""
        met = {(a, b): self._samples[a, b] for a, b in self._pairings if a < b}
        fitted = fit_ratings(len(self.players), self._match.seats, met)
        # Where all have met as often, the fit orders them by points but for the part of its prior.
        even = not self._match.gauntlet and self.games % self._match.cycle == 0
        merits = [
            round(player.score, 9) if even else fit.rating
            for player, fit in zip(self.players, fitted, strict=True)
        ]
        for player, fit, merit in zip(self.players, fitted, merits, strict=True):
            player.rating, player.rating_interval = fit
            player.points = player.wins + player.draws / 2
            player.rank = 1 + sum(other > merit for other in merits)
        tournament = self.schedule.tournament
        for line in tournaments.standings(tournament) if tournament else ():
            player = self.players[line.entrant]
            player.rank, player.points = line.rank, line.points
            if self._match.format == "swiss":
                player.tie_breaks = line.direct, line.buchholz, line.sonneborn_berger

    def _rounds(self) -> list[list[RoundPairing]]:
        if not (tournament := self.schedule.tournament):
            return []
        return [
            [RoundPairing(p.first, p.second, tournaments.points_in(tournament, p)) for p in each]
            for each in tournament.rounds
        ]

    def report(self) -> Report:
        match = self._match
        for bot, player in enumerate(self.players):
            player.mean_move_seconds = self._seconds[bot] / max(1, player.moves)
            _rate(player, self._samples[bot, None])
        for key, pairing in self._pairings.items():
            _rate(pairing, self._samples[key])
        self._rank()
        return Report(
            game=match.rules.name,
            options=match.resolved,
            seed=match.seed,
            games=self.games,
            distinct_games=len(self._moves_hashes),
            players=self.players,
            pairings=[self._pairings[a, b] for a, b in sorted(self._pairings) if a < b],
            faults=list(self._faults.values()),
            sprt=self.sprt(),
            format=match.format,
            rounds=self._rounds(),
            not_loaded=match.not_loaded,
        )


def _count(summary: ScoreSummary, score: float) -> None:
    summary.wins += score == 1
    summary.draws += score == 0.5
    summary.losses += score == 0


def _rate(summary: ScoreSummary, samples: Samples) -> None:
    low, high = summary.score_interval = samples.interval()
    summary.score, summary.elo = samples.mean, elo_of(samples.mean)
    summary.elo_interval = elo_of(low), elo_of(high)
