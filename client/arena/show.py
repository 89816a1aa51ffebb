"""A run's report as text."""

import math
import textwrap
from collections.abc import Sequence

from wcwidth import wcswidth

from pencilgames.client.arena.match import Match
from pencilgames.client.arena.report import Report, SprtState
from pencilgames.client.arena.standings import (
    Table,
    head_to_head,
    headline,
    knockout_table,
    list_troubles,
    ranked,
    ranking_notes,
    short_names,
    standings_table,
    swiss_table,
)
from pencilgames.client.runner.command_line import join_command
from pencilgames.client.runner.output import printable_lines
from pencilgames.client.runner.spec import Spec

#: With more bots, only the slowest are listed. With more faults, none has its traceback.
_MOST_TIMES, _MOST_TRACEBACKS = 6, 3


def report_text(match: Match, report: Report, width: int = 80) -> str:
    """The tables fit `width` columns as far as they can."""
    names = short_names(report)
    parts = [f"{headline(match, report)}, seed {report.seed}"]
    if len(names) == 2 and not report.rounds:
        parts.append(_table(_match_table(report), width))
    else:
        parts.append(_table(standings_table(report), width, name_column=1))
        parts += [textwrap.fill(text, min(80, width)) for text in ranking_notes(match, report)]
        parts.append(_rounds(report, width) if report.rounds else _crosstable(report, width))
    parts.append(_table(_times_table(match, report), width))
    troubles = list_troubles(report)
    if len(troubles) > _MOST_TRACEBACKS:
        parts.append("\n".join(line for line, _ in troubles))
    else:
        parts += [f"{line}\n{textwrap.indent(more, '    ')}".rstrip() for line, more in troubles]
    parts += [textwrap.fill(text, 80) for text in _conclusions(match, report, names)]
    if report.records:
        kind = "Games" if match.keep_all else "Lost games"
        saved = f"{kind}: {len(report.records)} saved in {report.folder}"
        parts.append(f"{saved}\n{_how_to_debug(match, report)}")
    return printable_lines("\n\n".join(parts))


def _match_table(report: Report) -> Table:
    """For two bots, in the order given."""
    rows = [["", "wins", "draws", "losses", "forfeits", "score", "Elo", "95% interval"]]
    for name, p in zip(short_names(report), report.players, strict=True):
        counts = map(str, (p.wins, p.draws, p.losses, p.forfeits))
        elo, low, high = map(_signed, (p.elo, *p.elo_interval))
        rows.append([name, *counts, f"{p.score:.1%}", elo, f"{low} to {high}"])
    return rows


def _times_table(match: Match, report: Report) -> Table:
    timed = list(zip(short_names(report), report.players, strict=True))
    title = "CPU time for a move" if match.cpu_time else "time for a move"
    if len(timed) > _MOST_TIMES:
        timed = sorted(timed, key=lambda each: -each[1].max_move_seconds)[:3]
        title += ", the slowest"
    rows = [[n, _duration(p.mean_move_seconds), _duration(p.max_move_seconds)] for n, p in timed]
    return [[title, "mean", "longest"], *rows]


def _crosstable(report: Report, width: int) -> str:
    """In per cent if there is room, and else in one character for each score."""
    order, names, scores = ranked(report), short_names(report), head_to_head(report)
    digits = len(str(len(order)))
    cell = next((n for n in (4, 2, 1) if n * len(order) + digits + 12 <= width), 0)
    if not cell:
        return "The crosstable is too wide for this window. --html FILE has it."

    def shown(bot: int, other: int) -> str:
        if (score := scores.get((bot, other))) is None:
            return "."
        return f"{100 * score:.0f}" if cell == 4 else "+" if score == 1 else str(int(10 * score))

    places = [str(place) for place in range(1, len(order) + 1)]
    heads = [places]
    if cell < 4:  # a column's number is written downwards
        heads = [[place.rjust(digits)[at] for place in places] for at in range(digits)]
    room = min(max(map(wcswidth, names)), width - cell * len(order) - digits - 2)
    rows = [("", "", head) for head in heads]
    rows += [
        (at, names[b], [shown(b, o) for o in order]) for at, b in zip(places, order, strict=True)
    ]
    unit = "per cent" if cell == 4 else "whole tenths (+ is every game won)"
    lines = (
        f"{place:>{digits}} {_fit(name, room)} {''.join(text.rjust(cell) for text in cells)}"
        for place, name, cells in rows
    )
    return "\n".join([f"Each row's score against each column, in {unit}:", *lines])


