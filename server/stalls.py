"""Measuring the time for which the server could not take a move, so that no clock is charged."""

import time
from bisect import bisect
from collections.abc import Callable

#: A shorter pause is charged to the clocks, as the network's delay is.
STALL_SECONDS = 0.1
_KEPT = 1000


class Stalls:
    """While `watching`, somebody calls `total` more often than `STALL_SECONDS`.

    A longer gap between two calls is a stall: the process was stopped, or waited for the disk.
    So is a slow commit on another thread.
    """

    def __init__(self, now: Callable[[], float]) -> None:
        self.watching = False
        #: When the commit under way began, by `time.monotonic`.
        self.commit_began: float | None = None
        self._now = now
        self._looked = time.monotonic()
        #: When each recent stall ended, and the total by then.
        self._history = [(0.0, 0.0)]

    def total(self) -> float:
        """The seconds of stall since the server started."""
        last, self._looked = self._looked, time.monotonic()
        began = last if self.commit_began is None else min(last, self.commit_began)
        if self.watching and self._looked - began > STALL_SECONDS:
            total = self._history[-1][1] + self._looked - last
            self._history = [*self._history[-_KEPT:], (self._now(), total)]
        return self._history[-1][1]

    def total_at(self, when: float) -> float:
        return self._history[max(0, bisect(self._history, when, key=lambda pair: pair[0]) - 1)][1]
