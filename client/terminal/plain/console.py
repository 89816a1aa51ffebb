"""Standard input and output, a line at a time."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import trio

from pencilgames.client.boards.style import in_ascii
from pencilgames.protocol.text import printable

_LONGEST_LINE = 8192


class Console:
    """Made inside trio. `running` is cancelled if nobody reads what is written."""

    def __init__(self, ascii: bool, running: trio.CancelScope) -> None:
        self._ascii, self._running = ascii, running
        self._post, self._lines = trio.open_memory_channel[str](0)
        # A thread reads a terminal, a pipe or a file alike, on every system.
        token = trio.lowlevel.current_trio_token()
        threading.Thread(target=self._pump, args=[token], daemon=True).start()

    async def read(self) -> str | None:
        """The next line, or None at the end. Safe to cancel."""
        try:
            return await self._lines.receive()
        except trio.EndOfChannel:
            return None

    def write(self, *lines: str) -> None:
        text = "".join(f"{printable(line)}\n" for line in lines)
        self._emit(in_ascii(text) if self._ascii else text)

    def control(self, sequence: str) -> None:
        """Something that only a terminal can take."""
        if sys.stdout.isatty():
            self._emit(sequence)

    @contextmanager
    def unechoed(self) -> Iterator[None]:
        if sys.platform == "win32" or not os.isatty(0):
            yield
            return
        import termios

        before = termios.tcgetattr(0)
        termios.tcsetattr(0, termios.TCSANOW, [*before[:3], before[3] & ~termios.ECHO, *before[4:]])
        try:
            yield
        finally:
            termios.tcsetattr(0, termios.TCSANOW, before)

    def _emit(self, text: str) -> None:
        try:
            sys.stdout.buffer.write(text.encode(sys.stdout.encoding, "replace"))
            sys.stdout.buffer.flush()
        except OSError:
            # Python would complain again at exit about what it could not flush.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            self._running.cancel()

    def _pump(self, token: trio.lowlevel.TrioToken) -> None:
        # Unbuffered, since Python cannot exit while a thread holds the lock of a buffered file.
        with suppress(trio.RunFinishedError, trio.Cancelled):
            with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as source:
                while data := source.readline(_LONGEST_LINE):
                    line = data.decode(sys.stdin.encoding, "replace").rstrip("\r\n")
                    trio.from_thread.run(self._post.send, printable(line), trio_token=token)
            token.run_sync_soon(self._post.close)