def _rounds(report: Report, width: int) -> str:
    if report.format == "knockout":
        return _table(knockout_table(report), width, name_column=1)
    table = _table(swiss_table(report), width, name_column=1)
    if max(map(wcswidth, table.splitlines())) > width:
        return "The rounds are too many for this window. --html FILE has them."
    return f"Each round's points, and the opponent's line in this table:\n{table}"


def _conclusions(match: Match, report: Report, names: Sequence[str]) -> list[str]:
    if report.rounds:
        return []
    lines = []
    if report.distinct_games <= match.cycle and report.games >= 4 * match.cycle:
        if not report.faults:
            lines.append(
                f"Only {report.distinct_games} different games were played, over and over, so "
                "these figures say little. Vary them with --openings 2."
            )
    elif report.sprt:
        lines.append(_verdict(report.sprt, *names))
    elif len(names) == 2:
        low, high = report.players[0].score_interval
        stronger = names[0] if low > 0.5 else names[1] if high < 0.5 else None
        unknown = "These games do not show which is stronger."
        lines.append(f"{stronger} is stronger." if stronger else unknown)
    if report.finished and report.games > (match.games or math.inf):
        lines.append(f"--games {match.games} was rounded up, so that everyone plays equally often.")
    elif report.finished and report.games % match.cycle and not report.sprt:
        lines.append(f"For even seating, make --games a multiple of {match.cycle}.")
    return lines


def _verdict(sprt: SprtState, new: str, old: str) -> str:
    test = f"SPRT of {sprt.elo0:g} against {sprt.elo1:g} Elo, LLR {sprt.llr:+.2f}"
    if sprt.verdict == "H1":
        by = f"more than {sprt.elo0:g} Elo above" if sprt.elo0 else "stronger than"
        return f"{test}: passed. {new} is {by} {old}."
    if sprt.verdict == "H0":
        return f"{test}: failed. {new} is not {sprt.elo1:g} Elo above {old}."
    return f"{test}: no verdict until it reaches ±{sprt.bounds[1]:.2f}."


def _how_to_debug(match: Match, report: Report) -> str:
    """For the first forfeit that is saved, or else for the first loss."""
    saved = [(fault.player, fault.record) for fault in report.faults if fault.record]
    saved += [(bot, path) for bot, player in enumerate(report.players) for path in player.records]
    for bot, path in saved:
        if isinstance(match.entrants[bot], Spec):
            command = join_command(["pencilgames", "bot", "debug", match.names[bot], path])
            return f"To run the bot again on one:\n  {command}"
    return f"To see one:\n  pencilgames replay {join_command(report.records[:1])}"


def _signed(elo: float) -> str:
    return f"{round(elo):+}" if math.isfinite(elo) else f"{elo:+}"


def _duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1000:.{3 if seconds < 0.01 else 0}f} ms"


def _fit(name: str, room: int) -> str:
    """Exactly `room` cells wide. A long name loses its middle, since names differ at either end."""
    keep = min(room, len(name))
    while wcswidth(name) > room:
        keep -= 1
        name = name[: (keep + 1) // 2] + "~" + name[len(name) - keep // 2 :]
    return name + " " * (room - wcswidth(name))


def _table(rows: Table, width: int, name_column: int = 0) -> str:
    """The names are set left, and shortened if that makes the table fit. The rest is set right."""
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    gap = 2 if sum(widths) + 2 * (len(widths) - 1) <= width or not name_column else 1
    if name_column:
        room = width - (sum(widths) - widths[name_column]) - gap * (len(widths) - 1)
        widths[name_column] = min(widths[name_column], max(10, room))
    return "\n".join(
        (" " * gap)
        .join(
            _fit(text, room) if at == name_column else " " * (room - wcswidth(text)) + text
            for at, (text, room) in enumerate(zip(row, widths, strict=True))
        )
        .rstrip()
        for row in rows
    )
