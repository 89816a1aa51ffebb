"""A run as a person sees it: a progress bar on standard error, then the report as text."""

import math
import sys
import textwrap
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pencilgames.client.arena.match import Match
from pencilgames.client.arena.report import Report, ReportBuilder, ScoreSummary, SprtState
from pencilgames.client.arena.run import RunObserver
from pencilgames.client.runner.command_line import join_command
from pencilgames.client.runner.output import printable_lines
from pencilgames.client.runner.spec import Spec
from pencilgames.protocol.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress


class ProgressBar(RunObserver):
    """Draws only on a terminal, and without a thread, since workers are forked meanwhile."""

    def __init__(self, match: Match, show_prints: bool) -> None:
        self.has_hidden_prints = False
        self._match, self._show_prints = match, show_prints
        self._progress: Progress | None = None
        self._drawn = 0.0

    def preparing(self, what: str, done: float) -> None:
        self._draw(what, done, 1, "")

    def resumed(self, games: int, folder: Path) -> None:
        self._say(f"Resuming after {_games(games)} in {folder}. To start again, add --fresh.")

    def printed(self, game: int, bot: int, text: str) -> None:
        if self._show_prints:
            self._say(f"{self._match.names[bot]}, game {game}:\n{text.rstrip()}")
        else:
            self.has_hidden_prints = True

    def advanced(self, tally: ReportBuilder) -> None:
        first, match = tally.players[0], self._match
        state = f"+{first.wins} ={first.draws} -{first.losses}"
        if match.sprt and (sprt := tally.report().sprt):
            self._draw("SPRT", abs(sprt.llr), sprt.bounds[1], f"{state}  LLR {sprt.llr:+.2f}")
        else:
            self._draw(f"{tally.games}/{match.total}", tally.games, match.total, state)

    def close(self) -> None:
        if self._progress:
            self._progress.stop()
            self._progress = None

    def _say(self, text: str) -> None:
        self.close()
        print(printable_lines(text), file=sys.stderr)

    def _draw(self, what: str, done: float, total: float, state: str) -> None:
        if time.monotonic() - self._drawn < 0.1 or not sys.stderr.isatty():
            return
        self._drawn = time.monotonic()
        progress = self._progress = self._progress or self._start()
        task = progress.tasks[0]
        if total != task.total or done < task.completed:
            progress.reset(task.id, total=total, completed=int(done))
        progress.update(task.id, description=what, completed=done, state=state, refresh=True)

    def _start(self) -> "Progress":
        from rich import progress as rich
        from rich.console import Console

        progress = rich.Progress(
            rich.TextColumn("{task.description}", markup=False),
            rich.BarColumn(30),
            rich.TimeElapsedColumn() if self._match.sprt else rich.TimeRemainingColumn(),
            rich.TextColumn("{task.fields[state]}", markup=False),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        progress.add_task("", state="")
        progress.start()
        return progress


def report_text(match: Match, report: Report) -> str:
    names = [
        printable(name) + (f" #{place + 1}" if match.names.count(name) > 1 else "")
        for place, name in enumerate(match.names)
    ]
    counts, rating = ["wins", "draws", "losses"], ["score", "Elo", "95% interval"]
    players = [
        [name, *_counts(p), str(p.forfeits), *_rating(p)]
        for name, p in zip(names, report.players, strict=True)
    ]
    times = [
        [name, _duration(p.mean_move_seconds), _duration(p.max_move_seconds)]
        for name, p in zip(names, report.players, strict=True)
    ]
    parts = [
        f"{match.rules.title}: {_games(report.games)}, seed {report.seed}",
        _table(["", *counts, "forfeits", *rating], players),
    ]
    if len(names) > 2:
        pairings = [
            [f"{names[p.player]} v {names[p.opponent]}", *_counts(p), *_rating(p)]
            for p in report.pairings
        ]
        parts.append(_table(["", *counts, *rating], pairings))
    parts.append(_table(["time for a move", "mean", "longest"], times))
    for fault in report.faults:
        more = f" and {fault.count - 1} more" if fault.count > 1 else ""
        header = f"{names[fault.player]} forfeited game {fault.game}{more}: {fault.reason}"
        parts.append(f"{header}\n{textwrap.indent(fault.traceback, '    ')}".rstrip())
    parts += [textwrap.fill(text, 80) for text in _conclusions(match, report, names)]
    if report.records:
        saved = f"Lost games: {len(report.records)} saved in {report.folder}"
        parts.append(f"{saved}\n{_how_to_debug(match, report)}")
    return printable_lines("\n\n".join(parts))


def _conclusions(match: Match, report: Report, names: Sequence[str]) -> list[str]:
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
    if report.finished and report.games % match.cycle and not report.sprt:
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


def _games(count: int) -> str:
    return "1 game" if count == 1 else f"{count} games"


def _counts(summary: ScoreSummary) -> list[str]:
    return [str(summary.wins), str(summary.draws), str(summary.losses)]


def _rating(summary: ScoreSummary) -> list[str]:
    elo, low, high = (
        f"{round(value):+}" if math.isfinite(value) else f"{value:+}"
        for value in (summary.elo, *summary.elo_interval)
    )
    return [f"{summary.score:.1%}", elo, f"{low} to {high}"]


def _duration(seconds: float) -> str:
    return (
        f"{seconds:.2f} s"
        if seconds >= 1
        else f"{seconds * 1000:.{3 if seconds < 0.01 else 0}f} ms"
    )


def _table(heads: list[str], rows: list[list[str]]) -> str:
    rows = [heads, *rows]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows
    )
