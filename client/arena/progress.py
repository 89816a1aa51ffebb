"""A run's progress, on standard error."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

from pencilgames.client.arena.match import Match
from pencilgames.client.arena.report import ReportBuilder
from pencilgames.client.arena.run import RunObserver
from pencilgames.client.boards.text import counted
from pencilgames.client.runner.output import printable_lines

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
        played = counted(games, "game")
        self._say(f"Resuming after {played} in {folder}. To start again, add --fresh.")

    def printed(self, game: int, bot: int, text: str) -> None:
        if self._show_prints:
            self._say(f"{self._match.names[bot]}, game {game}:\n{text.rstrip()}")
        else:
            self.has_hidden_prints = True

    def advanced(self, tally: ReportBuilder) -> None:
        first, total = tally.players[0], tally.schedule.total
        state = f"+{first.wins} ={first.draws} -{first.losses}" * (len(tally.players) == 2)
        if sprt := tally.sprt():
            self._draw("SPRT", abs(sprt.llr), sprt.bounds[1], f"{state}  LLR {sprt.llr:+.2f}")
        else:
            self._draw(f"{tally.games}/{total}", tally.games, total, state)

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
