"""A bounded set of processes for the levels, shared fairly among players."""

import threading
from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

import trio

from pencilgames.client.runner.process import BotProcess

T = TypeVar("T")


@dataclass(eq=False)
class _Job:
    player: int
    subject: str
    work: Callable[[BotProcess, threading.Event], Any]
    cancelled: threading.Event = field(default_factory=threading.Event)
    done: trio.Event = field(default_factory=trio.Event)
    #: Returns what the work returned, or raises what it raised.
    result: Callable[[], Any] = lambda: None


class WorkerPool:
    """Players take turns at `size` processes, and one player holds at most `share` of them.

    A process starts when it is first needed. Cancelling never ends one.
    """

    def __init__(self, size: int, share: int, niceness: int = 0) -> None:
        self._processes = [BotProcess(niceness=niceness) for _ in range(size)]
        self._share = share
        self._running: dict[BotProcess, _Job] = {}
        self._subjects: dict[BotProcess, str] = {}
        #: By player, with the one who has waited longest for a turn first.
        self._waiting: dict[int, deque[_Job]] = {}

    async def run(
        self, player: int, subject: str, work: Callable[[BotProcess, threading.Event], T]
    ) -> T:
        """Call `work` on a thread, with a process and an event that is set on cancellation.

        A free process that last worked on `subject` is preferred, for what it has kept.
        """
        await trio.lowlevel.checkpoint()
        job = _Job(player, subject, work)
        self._waiting.setdefault(player, deque()).append(job)
        try:
            self._dispatch()
            await job.done.wait()
        finally:
            job.cancelled.set()
            if job in self._waiting.get(player, ()):
                self._withdraw(job)
        result: T = job.result()
        return result

    def close(self) -> None:
        for process in self._processes:
            process.close()

    def _withdraw(self, job: _Job) -> None:
        self._waiting[job.player].remove(job)
        if not self._waiting[job.player]:
            del self._waiting[job.player]

    def _dispatch(self) -> None:
        while self._waiting and (free := [p for p in self._processes if p not in self._running]):
            held = Counter(job.player for job in self._running.values())
            player = min(self._waiting, key=held.__getitem__)
            if held[player] >= self._share:
                return
            self._withdraw(job := self._waiting[player][0])
            self._start(job, max(free, key=lambda p: self._subjects.get(p) == job.subject))

    def _start(self, job: _Job, process: BotProcess) -> None:
        token = trio.lowlevel.current_trio_token()

        def finish(outcome: Any) -> None:
            del self._running[process]
            job.result = outcome.unwrap
            job.done.set()
            if job.player in self._waiting:  # to the back of the line
                self._waiting[job.player] = self._waiting.pop(job.player)
            self._dispatch()

        def deliver(outcome: Any) -> None:
            with suppress(trio.RunFinishedError):
                token.run_sync_soon(finish, outcome)

        # The process stays taken until the thread is done with it, even if the caller has gone.
        trio.lowlevel.start_thread_soon(lambda: job.work(process, job.cancelled), deliver)
        self._running[process], self._subjects[process] = job, job.subject
