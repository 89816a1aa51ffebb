"""A tournament as a value that can be stored and sent, and the course of one pairing."""

from collections.abc import Iterator
from typing import Literal, get_args

from msgspec import Struct

from pencilgames.protocol.messages import PairingResult as PairingResult

Format = Literal["round_robin", "knockout", "swiss"]
FORMATS: tuple[Format, ...] = get_args(Format)

MOST_ENTRANTS = 256
MOST_GAMES = 1000
MOST_PLAY_OFFS = 10

POINTS: dict[PairingResult, tuple[float, float]] = {
    "first": (1, 0),
    "second": (0, 1),
    "tie": (0.5, 0.5),
    "first_by_forfeit": (1, 0),
    "second_by_forfeit": (0, 1),
    "both_absent": (0, 0),
}
#: The results of games that were played, as against forfeited.
PLAYED: frozenset[PairingResult] = frozenset({"first", "second", "tie"})


class Matchup(Struct, frozen=True, array_like=True):
    """Two entrants and their games so far. `first` opens the first. A bye has no `second`."""

    first: int
    second: int | None
    results: tuple[PairingResult, ...] = ()


Round = tuple[Matchup, ...]


class Tournament(Struct, frozen=True, omit_defaults=True):
    """An entrant is a number from 0, in the order of seeding."""

    format: Format
    entrants: int
    #: The games in each pairing. The opener alternates.
    games: int = 1
    #: By default, enough rounds to leave at most one entrant who has won them all.
    swiss_rounds: int | None = None
    #: How often a tied pairing of a knockout is played off, each time over two games.
    play_offs: int = 1
    withdrawn: tuple[int, ...] = ()
    rounds: tuple[Round, ...] = ()

    def active(self) -> list[int]:
        return sorted(set(range(self.entrants)).difference(self.withdrawn))

    def starters(self) -> list[int]:
        """The entrants of the first round, by seed."""
        return entrants_of(self.rounds[0]) if self.rounds else self.active()

    def latest_round(self) -> Round:
        return self.rounds[-1] if self.rounds else ()

    def pairings(self) -> Iterator[Matchup]:
        return (pairing for pairings in self.rounds for pairing in pairings)


def entrants_of(pairings: Round) -> list[int]:
    return sorted(each for p in pairings for each in (p.first, p.second) if each is not None)


def points_in(tournament: Tournament, pairing: Matchup) -> tuple[float, float]:
    """What `first` and `second` have scored. A bye counts as winning each game."""
    if pairing.second is None:
        return float(tournament.games), 0.0
    first = second = 0.0
    for result in pairing.results:
        first, second = first + POINTS[result][0], second + POINTS[result][1]
    return first, second


def next_game(tournament: Tournament, pairing: Matchup) -> tuple[int, int] | None:
    """The opener of the pairing's next game and the other entrant, or None if it is settled."""
    played, games = len(pairing.results), tournament.games
    if pairing.second is None:
        return None
    if tournament.format == "knockout":
        first, second = points_in(tournament, pairing)
        left = games - played if played <= games else (played - games) % 2
        level = first == second > 0 and played < games + 2 * tournament.play_offs
        if abs(first - second) > left or not (left or level):
            return None
    elif played >= games:
        return None
    return (pairing.second, pairing.first) if played % 2 else (pairing.first, pairing.second)


def round_over(tournament: Tournament) -> bool:
    """Whether no game is left to play in the latest round. It is true before the first, too."""
    return not any(next_game(tournament, pairing) for pairing in tournament.latest_round())


def opening_balance(tournament: Tournament) -> list[int]:
    """For each entrant, how many more pairings they were `first` in than `second`."""
    balance = [0] * tournament.entrants
    for pairing in tournament.pairings():
        if pairing.second is not None:
            balance[pairing.first] += 1
            balance[pairing.second] -= 1
    return balance


def opponents(tournament: Tournament) -> list[set[int]]:
    """Those whom each entrant has been paired with, whether or not anyone came."""
    met: list[set[int]] = [set() for _ in range(tournament.entrants)]
    for pairing in tournament.pairings():
        if pairing.second is not None:
            met[pairing.first].add(pairing.second)
            met[pairing.second].add(pairing.first)
    return met
