"""Round robin by the circle method, with rounds added for late entrants."""

from pencilgames.protocol.tournaments.model import (
    Matchup,
    Round,
    Tournament,
    opening_balance,
    opponents,
)


def most_rounds(entrants: int) -> int:
    """The rounds in which everyone meets everyone once, and so the most that a Swiss can have."""
    return entrants - 1 + entrants % 2 if entrants > 1 else 0


def pair_round_robin(tournament: Tournament) -> Round:
    """A withdrawn entrant stays in the schedule, so that all their opponents gain alike."""
    starters, number = tournament.starters(), len(tournament.rounds)
    scheduled = _circle(starters, number) if number < most_rounds(len(starters)) else []
    pairings = [pairing for pairing in scheduled if pairing.second is not None]
    late = set(range(tournament.entrants)).difference(starters, tournament.withdrawn)
    if not late:
        byes = (p for p in scheduled if p.second is None and p.first not in tournament.withdrawn)
        return (*pairings, *byes)
    idle = set(starters).union(late).difference(*((p.first, p.second) for p in pairings))
    met, balance = opponents(tournament), opening_balance(tournament)
    for entrant in sorted(late, key=lambda each: (len(met[each]), each)):
        if entrant in idle and (unmet := idle - met[entrant] - {entrant}):
            other = min(unmet, key=lambda each: (len(met[each]), each))
            idle -= {entrant, other}
            first, second = sorted((entrant, other), key=balance.__getitem__)
            pairings.append(Matchup(first, second))
    return tuple(pairings)


def _circle(entrants: list[int], number: int) -> list[Matchup]:
    """All but the last turn round a circle. The one left over meets the last, or has the bye."""
    size = most_rounds(len(entrants))
    pairings = []
    for step in range(1, size // 2 + 1):
        one, other = entrants[(number + step) % size], entrants[(number - step) % size]
        pairings.append(Matchup(one, other) if step % 2 else Matchup(other, one))
    spare, last = entrants[number], entrants[-1]
    if len(entrants) % 2:
        return [*pairings, Matchup(spare, None)]
    return [Matchup(last, spare) if number % 2 else Matchup(spare, last), *pairings]
