"""A seeded knockout, in which the best seeds get the byes and meet as late as they can."""

from msgspec import Struct

from pencilgames.protocol.tournaments.model import (
    Matchup,
    Round,
    Tournament,
    entrants_of,
    next_game,
    opening_balance,
    points_in,
)


class BracketPlace(Struct, frozen=True):
    """One pairing of the bracket, its upper line first. A line is None while empty or unknown."""

    entrants: tuple[int | None, int | None]
    points: tuple[float, float] = (0.0, 0.0)
    winner: int | None = None


def knockout_rounds(entrants: int) -> int:
    return max(0, entrants - 1).bit_length()


def winner_of(tournament: Tournament, pairing: Matchup) -> int | None:
    """Who goes through: nobody while games are left, nor if both stayed away from them all."""
    if pairing.second is None:
        return pairing.first
    first, second = points_in(tournament, pairing)
    if next_game(tournament, pairing) or first == second == 0:
        return None
    if first == second:
        return min(pairing.first, pairing.second)
    return pairing.first if first > second else pairing.second


def left_in(tournament: Tournament, pairings: Round) -> set[int]:
    """Those in a round who have gone through, or still can."""
    left: set[int | None] = set()
    for pairing in pairings:
        if next_game(tournament, pairing):
            left |= {pairing.first, pairing.second}
        else:
            left.add(winner_of(tournament, pairing))
    return {entrant for entrant in left if entrant is not None}


def lacks_a_winner(tournament: Tournament, latest: Round) -> bool:
    """Whether this is a knockout in whose latest round more than one are left, or nobody is."""
    return tournament.format == "knockout" and len(left_in(tournament, latest)) != 1


def bracket(tournament: Tournament) -> list[list[BracketPlace]]:
    """A knockout's rounds, played or not. Places 2i and 2i + 1 lead to place i of the next."""
    starters, seeds = tournament.starters(), [0]
    for _ in range(knockout_rounds(len(starters))):
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
    lines = [starters[seed] if seed < len(starters) else None for seed in seeds]
    first_line = {entrant: line for line, entrant in enumerate(lines)}
    rounds = []
    for number in range(knockout_rounds(len(starters))):
        paired = {}
        if number < len(tournament.rounds):  # as it was played, whatever was corrected since
            paired = {first_line[p.first] >> number + 1: p for p in tournament.rounds[number]}
            by_line = {first_line[e] >> number: e for e in entrants_of(tournament.rounds[number])}
            lines = [by_line.get(line) for line in range(len(lines))]
        else:
            lines = [None if each in tournament.withdrawn else each for each in lines]
        places = []
        for at, (upper, lower) in enumerate(zip(lines[::2], lines[1::2], strict=True)):
            points, winner = (0.0, 0.0), None
            if pairing := paired.get(at):
                first, second = points_in(tournament, pairing)
                points = (first, second) if pairing.first == upper else (second, first)
                winner = winner_of(tournament, pairing)
            places.append(BracketPlace((upper, lower), points, winner))
        rounds.append(places)
        lines = [place.winner for place in places]
    return rounds


def pair_knockout(tournament: Tournament) -> Round:
    to_come = bracket(tournament)[len(tournament.rounds) :]
    balance, pairings = opening_balance(tournament), []
    for place in to_come[0] if to_come else ():
        # Other things being equal the worse seed opens, since the better one wins a deadlock.
        present = [entrant for entrant in place.entrants if entrant is not None]
        present.sort(key=lambda entrant: (balance[entrant], -entrant))
        if present:
            pairings.append(Matchup(present[0], present[1] if present[1:] else None))
    return tuple(pairings)
