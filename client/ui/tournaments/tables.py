"""The standings, the boards and the crosstable, as tables."""

from collections.abc import Sequence

from pencilgames.client.state.tournaments import Boards, Rounds, as_tournament, still_in
from pencilgames.client.ui.text_table import TextTable
from pencilgames.client.ui.tournaments.bracket import bracket
from pencilgames.client.ui.tournaments.wording import EntrantNames, figure, in_points, score_of
from pencilgames.protocol import messages as wire
from pencilgames.protocol import tournaments as pure

#: With more entrants than this, a round robin's crosstable is by round, as a Swiss's is.
_MOST_IN_A_GRID = 20
#: A crosstable by round shows so many of the latest.
_MOST_ROUNDS = 32
#: A listener hears each line that changes, so a list that changes often names only so many.
_MOST_SPOKEN = 5

TIE_BREAKS = "Ties go by direct result, Buchholz (Buch.), then Sonneborn-Berger (S-B)."


def _shown(line: wire.EntrantLine) -> str:
    return line.name + " (withdrawn)" * line.withdrawn


def _own_row(info: wire.TournamentInfo, lines: Sequence[wire.EntrantLine]) -> list[int]:
    return [at for at, line in enumerate(lines) if line.entrant == info.you]


def leaders(info: wire.TournamentInfo, most: int = pure.MOST_ENTRANTS) -> TextTable:
    """The best by rank, name and points; or who has entered, or is still in a knockout."""
    lines = info.standings[:most]
    if not info.round:
        return _names(info, "Entrants", lines, [f"Entered: {line.name}." for line in lines])
    if info.format == "knockout" and info.status != "over":
        left = sorted(still_in(info), key=lambda line: line.entrant)
        who = ", ".join(line.name for line in left) if 0 < len(left) <= _MOST_SPOKEN else len(left)
        return _names(info, "Still in", left[:most], [f"Still in: {who}."])
    rows = [(str(line.rank), _shown(line), figure(line.points)) for line in lines]
    best = (f"{_shown(line)} with {figure(line.points)}" for line in lines[:_MOST_SPOKEN])
    spoken = [f"Leading: {', '.join(best)}."]
    return TextTable(("#", "Name", "Points"), rows, spoken, [1], 2, _own_row(info, lines))


def _names(
    info: wire.TournamentInfo, heading: str, lines: Sequence[wire.EntrantLine], spoken: list[str]
) -> TextTable:
    rows = [[line.name] for line in lines]
    return TextTable([heading], rows, spoken, [0], 0, _own_row(info, lines))


def standings(info: wire.TournamentInfo) -> TextTable:
    rows, spoken = [], []
    for line in info.standings:
        figures = line.points, line.wins, line.ties, line.losses, line.byes
        breaks = list(map(figure, (line.direct, line.buchholz, line.sonneborn_berger)))
        rows.append((str(line.rank), _shown(line), *map(figure, figures), *breaks))
        spoken.append(
            f"{line.rank}. {_shown(line)}, {in_points(line.points)}: won {line.wins}, tied "
            f"{line.ties}, lost {line.losses}, byes {line.byes}. Direct {breaks[0]}, "
            f"Buchholz {breaks[1]}, Sonneborn-Berger {breaks[2]}."
        )
    headings = "#", "Name", "Points", "Won", "Tied", "Lost", "Byes", "Direct", "Buch.", "S-B"
    return TextTable(headings, rows, spoken, [1], 2, _own_row(info, info.standings))


def boards(info: wire.TournamentInfo, shown: Boards) -> TextTable:
    names = EntrantNames(info)
    rows = [(str(n), names.of_board(b), score_of(info, b)) for n, b in enumerate(shown, 1)]
    spoken = [f"Board {number}: {who}, {score}." for number, who, score in rows]
    return TextTable(("Board", "Players", "Result"), rows, spoken, [1, 2], 2)


def results(info: wire.TournamentInfo, rounds: Rounds) -> tuple[str, str, TextTable]:
    """The bracket of a knockout or else the crosstable: its title, its key and the table."""
    if info.format == "knockout":
        return "Bracket", f"Seeds follow the names. {info.tie_rule}", bracket(info, rounds)
    table, names = pure.crosstable(as_tournament(info, rounds)), EntrantNames(info)
    places = {line.entrant: place for place, line in enumerate(info.standings, 1)}
    numbers = range(len(rounds))[-_MOST_ROUNDS:]
    as_grid = info.format == "round_robin" and len(places) <= _MOST_IN_A_GRID
    #: A grid's column for each opponent, and under None one for byes if there are any.
    columns: dict[int | None, str] = {entrant: str(place) for entrant, place in places.items()}
    if any(line.byes for line in info.standings):
        columns[None] = "Bye"
    rows, spoken = [], []
    for place, line in enumerate(info.standings, 1):
        met = {m.round: m for m in table[line.entrant] if m.round in numbers}
        counted = [m for m in table[line.entrant] if m.games or m.opponent is None]
        if as_grid:
            scored = {m.opponent: figure(m.points) for m in counted}
            cells = ["×" if each == line.entrant else scored.get(each, "·") for each in columns]
        else:
            cells = [_meeting(met[n], places) if n in met else "" for n in numbers]
        rows.append((str(place), _shown(line), figure(line.points), *cells))
        games = (
            "a bye" if m.opponent is None else f"{figure(m.points)} against {names[m.opponent]}"
            for m in counted
            if m.round in numbers
        )
        spoken.append(f"{line.name}, {in_points(line.points)}: {', '.join(games) or 'no game'}.")
    if as_grid:
        key = "Each row has the points scored against the entrant with that column's number."
        headings = ["#", "Name", "Points", *columns.values()]
    else:
        key = "1 v 4 is one point against number 4."
        headings = ["#", "Name", "Points", *(f"Round {n + 1}" for n in numbers)]
    own = _own_row(info, info.standings)
    return "Crosstable", key, TextTable(headings, rows, spoken, [1], 3, own)


def _meeting(meeting: pure.Meeting, places: dict[int, int]) -> str:
    if meeting.opponent is None:
        return "bye"
    width = len(str(len(places)))
    points = figure(meeting.points) if meeting.games else "·"
    return f"{points} v {places.get(meeting.opponent, '?'):>{width}}"
