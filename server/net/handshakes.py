"""The order in which TLS handshakes are served."""

from collections import OrderedDict

from pencilgames.server.scheduler import Scheduler, Work

_NEW, _UNDER_WAY = "new handshakes", "handshakes under way"
#: Well within the five seconds after which our client gives up and connects again.
_LATE_SECONDS = 1


class HandshakeQueue:
    """All new handshakes share one turn in the background queue, and those under way another.

    So a crowd that comes at once takes no more than that, and whoever has begun finishes soon.
    New ones begin in order, but one that has waited long goes behind those that have not.
    Otherwise, in a large crowd, each would be served just as its client gave up.
    """

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        #: The first steps, each with when it came.
        self._recent: OrderedDict[Work, float] = OrderedDict()
        self._late: dict[Work, float] = {}
        self._is_queued = False

    def begin(self, step: Work) -> None:
        self._recent[step] = self.scheduler.now()
        self._queue_next()

    def withdraw(self, step: Work) -> None:
        self._recent.pop(step, None)
        self._late.pop(step, None)

    def carry_on(self, step: Work) -> None:
        self.scheduler.later(step, _UNDER_WAY)

    def _queue_next(self) -> None:
        if (self._recent or self._late) and not self._is_queued:
            self._is_queued = True
            self.scheduler.later(self._begin_next, _NEW)

    def _begin_next(self) -> None:
        step, self._is_queued = self._take(), False
        self._queue_next()
        if step:
            step()

    def _take(self) -> Work | None:
        """The earliest that is not late, or else the one that is least late."""
        cutoff = self.scheduler.now() - _LATE_SECONDS
        while self._recent:
            step, came = self._recent.popitem(last=False)
            if came >= cutoff:
                return step
            self._late[step] = came
        return self._late.popitem()[0] if self._late else None
