"""Swiss pairing, as a matching of least cost over the entrants who have not met.

A repeated pairing, or a bye for someone who has had more than another, is no edge at all. Of the
rest, a gap in points costs most, then two entrants who are both due to open or both not, and last
a departure from pairing the top half of a score with its bottom half.
"""

from collections.abc import Iterator
from itertools import groupby, islice

from pencilgames.protocol.tournaments.model import (
    PLAYED,
    Matchup,
    Round,
    Tournament,
    opening_balance,
    opponents,
    points_in,
)

#: Each entrant is first offered so many on either side in the ranking; then more, if that fails.
_NEAREST = 5
_BYE = -1
#: Costs: of half a point's gap, squared; of one opening too many, squared; of a needless bye.
_GAP, _OPENING, _UNEARNED = 10_000, 500, 10**12


def pair_swiss(tournament: Tournament) -> Round:
    """The next round, best board first; or an empty one if no round can be paired."""
    import networkx

    field = _SwissField(tournament)
    count, reach = len(field.ranking), _NEAREST
    while True:
        costs = list(field.edges(reach))
        most = max((cost for *_, cost in costs), default=0)
        graph: networkx.Graph[int] = networkx.Graph()
        graph.add_weighted_edges_from((one, other, most + 1 - cost) for one, other, cost in costs)
        matching = networkx.max_weight_matching(graph, maxcardinality=True)
        if 2 * len(matching) >= count:
            boards = sorted(map(sorted, matching), key=lambda pair: (pair[0] == _BYE, pair))
            return tuple(field.pairing(at, to, board) for board, (at, to) in enumerate(boards))
        if reach >= count:
            return ()
        reach *= 2


class _SwissField:
    """The entrants still in. The graph's nodes are their places in `ranking`."""

    def __init__(self, tournament: Tournament) -> None:
        self._met, self._balance = opponents(tournament), opening_balance(tournament)
        self._halves, self._byes = [0] * tournament.entrants, [0] * tournament.entrants
        self._opened_last = [0] * tournament.entrants
        #: Rounds without a game: byes, forfeits either way, and those before or between entries.
        self._unplayed = [len(tournament.rounds)] * tournament.entrants
        for pairing in tournament.pairings():
            self._byes[pairing.first] += pairing.second is None
            played = not PLAYED.isdisjoint(pairing.results)
            sides = (pairing.first, pairing.second), points_in(tournament, pairing), (1, -1)
            for entrant, points, opened in zip(*sides, strict=True):
                if entrant is not None:
                    self._halves[entrant] += round(2 * points)
                    self._unplayed[entrant] -= played
                    self._opened_last[entrant] = opened * (pairing.second is not None)
        self.ranking: list[int] = []
        by_points = sorted(tournament.active(), key=lambda entrant: -self._halves[entrant])
        for _, level in groupby(by_points, self._halves.__getitem__):
            group = list(level)
            # Each of the top half is put next to its opponent in the bottom half.
            half = max(1, len(group) // 2)
            order = sorted(range(len(group)), key=lambda at: (at >= 2 * half, at % half))
            self.ranking += [group[at] for at in order]

    def edges(self, reach: int) -> Iterator[tuple[int, int, int]]:
        ranking, halves = self.ranking, self._halves
        pairs: set[tuple[int, int]] = set()
        for at, entrant in enumerate(ranking):
            for side in (range(at + 1, len(ranking)), range(at - 1, -1, -1)):
                unmet = (to for to in side if ranking[to] not in self._met[entrant])
                pairs.update((min(at, to), max(at, to)) for to in islice(unmet, reach))
        for at, to in sorted(pairs):
            gap = halves[ranking[at]] - halves[ranking[to]]
            one, other = self._due(ranking[at]), self._due(ranking[to])
            clash = min(abs(one), abs(other)) if one * other > 0 else 0
            yield at, to, _GAP * gap**2 + _OPENING * clash**2 + (to - at - 1)
        if len(ranking) % 2:
            fewest = min(self._byes[entrant] for entrant in ranking)
            may = [at for at, entrant in enumerate(ranking) if self._byes[entrant] == fewest]
            may.sort(
                key=lambda at: (self._unplayed[ranking[at]], halves[ranking[at]], -ranking[at])
            )
            for preference, at in enumerate(may[:reach]):
                above = halves[ranking[at]] - halves[ranking[-1]]
                unearned = _UNEARNED * self._unplayed[ranking[at]]
                yield _BYE, at, unearned + _GAP * (above + 1) ** 2 + 10 * preference

    def _due(self, entrant: int) -> int:
        """Below 0 if the entrant ought to open, and above 0 if they ought not."""
        return 3 * self._balance[entrant] + self._opened_last[entrant]

    def pairing(self, at: int, to: int, board: int) -> Matchup:
        if at == _BYE:
            return Matchup(self.ranking[to], None)
        one, other = self.ranking[at], self.ranking[to]
        swap = (self._due(one), board % 2) > (self._due(other), 0)
        return Matchup(other, one) if swap else Matchup(one, other)
