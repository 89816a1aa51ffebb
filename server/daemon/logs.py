"""The log on standard error. It holds no secret and no control character, and never blocks."""

import json
import logging
import os
import queue
import threading
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

from pencilgames.protocol.text import printable
from pencilgames.server.settings import urls
from pencilgames.server.settings.keys import Settings

_BACKLOG = 10_000
_FLUSH_SECONDS = 1
_LONGEST_MESSAGE = 2000
#: The text of these names files and code. That of others can quote a fleet, a token or a row.
_HARMLESS = (OSError, ImportError, NameError, AttributeError)


class Log(logging.Handler):
    """A thread does the writing, so that a stalled reader costs lines and not games."""

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        #: How many messages there have been of each level.
        self.counts: Counter[str] = Counter()
        self._descriptor = descriptor
        self._json = False
        self._missed = 0
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write, name="log", daemon=True)
        self._writer.start()

    def follow(self, settings: Settings) -> None:
        self._json = settings.log_format == "json"
        # Libraries stay at their warnings: their debugging can show what they send.
        logging.getLogger("pencilgames").setLevel(settings.log_level.upper())
        self.setLevel(settings.log_level.upper())

    def emit(self, record: logging.LogRecord) -> None:
        level = record.levelname.lower()
        self.counts[level] += 1
        if self._lines.qsize() >= _BACKLOG:
            self._missed += 1
            return
        if self._missed:
            gap = f"{self._missed} lines are missing here, since the log was not being read"
            self._missed = 0
            self._put(record.created, "warning", gap, [])
        error = record.exc_info[1] if record.exc_info else None
        if error and isinstance(record.args, tuple):
            record.args = tuple(_named(error) if arg is error else arg for arg in record.args)
        self._put(record.created, level, record.getMessage(), list(_trace(error, set())))

    def _put(self, when: float, level: str, message: str, trace: list[str]) -> None:
        time = datetime.fromtimestamp(when, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"
        message, trace = _clean(message), [_clean(line) for line in trace]
        if self._json:
            fields = {"time": time, "level": level, "message": message}
            self._lines.put(json.dumps(fields | {"traceback": trace} if trace else fields))
        else:
            self._lines.put("\n  ".join([f"{time} {level.upper()} {message}", *trace]))

    def _write(self) -> None:
        while (line := self._lines.get()) is not None:
            data = f"{line}\n".encode()
            with suppress(OSError):  # a full disk, or nobody reading
                while data:
                    data = data[os.write(self._descriptor, data) :]

    def close(self) -> None:
        self._lines.put(None)
        self._writer.join(_FLUSH_SECONDS)
        super().close()


@contextmanager
def open_log(settings: Settings, descriptor: int = 2) -> Iterator[Log]:
    log, root = Log(descriptor), logging.getLogger()
    log.follow(settings)
    root.addHandler(log)
    logging.captureWarnings(True)
    try:
        yield log
    finally:
        logging.captureWarnings(False)
        logging.getLogger("pencilgames").setLevel(logging.NOTSET)
        root.removeHandler(log)
        log.close()


def _clean(text: str) -> str:
    return printable(urls.without_passwords(text)[:_LONGEST_MESSAGE])


def _named(error: BaseException) -> str:
    name = type(error).__qualname__
    return f"{name}: {error}" if isinstance(error, _HARMLESS) else name


def _trace(error: BaseException | None, seen: set[int]) -> Iterator[str]:
    """The error and where it was raised, then the errors that led to it."""
    if error is None or id(error) in seen:
        return
    seen.add(id(error))
    yield _named(error)
    for frame, line in traceback.walk_tb(error.__traceback__):
        yield f"  {frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for earlier in (*members, error.__cause__ or error.__context__):
        yield from _trace(earlier, seen)
