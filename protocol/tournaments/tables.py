"""The standings and the crosstable, worked out from the results alone."""

from collections import defaultdict

from msgspec import Struct
from msgspec.structs import replace

from pencilgames.protocol.tournaments.knockout import left_in
from pencilgames.protocol.tournaments.model import POINTS, Tournament, entrants_of, points_in


class Meeting(Struct, frozen=True):
    """A pairing as one of its entrants sees it. `opponent` is None for a bye."""

    round: int
    opponent: int | None
    opened: bool
    points: float
    #: The entrant's points in each game so far.
    games: tuple[float, ...]


class EntrantScore(Struct, frozen=True):
    """An entrant's line in the table. `rank` counts from 1, and those level in all share one."""

    entrant: int
    rank: int
    points: float
    wins: int
    ties: int
    losses: int
    byes: int
    #: Points scored against the others on the same points, if all of them have met; or else 0.
    direct: float
    #: The sum of the opponents' points.
    buchholz: float
    #: The sum of the opponents' points, each times what was scored against them.
    sonneborn_berger: float
    withdrawn: bool


def crosstable(tournament: Tournament) -> list[list[Meeting]]:
    """Each entrant's meetings in the order played, with rounds counted from 0."""
    table: list[list[Meeting]] = [[] for _ in range(tournament.entrants)]
    # A round robin's byes are fair only if everyone has one, which a late entrant upsets.
    unfair_byes = tournament.format == "round_robin" and not set(tournament.starters()).issuperset(
        entrants_of(tuple(tournament.pairings()))
    )
    for number, pairings in enumerate(tournament.rounds):
        for pairing in pairings:
            first, second, points = pairing.first, pairing.second, points_in(tournament, pairing)
            if second is None:
                table[first].append(Meeting(number, None, False, points[0] * (not unfair_byes), ()))
                continue
            for side, entrant, opponent in ((0, first, second), (1, second, first)):
                games = tuple([POINTS[result][side] for result in pairing.results])
                table[entrant].append(Meeting(number, opponent, not side, points[side], games))
    return table


def standings(tournament: Tournament) -> list[EntrantScore]:
    """Everyone, best first. A knockout ranks by how far each got, and only then by points."""
    table = crosstable(tournament)
    points = [sum((meeting.points for meeting in meetings), 0.0) for meetings in table]
    level: dict[float, set[int]] = defaultdict(set)
    for entrant, score in enumerate(points):
        level[score].add(entrant)
    met = [{meeting.opponent for meeting in meetings if meeting.games} for meetings in table]
    all_met = {score: all(tied - {e} <= met[e] for e in tied) for score, tied in level.items()}

    lines = []
    for entrant, meetings in enumerate(table):
        score, games = points[entrant], [game for meeting in meetings for game in meeting.games]
        against = [
            (m.points, points[m.opponent]) for m in meetings if m.opponent is not None and m.games
        ]
        lines.append(
            EntrantScore(
                entrant,
                0,
                score,
                wins=games.count(1),
                ties=games.count(0.5),
                losses=games.count(0),
                byes=sum(meeting.opponent is None for meeting in meetings),
                direct=sum(
                    (won for won, theirs in against if theirs == score and all_met[score]), 0.0
                ),
                buchholz=sum((theirs for _, theirs in against), 0.0),
                sonneborn_berger=sum((won * theirs for won, theirs in against), 0.0),
                withdrawn=entrant in tournament.withdrawn,
            )
        )
    reached = [0] * tournament.entrants
    if tournament.format == "knockout":
        reached = [len(meetings) for meetings in table]
        for entrant in left_in(tournament, tournament.latest_round()):
            reached[entrant] += 1

    def merit(line: EntrantScore) -> tuple[float, ...]:
        return reached[line.entrant], line.points, line.direct, line.buchholz, line.sonneborn_berger

    ranks: dict[tuple[float, ...], int] = {}
    return [
        replace(line, rank=ranks.setdefault(merit(line), place))
        for place, line in enumerate(sorted(lines, key=merit, reverse=True), 1)
    ]
