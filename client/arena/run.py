"""Running a match from start, or from where it was interrupted, to its report."""

import signal
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pencilgames.client.arena.game_runner import GameResult, PlayedGame
from pencilgames.client.arena.journal import Journal, open_journal
from pencilgames.client.arena.match import Match
from pencilgames.client.arena.report import Report, ReportBuilder
from pencilgames.client.arena.schedule import make_schedule
from pencilgames.client.arena.workers import Workers, cores

#: How many of each bot's lost games, and of each kind of its forfeits, are saved.
KEEP = 100


class RunObserver:
    """Is told of a run's progress. Subclasses override what they need."""

    def preparing(self, what: str, done: float) -> None:
        """A level is building its tables."""

    def resumed(self, games: int, folder: Path) -> None:
        """So many games come from an earlier run."""

    def printed(self, game: int, bot: int, text: str) -> None:
        """A bot printed this during a game."""

    def advanced(self, tally: ReportBuilder) -> None:
        """More games are in."""


def run_arena(
    match: Match,
    *,
    jobs: int | None = None,
    folder: Path | None = None,
    fresh: bool = False,
    keep: int = KEEP,
    observer: RunObserver | None = None,
) -> Report:
    """Play a match. After Ctrl-C the report is of the games so far, and is not `finished`.

    Unless `fresh`, an interrupted run of the same match is carried on.
    """
    match.check()
    observer = observer or RunObserver()
    match.prepare_levels(observer.preparing)
    with open_journal(match, folder, fresh) as journal:
        run = _Run(journal, keep, observer)
        try:
            run.play(jobs or cores())
        except KeyboardInterrupt:
            return run.report(finished=False)
        journal.finish()
        return run.report(finished=True)


class _Run:
    def __init__(self, journal: Journal, keep: int, observer: RunObserver) -> None:
        self._journal, self._keep, self._observer = journal, keep, observer
        self._match = journal.match
        self._schedule = make_schedule(self._match)
        self._tally = ReportBuilder(self._match, self._schedule)
        self._losses = Counter[tuple[int, str]]()
        #: The games with a record, and the studied bots that lost each.
        self._kept: dict[int, list[int]] = {}

    def play(self, jobs: int) -> None:
        tally, schedule = self._tally, self._schedule
        for result in self._journal.earlier:
            if tally.games == schedule.known:
                break
            if not result.fits(schedule.table(tally.games)):
                raise self._journal.damaged()
            self._count(result)
        if tally.games:
            self._observer.resumed(tally.games, self._journal.folder)
        if tally.games == schedule.known or tally.verdict:
            return
        self._journal.continue_run()
        with Workers(self._match, min(jobs, schedule.known - tally.games)) as workers:
            self._observer.advanced(tally)
            for games in workers.play(tally.games, schedule):
                with _deferring_interrupt():
                    self._take(games)
                self._observer.advanced(tally)
                if tally.verdict:
                    return

    def _take(self, games: list[PlayedGame]) -> None:
        results = []
        for game in games:
            if self._tally.verdict:
                break
            if self._count(game.result):
                self._journal.keep(self._tally.games - 1, game, self._match.names)
            results.append(game.result)
            for bot, text in game.printed.items():
                self._observer.printed(self._tally.games, bot, text)
        self._journal.add(results)

    def _count(self, result: GameResult) -> bool:
        """Add a game, and say whether its record is one to keep."""
        kinds = {fault.seat: fault.kind for fault in result.faults}
        losses = [
            (bot, kinds.get(seat, "beaten"))
            for seat, bot in enumerate(result.bots)
            if bot in self._match.studied and result.lost(seat)
        ]
        self._losses.update(losses)
        if wanted := self._match.keep_all or any(self._losses[n] <= self._keep for n in losses):
            self._kept[self._tally.games] = [bot for bot, _ in losses]
        self._tally.add(result)
        self._schedule.add(result)
        return wanted

    def report(self, *, finished: bool) -> Report:
        report = self._tally.report()
        paths = {index + 1: self._journal.record_path(index) for index in self._kept}
        saved = {number: str(path) for number, path in paths.items() if path.exists()}
        report.finished, report.folder = finished, str(self._journal.folder)
        report.records = list(saved.values())
        for number, path in saved.items():
            for bot in self._kept[number - 1]:
                report.players[bot].records.append(path)
        for fault in report.faults:
            fault.record = saved.get(fault.game)
        return report


@contextmanager
def _deferring_interrupt() -> Iterator[None]:
    """Puts off Ctrl-C until the block has ended, so that no game is half counted."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    heard = []
    before = signal.signal(signal.SIGINT, lambda number, frame: heard.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if heard:
        signal.raise_signal(signal.SIGINT)
