"""A bot in a process of its own, started when it is needed and again after it has died."""

import os
import signal
import sys
import threading

import msgspec

from pencilgames.client.kit.child import Child
from pencilgames.client.kit.turn import Answer, Order, Prepare, Turn
from pencilgames.protocol.errors import Failure

#: Seconds for which a host may be silent while it starts or prepares.
_PATIENCE = 60
_HOST = (sys.executable, "-P", "-m", "pencilgames.client.kit.host")
_decode = msgspec.json.Decoder(Answer).decode


class Forfeit(Failure):
    """A bot gave no move. `kind` is crash or timeout, and `detail` its traceback."""

    def __init__(self, kind: str, reason: str, detail: str = "") -> None:
        super().__init__(reason)
        self.kind = kind
        self.detail = detail


class BotProcess:
    """Blocking, and safe to share between threads, which take turns."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._busy = threading.Lock()
        self._closed = False

    def prepare(self, wanted: Prepare) -> tuple[str, float] | None:
        """How far a level is with getting ready, or None when it is."""
        with self._busy:
            return self._order(Order(prepare=wanted), _PATIENCE).progress

    def choose(self, turn: Turn, limit: float) -> str:
        """The bot's move, given within `limit` seconds; or raise `Forfeit`."""
        with self._busy:
            return self._order(Order(turn=turn), limit).move

    def close(self) -> None:
        """End the process for good, even in mid-thought."""
        self._closed = True
        while not self._busy.acquire(timeout=0.02):
            if child := self._child:
                child.kill()
        self._stop()
        self._busy.release()

    def _order(self, order: Order, limit: float) -> Answer:
        answer = _decode(self._exchange(msgspec.json.encode(order), limit))
        if answer.error:
            raise Forfeit("crash", answer.error, answer.traceback)
        return answer

    def _exchange(self, line: bytes, limit: float) -> bytes:
        if self._closed:
            raise Forfeit("crash", "it has been stopped")
        child = self._child = self._child or Child(_HOST, os.environ)
        try:
            return child.exchange(line, limit)
        except TimeoutError:
            child.finish(interrupt=True)
            kind, reason = "timeout", f"no move within {limit:.3g} s"
        except EOFError:
            kind, reason = "crash", _explain(child.finish(interrupt=False))
        last_words = child.take_output()
        self._stop()
        raise Forfeit(kind, reason, last_words)

    def _stop(self) -> None:
        if self._child:
            self._child.close()
            self._child = None


def _explain(status: int | None) -> str:
    if status is None:
        return "it closed its standard output"
    if status < 0:
        return f"it was ended by a signal: {signal.strsignal(-status)}"
    return f"it exited with status {status}"
