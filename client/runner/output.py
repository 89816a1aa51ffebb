"""What a bot prints: collected within a limit, and made safe for a terminal."""

import os
import select
import sys
import threading
from io import FileIO

from pencilgames.protocol.text import printable

#: The most that is kept of what a program prints between two calls of `OutputPipe.take`.
OUTPUT_LIMIT = 64 * 1024


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.expandtabs().split("\n")))


class CappedOutput:
    """Keeps the start and the end of what is added, `limit` bytes in all."""

    def __init__(self, limit: int) -> None:
        self._limit, self._data, self._capped = limit, bytearray(), False

    def add(self, data: bytes) -> None:
        self._data += data
        if (excess := len(self._data) - self._limit) > 0:
            del self._data[self._limit // 2 : self._limit // 2 + excess]
            self._capped = True

    def take(self) -> str:
        """All that is kept, with a line where something was left out. Then it starts afresh."""
        data, self._data = self._data, bytearray()
        if self._capped:
            middle = self._limit // 2
            data[middle:middle] = b"\n[output capped: the middle is left out]\n"
            self._capped = False
        return data.decode(errors="replace")


class OutputPipe:
    """A pipe that a thread empties, so its writer never blocks and nothing reaches the disk.

    Give `writer` to a program, then call `start`, even if the program could not be run. The pipe
    closes itself when the last of its writers has ended.
    """

    def __init__(self) -> None:
        reader, self.writer = os.pipe()
        self._reader = FileIO(reader)
        self._kept, self._lock = CappedOutput(OUTPUT_LIMIT), threading.Lock()
        self._thread = threading.Thread(target=self._collect, daemon=True)

    def start(self) -> None:
        os.close(self.writer)
        if sys.platform != "win32":
            os.set_blocking(self._reader.fileno(), False)
        self._thread.start()

    def take(self, *, ended: bool = False) -> str:
        """What was written since the last call. `ended` says that the program is gone."""
        if ended and sys.platform == "win32":  # where only the thread can read
            self._thread.join(0.2)
        with self._lock:
            if sys.platform != "win32" and not self._reader.closed:
                self._read()
            return self._kept.take()

    def _read(self) -> bool:
        """Take all that the pipe holds, without waiting. False at its end."""
        if data := self._reader.read(OUTPUT_LIMIT):  # None while it is empty
            self._kept.add(data)
        return data != b""

    def _collect(self) -> None:
        if sys.platform == "win32":
            with self._reader:
                while data := self._reader.read(OUTPUT_LIMIT):
                    with self._lock:
                        self._kept.add(data)
        else:
            readable = select.poll()
            readable.register(self._reader, select.POLLIN)
            while not self._reader.closed:
                readable.poll()
                with self._lock:
                    if not self._read():
                        self._reader.close()
