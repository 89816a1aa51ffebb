"""Standard input and output, a line at a time."""

import os
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import trio

from pencilgames.client.boards.text import in_ascii
from pencilgames.protocol.text import printable

T = TypeVar("T")

_LONGEST_LINE = 8192


class Console:
    """Made inside trio. `running` is cancelled if nobody reads what is written."""

    def __init__(self, ascii: bool, running: trio.CancelScope) -> None:
        self._ascii, self._running = ascii, running
        self._post, self._lines = trio.open_memory_channel[str](0)
        self._waiting = trio.CancelScope()
        # A thread reads a terminal, a pipe or a file alike, on every system.
        token = trio.lowlevel.current_trio_token()
        threading.Thread(target=self._read_stdin, args=[token], daemon=True).start()

    async def read(self) -> str | None:
        """The next line, or None at the end. Safe to cancel."""
        try:
            return await self._lines.receive()
        except trio.EndOfChannel:
            return None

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
        text = "".join(f"{printable(line)}\n" for line in lines)
        self._emit(in_ascii(text) if self._ascii else text)

    def control(self, sequence: str) -> None:
        """Send a control sequence, if the output is a terminal."""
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

    def _read_stdin(self, token: trio.lowlevel.TrioToken) -> None:
        # Unbuffered, since Python cannot exit while a thread holds the lock of a buffered file.
        with suppress(trio.RunFinishedError, trio.Cancelled):
            with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as source:
                while data := source.readline(_LONGEST_LINE):
                    line = data.decode(sys.stdin.encoding, "replace").rstrip("\r\n")
                    trio.from_thread.run(self._post.send, printable(line), trio_token=token)
            token.run_sync_soon(self._post.close)
