"""The server's time, and work put off until later. A bug in one piece of work stops only that."""

import heapq
import logging
import math
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Generic, TypeVar

import trio

logger = logging.getLogger(__name__)

T = TypeVar("T")
Work = Callable[[], object]


class Promise(Generic[T]):
    """A result or an error that a callback sets and a task waits for."""

    def __init__(self) -> None:
        self._is_set = trio.Event()

    def set(self, result: T | Exception) -> None:
        self._result = result
        self._is_set.set()

    async def get(self) -> T:
        await self._is_set.wait()
        if isinstance(self._result, Exception):
            raise self._result
        return self._result


class Scheduler:
    """One task for all the timers and deferred calls, where each would otherwise need its own."""

    _nursery: trio.Nursery

    def __init__(self) -> None:
        self._clock = trio.lowlevel.current_clock().current_time
        self._offset = time.time() - self._clock()
        self._soon: list[Work] = []
        self._alarms: list[tuple[float, int, Work]] = []
        self._order = count()
        self._sleep: trio.CancelScope | None = None

    def start(self, nursery: trio.Nursery) -> None:
        self._nursery = nursery
        nursery.start_soon(self._run)

    def now(self) -> float:
        """Seconds since 1970, but steady: setting the system's clock does not move it."""
        return self._clock() + self._offset

    def set_time(self, now: float) -> None:
        self._offset = now - self._clock()

    def soon(self, work: Work) -> None:
        """Call `work` once whatever is running now has finished."""
        self._soon.append(work)
        if self._sleep:
            self._wake()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Do at the block's end what it has put off, which spares trio a switch of tasks."""
        sleep, self._sleep = self._sleep, None
        first = self._alarms[:1]
        try:
            yield
            due, self._soon = self._soon, []
            _do(due)
        finally:
            self._sleep = sleep
            if self._soon or self._alarms[:1] != first:
                self._wake()

    def at(self, when: float, work: Work) -> None:
        """Call `work` at a time. There is no cancelling, so it checks whether it still matters."""
        heapq.heappush(self._alarms, (when, next(self._order), work))
        if self._alarms[0][2] is work:
            self._wake()

    def spawn(self, work: Callable[..., Awaitable[object]], *args: object) -> None:
        self._nursery.start_soon(_contained, work, *args)

    def _wake(self) -> None:
        if self._sleep:
            self._sleep.cancel()
            self._sleep = None

    async def _run(self) -> None:
        while True:
            due, self._soon = self._soon, []
            now = self.now() + 1e-6  # adding the offset rounds
            while self._alarms and self._alarms[0][0] <= now:
                due.append(heapq.heappop(self._alarms)[2])
            _do(due)
            if self._soon:
                await trio.lowlevel.checkpoint()
                continue
            deadline = self._alarms[0][0] - self._offset if self._alarms else math.inf
            with trio.CancelScope(deadline=deadline) as self._sleep:
                await trio.sleep_forever()
            self._sleep = None


def _do(due: list[Work]) -> None:
    for work in due:
        try:
            work()
        except Exception:
            logger.exception("A deferred call failed")


async def _contained(work: Callable[..., Awaitable[object]], *args: object) -> None:
    try:
        await work(*args)
    except Exception:
        logger.exception("A task failed")
