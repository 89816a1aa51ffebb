"""A report's tables and notes as plain cells, for the terminal, the spreadsheet and the page."""

import os

from pencilgames.client.arena.match import Match
from pencilgames.client.arena.report import Report
from pencilgames.client.boards.text import counted
from pencilgames.protocol.text import printable
from pencilgames.protocol.tournaments import planned_rounds, tie_rule

Table = list[list[str]]


def headline(match: Match, report: Report) -> str:
    kind = {"swiss": "a Swiss", "knockout": "a knockout"}.get(report.format)
    return f"{match.rules.title}: {f'{kind} of ' if kind else ''}{counted(report.games, 'game')}"


def ranked(report: Report) -> list[int]:
    """The places of the players in their list, best first."""
    players = report.players
    return sorted(range(len(players)), key=lambda bot: (players[bot].rank, -players[bot].rating))


def short_names(report: Report) -> list[str]:
    """No two alike. In a ranked table, without a folder in which all the files lie."""
    names = [printable(player.name) for player in report.players]
    paths = [name.rstrip(os.sep) for name in names if os.sep in name.rstrip(os.sep)]
    if len(names) > 2 and len(paths) > 1:
        folder = os.path.commonprefix(paths).partition(",")[0].rpartition(os.sep)[0] + os.sep
        names = [name.removeprefix(folder) for name in names]
    return [
        name + (f" #{place + 1}" if names.count(name) > 1 else "")
        for place, name in enumerate(names)
    ]


def standings_table(report: Report) -> Table:
    """With its heads first. A column of forfeits is there only if it holds any."""
    names, swiss, rows = short_names(report), report.format == "swiss", []
    for bot in ranked(report):
        player = report.players[bot]
        played, (low, high) = player.wins + player.draws + player.losses, player.rating_interval
        row = {"rank": str(player.rank), "name": names[bot]}
        if swiss:
            row |= {"points": f"{player.points:g}", "Buchholz": f"{player.tie_breaks[1]:g}"}
        row |= {"wins": str(player.wins), "draws": str(player.draws), "losses": str(player.losses)}
        if report.faults:
            row["forfeits"] = str(player.forfeits)
        figures = {} if swiss else {"score": f"{player.score:.1%}"}
        figures |= {"rating": f"{round(player.rating):+}", "95%": f"±{(high - low) / 2:.0f}"}
        rows.append(row | (figures if played else dict.fromkeys(figures, "-")))
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def ranking_notes(match: Match, report: Report) -> list[str]:
    note = "Ratings are fitted over all games, in Elo above the mean, with 95% intervals."
    if not report.rounds:
        return [note]
    note += f" {tie_rule(match.tournament)}"
    if report.finished and len(report.rounds) < planned_rounds(match.tournament):
        note += f" It ended after {len(report.rounds)} rounds: another would repeat a pairing."
    return [note]


def head_to_head(report: Report) -> dict[tuple[int, int], float]:
    """Each player's score from 0 to 1 against each opponent that it met."""
    scores = {}
    for p in report.pairings:
        games = p.wins + p.draws + p.losses
        scores[p.player, p.opponent] = (p.wins + p.draws / 2) / games
        scores[p.opponent, p.player] = (p.losses + p.draws / 2) / games
    return scores


def swiss_table(report: Report) -> Table:
    """For each player and round, the points and the opponent's line, as in `7.5 v 12`."""
    names, lines = short_names(report), {bot: at for at, bot in enumerate(ranked(report), 1)}
    rows = {bot: [str(line), names[bot]] for bot, line in lines.items()}
    digits = len(str(len(lines)))
    for p in (pairing for pairings in report.rounds for pairing in pairings):
        if p.opponent is None:
            rows[p.player].append("bye")
        else:
            rows[p.player].append(f"{p.points[0]:g} v {lines[p.opponent]:{digits}}")
            rows[p.opponent].append(f"{p.points[1]:g} v {lines[p.player]:{digits}}")
    return [["", "round", *(str(n + 1) for n in range(len(report.rounds)))], *rows.values()]


def knockout_table(report: Report) -> Table:
    """Each pairing that was played, with the one who leads, or the better seed, first."""
    names, rows = short_names(report), [["round", "winner", "points", "against"]]
    for number, pairings in enumerate(report.rounds, 1):
        for p in pairings:
            if p.opponent is not None and any(p.points):
                sides = zip(p.points, (p.player, p.opponent), strict=True)
                (most, winner), (least, loser) = sorted(sides, key=lambda s: (-s[0], s[1]))
                rows.append([str(number), names[winner], f"{most:g} to {least:g}", names[loser]])
    return rows


def list_troubles(report: Report) -> list[tuple[str, str]]:
    """A line and a traceback for each bot that was left out, and for each kind of forfeit."""
    names = short_names(report)
    troubles = [(f"{n.name} was left out: {n.reason}", n.traceback) for n in report.not_loaded]
    for fault in report.faults:
        more = f" and {fault.count - 1} more" if fault.count > 1 else ""
        line = f"{names[fault.player]} forfeited game {fault.game}{more}: {fault.reason}"
        troubles.append((line, fault.traceback))
    return troubles
