"""Standard input and output, a line at a time."""

import os
import re
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import trio

from pencilgames.client.boards.text import in_ascii
from pencilgames.client.terminal.keys import typed_text
from pencilgames.protocol.text import printable

T = TypeVar("T")

_LONGEST_LINE = 8192
_HASH = re.compile(r"\b[0-9a-f]{64}\b")


class Console:
    """Made inside trio. `running` is cancelled if nobody reads what is written."""

    def __init__(self, ascii: bool, running: trio.CancelScope) -> None:
        self._ascii, self._running = ascii, running
        self._post, self._lines = trio.open_memory_channel[str](0)
        self._waiting = trio.CancelScope()
        #: A line is read only when one is wanted, since Windows settles its echo as a read begins.
        self._wanted = threading.Semaphore(0)
        self._reading = False
        #: Sees each line first, and returns whether it has dealt with it.
        self.intercept: Callable[[str], bool] = lambda line: False
        #: The latest lines that had a hash in them.
        self._hashes: list[str] = []
        # A thread reads a terminal, a pipe or a file alike, on every system.
        token = trio.lowlevel.current_trio_token()
        threading.Thread(target=self._read_stdin, args=[token], daemon=True).start()

    async def read(self) -> str | None:
        """The next line, or None at the end. Safe to cancel."""
        while True:
            if not self._reading:
                self._reading = True
                self._wanted.release()
            try:
                line = await self._lines.receive()
            except trio.EndOfChannel:
                return None
            self._reading = False
            if not self.intercept(line):
                return line

    async def read_or_quit(self) -> str:
        if (line := await self.read()) is None:
            await self.quit()
        return line or ""

    async def quit(self) -> None:
        """End the program. It does not return."""
        self._running.cancel()
        await trio.sleep_forever()

    async def unless_woken(self, wait: Callable[[], Awaitable[T]]) -> tuple[T] | None:
        """What `wait` gives, or None if `wake` is called first."""
        with trio.CancelScope() as self._waiting:
            return (await wait(),)
        return None

    def wake(self) -> None:
        self._waiting.cancel()

    def write(self, *lines: str) -> None:
        """A hash is kept back for `write_hashes`, since it takes half a minute to read out."""
        self._hashes = list(filter(_HASH.search, lines)) or self._hashes
        self._write_whole(*(_HASH.sub("(type hash to hear it)", line) for line in lines))

    def write_hashes(self, *lines: str) -> None:
        """The lines last kept back, and those of `lines` that have a hash in them."""
        found = dict.fromkeys([*self._hashes, *filter(_HASH.search, lines)])
        self._write_whole(*found or ["There is no hash here."])

    def _write_whole(self, *lines: str) -> None:
        text = "".join(f"{printable(line)}\n" for line in lines)
        self._emit(in_ascii(text) if self._ascii else text)

    def control(self, sequence: str) -> None:
        """Send a control sequence, if the output is a terminal."""
        if sys.stdout.isatty():
            self._emit(sequence)

    def _emit(self, text: str) -> None:
        try:
            sys.stdout.buffer.write(text.encode(sys.stdout.encoding, "replace"))
            sys.stdout.buffer.flush()
        except OSError:
            # Python would complain again at exit about what it could not flush.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            self._running.cancel()

    def _read_stdin(self, token: trio.lowlevel.TrioToken) -> None:
        # Unbuffered, since Python cannot exit while a thread holds the lock of a buffered file.
        with suppress(trio.RunFinishedError, trio.Cancelled):
            with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as source:
                while self._wanted.acquire() and (data := source.readline(_LONGEST_LINE)):
                    line = typed_text(data.rstrip(b"\r\n"), sys.stdin.encoding)
                    trio.from_thread.run(self._post.send, line, trio_token=token)
            token.run_sync_soon(self._post.close)
