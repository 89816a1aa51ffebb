"""Playing a match's games on several cores, and handing them back in order."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Self

from pencilgames.client.arena.game_runner import GameRunner, PlayedGame
from pencilgames.client.arena.match import Match
from pencilgames.client.arena.schedule import Schedule
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games import GAMES, register

#: Quick games are sent out in batches that take about this many seconds.
_BATCH_SECONDS = 0.05
#: A forked worker starts at once, with every engine already compiled, but is safe only on Linux.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Processes that play games. They are gone when the block ends, or soon after we are killed."""

    def __init__(self, match: Match, jobs: int) -> None:
        self._match, self._jobs = match, jobs
        self._processes: dict[Connection, Any] = {}

    def __enter__(self) -> Self:
        context: Any = multiprocessing.get_context(START_METHOD)
        try:
            for _ in range(self._jobs):
                ours, theirs = context.Pipe()
                process = context.Process(target=_work, args=(self._match, theirs), daemon=True)
                process.start()
                theirs.close()
                self._processes[ours] = process
        except OSError as error:
            self.__exit__()
            raise Failure(f"Cannot start a worker: {error.strerror}. Lower --jobs.") from None
        return self

    def __exit__(self, *exception: object) -> None:
        for process in self._processes.values():
            process.terminate()
        for pipe, process in self._processes.items():
            process.join(3)
            process.kill()  # compiled code does not stop for a signal
            process.join()
            pipe.close()

    def play(self, start: int, schedule: Schedule) -> Iterator[list[PlayedGame]]:
        """The games from `start` on, a few at a time. The schedule may grow meanwhile."""
        given = start
        early: dict[int, list[PlayedGame]] = {}
        batches = dict.fromkeys(self._processes, (range(0), 0.0))
        idle: dict[Connection, int] = {}  # with the size of each one's next batch

        def give_out() -> None:
            nonlocal given
            while idle and given < schedule.known:
                pipe, size = idle.popitem()
                batch = range(given, min(schedule.known, given + size))
                pipe.send([(index, schedule.table(index)) for index in batch])
                batches[pipe], given = (batch, time.monotonic()), batch.stop

        while start < schedule.known:
            give_out()
            ready = wait(list(batches))
            for pipe in [pipe for pipe in batches if pipe in ready]:
                games, (batch, sent) = _receive(pipe), batches.pop(pipe)
                if games:
                    early[batch.start] = games
                quick = time.monotonic() - sent < _BATCH_SECONDS
                idle[pipe] = max(1, 2 * len(batch) if quick else len(batch) // 2)
            give_out()
            while start in early:
                games = early.pop(start)
                start += len(games)
                yield games


def _receive(pipe: Connection) -> list[PlayedGame]:
    try:
        games: list[PlayedGame] | str = pipe.recv()
    except (EOFError, OSError):
        raise Failure("A worker process was killed. Run the same command to resume.") from None
    if isinstance(games, str):
        raise Failure(games)
    return games


def _work(match: Match, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    threading.Thread(target=_follow_parent, daemon=True).start()
    GAMES.quiet = True
    register(match.rules)
    with suppress(EOFError, ConnectionError), closing(GameRunner(match)) as runner:
        try:
            match.prepare_levels(lambda what, done: None)
            runner.start()
            pipe.send([])
            while True:
                pipe.send([runner.play(*game) for game in pipe.recv()])
        except Failure as failure:
            pipe.send(str(failure))
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
