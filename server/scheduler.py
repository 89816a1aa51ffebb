"""The server's time, and work put off until later. A bug in one piece of work stops only that.

Work that can wait goes in a background queue. That gets a millisecond between one look at the
sockets and the next, and the addresses that caused it take turns.
"""

import heapq
import logging
import math
import time
from collections import deque
from collections.abc import Awaitable, Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from typing import Generic, Protocol, TypeVar

import trio

logger = logging.getLogger(__name__)

T = TypeVar("T")
Work = Callable[[], object]
#: Works until the given `time.perf_counter`, and returns whether there is more to do.
_BackgroundJob = Callable[[float], bool]

_BACKGROUND_SECONDS = 0.001
_SLICE_SECONDS = 0.001


class Payer(Protocol):
    address: str

    def charge(self, seconds: float) -> None: ...


#: The client for whom the current task works.
payer: ContextVar[Payer | None] = ContextVar("payer", default=None)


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
    """One task for all the deferred calls and one for the timers, in place of a task for each."""

    _nursery: trio.Nursery

    def __init__(self) -> None:
        self._clock = trio.lowlevel.current_clock().current_time
        self._offset = time.time() - self._clock()
        self._soon: list[Work] = []
        self._alarms: list[tuple[float, int, Work]] = []
        self._background: dict[str, deque[_BackgroundJob]] = {}
        self._order = count()
        #: Takes a turn for the sockets that are ready, and returns whether any was.
        self.serve_sockets: Callable[[], bool] | None = None
        self._idle = trio.lowlevel.ParkingLot()
        self._is_idle = False
        self._until_alarm = trio.CancelScope()

    def start(self, nursery: trio.Nursery) -> None:
        self._nursery = nursery
        nursery.start_soon(self._run)
        nursery.start_soon(self._ring_alarms)

    def now(self) -> float:
        """Seconds since 1970, but steady: setting the system's clock does not move it."""
        return self._clock() + self._offset

    def set_time(self, now: float) -> None:
        self._offset = now - self._clock()

    def soon(self, work: Work) -> None:
        """Call `work` once whatever is running now has finished."""
        self._soon.append(work)
        if self._is_idle:
            self._wake()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Do at the block's end what it has put off, which spares trio a switch of tasks."""
        was_idle, self._is_idle = self._is_idle, False
        try:
            yield
            due, self._soon = self._soon, []
            _do(due)
        finally:
            self._is_idle = was_idle
            if self._soon or self._background:
                self._wake()

    def at(self, when: float, work: Work) -> None:
        """Call `work` at a time. There is no cancelling, so it checks whether it still matters."""
        heapq.heappush(self._alarms, (when, next(self._order), work))
        if self._alarms[0][2] is work:
            self._until_alarm.deadline = when - self._offset

    def later(self, work: Work, address: str = "") -> None:
        """Call `work` from the background queue."""

        def job(until: float) -> bool:
            _do([work])
            return False

        self._queue_job(job, address)

    @property
    def has_background_work(self) -> bool:
        return bool(self._background)

    async def spread(self, steps: Generator[None, None, T]) -> T:
        """Run short steps from the background queue, at the payer's cost, and return the result."""
        result: Promise[T] = Promise()
        client = payer.get()

        def job(until: float) -> bool:
            began = time.perf_counter()
            try:
                while next(steps) or time.perf_counter() < until:
                    pass
                return True
            except StopIteration as end:
                result.set(end.value)
            except Exception as error:
                result.set(error)
            finally:
                if client:
                    client.charge(time.perf_counter() - began)
            return False

        self._queue_job(job, client.address if client else "")
        try:
            return await result.get()
        finally:
            steps.close()

    def _queue_job(self, job: _BackgroundJob, address: str) -> None:
        self._background.setdefault(address, deque()).append(job)
        self._wake()

    def _run_background(self) -> None:
        end = time.perf_counter() + _BACKGROUND_SECONDS
        while self._background and (began := time.perf_counter()) < end:
            address, jobs = next(iter(self._background.items()))
            until = began + _SLICE_SECONDS
            while jobs:
                if (job := jobs.popleft())(until):
                    jobs.append(job)
                if time.perf_counter() >= until:
                    break
            del self._background[address]
            if jobs:
                self._background[address] = jobs

    def spawn(self, work: Callable[..., Awaitable[object]], *args: object) -> None:
        self._nursery.start_soon(_contained, work, *args)

    def _wake(self) -> None:
        if self._is_idle:
            self._is_idle = False
            self._idle.unpark()

    async def _run(self) -> None:
        while True:
            # Whatever has come meanwhile shares the commit that has been put off.
            if not (self.serve_sockets and self.serve_sockets()):
                due, self._soon = self._soon, []
                _do(due)
            self._run_background()
            self._is_idle = not (self._soon or self._background)
            await (self._idle.park() if self._is_idle else trio.lowlevel.checkpoint())

    async def _ring_alarms(self) -> None:
        alarms = self._alarms
        while True:
            deadline = alarms[0][0] - self._offset if alarms else math.inf
            with trio.CancelScope(deadline=deadline) as self._until_alarm:
                await trio.sleep_forever()
            now = self.now() + 1e-6  # adding the offset rounds
            while alarms and alarms[0][0] <= now:
                self.soon(heapq.heappop(alarms)[2])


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
