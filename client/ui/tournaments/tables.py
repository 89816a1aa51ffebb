"""The standings, the boards, the crosstable and the bracket, as tables."""

from collections.abc import Sequence

from pencilgames.client.net.view_checks import Impossible
from pencilgames.client.state.tournaments import Rounds
from pencilgames.client.ui.text_table import TextTable
from pencilgames.client.ui.tournaments.wording import EntrantNames, figure, in_points, score_of
from pencilgames.protocol import messages as wire
from pencilgames.protocol import tournaments as pure

#: With more entrants than this, a round robin's crosstable is by round, as a Swiss's is.
_MOST_IN_A_GRID = 20
#: A crosstable by round shows so many of the latest.
_MOST_ROUNDS = 32
_LATE_ROUNDS = {1: "Final", 2: "Semi-finals", 3: "Quarter-finals"}

TIE_BREAKS = "Ties go by direct result, Buchholz (Buch.), then Sonneborn-Berger (S-B)."


def _shown(line: wire.EntrantLine) -> str:
    return line.name + " (withdrawn)" * line.withdrawn


def _own_row(info: wire.TournamentInfo) -> list[int]:
    return [at for at, line in enumerate(info.standings) if line.entrant == info.you]


def leaders(info: wire.TournamentInfo, most: int = pure.MOST_ENTRANTS) -> TextTable:
    """The best by rank, name and points; or before the start, who has entered."""
    lines = info.standings[:most]
    if not info.round:
        names = [line.name for line in lines]
        spoken = [f"Entered: {name}." for name in names]
        return TextTable(["Entrants"], [[name] for name in names], spoken, [0], 0, _own_row(info))
    rows = [(str(line.rank), _shown(line), figure(line.points)) for line in lines]
    # A listener hears each line that changes, so they get only the first few.
    best = (f"{_shown(line)} {figure(line.points)}" for line in lines[:5])
    spoken = [f"Leading: {', '.join(best)}."]
    return TextTable(("#", "Name", "Points"), rows, spoken, [1], 2, _own_row(info))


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
    return TextTable(headings, rows, spoken, [1], 2, _own_row(info))


def boards(info: wire.TournamentInfo, shown: Sequence[wire.TournamentBoard]) -> TextTable:
    names = EntrantNames(info)
    rows = [(str(n), names.of_board(b), score_of(b)) for n, b in enumerate(shown, 1)]
    spoken = [f"Board {number}: {who}, {score}." for number, who, score in rows]
    return TextTable(("Board", "Players", "Result"), rows, spoken, [1, 2], 2)


def _state(info: wire.TournamentInfo, rounds: Rounds) -> pure.Tournament:
    paired = tuple(tuple(pure.Matchup(b.first, b.second, b.results) for b in r) for r in rounds)
    entrants = {each for pairings in rounds for b in pairings for each in (b.first, b.second or 0)}
    format: pure.Format = next((each for each in pure.FORMATS if each == info.format), "swiss")
    withdrawn = tuple(line.entrant for line in info.standings if line.withdrawn)
    count = max(len(info.standings), max(entrants, default=-1) + 1)
    return pure.Tournament(format, count, info.games, None, info.play_offs, withdrawn, paired)


def results(info: wire.TournamentInfo, rounds: Rounds) -> tuple[str, str, TextTable]:
    """The bracket of a knockout or else the crosstable: its title, its key and the table."""
    if info.format == "knockout":
        return "Bracket", info.tie_rule, _bracket(info, rounds)
    table, names = pure.crosstable(_state(info, rounds)), EntrantNames(info)
    places = {line.entrant: place for place, line in enumerate(info.standings, 1)}
    as_grid = info.format == "round_robin" and len(places) <= _MOST_IN_A_GRID
    numbers = range(len(rounds))[-_MOST_ROUNDS:]
    rows, spoken = [], []
    for place, line in enumerate(info.standings, 1):
        met = {m.round: m for m in table[line.entrant] if m.round in numbers}
        if as_grid:
            scored = {m.opponent: figure(m.points) for m in table[line.entrant] if m.games}
            cells = ["×" if each == line.entrant else scored.get(each, "·") for each in places]
        else:
            cells = [_meeting(met[n], places) if n in met else "" for n in numbers]
        rows.append((str(place), _shown(line), figure(line.points), *cells))
        games = (
            "a bye" if m.opponent is None else f"{figure(m.points)} against {names[m.opponent]}"
            for m in met.values()
            if m.games or m.opponent is None
        )
        spoken.append(f"{line.name}, {in_points(line.points)}: {', '.join(games) or 'no game'}.")
    columns = map(str, places.values()) if as_grid else (f"Round {n + 1}" for n in numbers)
    key = "Each row has the points scored against the entrant with that column's number."
    key = key if as_grid else "1 v 4 is one point against number 4."
    headings = "#", "Name", "Points", *columns
    return "Crosstable", key, TextTable(headings, rows, spoken, [1], 3, _own_row(info))


def _meeting(meeting: pure.Meeting, places: dict[int, int]) -> str:
    if meeting.opponent is None:
        return "bye"
    width = len(str(len(places)))
    points = figure(meeting.points) if meeting.games else "·"
    return f"{points} v {places.get(meeting.opponent, '?'):>{width}}"


def _bracket(info: wire.TournamentInfo, rounds: Rounds) -> TextTable:
    """A large one begins at the round before the latest, and so shrinks as it goes on."""
    try:
        every = pure.bracket(_state(info, rounds))
    except LookupError:
        raise Impossible("a knockout that does not fit its bracket") from None
    first = max(0, min(len(rounds) - 1, len(every) - 4))
    names, shown = EntrantNames(info), every[first:]
    headings = [_LATE_ROUNDS.get(len(every) - n, f"Round {n + 1}") for n in range(len(every))]
    rows = [[""] * len(shown) for _ in range(3 * len(shown[0]) - 1 if shown else 0)]
    spoken = []
    for column, places in enumerate(shown):
        block, is_paired = 3 << column, first + column < len(rounds)
        for at, place in enumerate(places):
            upper, lower = _bracket_lines(place, names, is_paired)
            top = at * block + (block - 2) // 2
            rows[top][column], rows[top + 1][column] = f"┌ {upper}", f"└ {lower}"
            if place.entrants != (None, None):
                both = f"{upper}; {lower}".replace(" →", ", goes through").replace("  ", " ")
                spoken.append(f"{headings[first + column]}: {both}.")
    return TextTable(headings[first:], rows, spoken, range(len(shown)))


def _bracket_lines(place: pure.BracketPlace, names: EntrantNames, paired: bool) -> Sequence[str]:
    scored = None not in place.entrants and any(place.points)
    return [
        ("bye" if paired else "?")
        if entrant is None
        else names[entrant]
        + f"  {figure(points)}" * scored
        + " →" * (entrant == place.winner and scored)
        for entrant, points in zip(place.entrants, place.points, strict=True)
    ]
