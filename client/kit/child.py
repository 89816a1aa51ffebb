"""A program that answers a line with a line, cannot hang us, and does not outlive us.

On POSIX the program shares a process group with a guard: a shell that waits on a pipe from us and
then kills the group. However we end, even by SIGKILL, the pipe closes, and the program goes with
all that it started. Elsewhere a timer ends a program that is late.
"""

import os
import select
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

POSIX = os.name == "posix"
#: The most that is kept of what a program prints between two looks, and the longest answer.
OUTPUT_LIMIT = 64 * 1024


class Child:
    """A running program. What it writes to standard error waits in a file, so it never blocks."""

    def __init__(self, command: Sequence[str], env: Mapping[str, str]) -> None:
        self._unread = b""
        self._output = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115 (see `close`)
        self._guard = None
        if POSIX:
            guard = ("/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0")
            self._guard = subprocess.Popen(guard, stdin=subprocess.PIPE, process_group=0)
        try:
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._output,
                env=env,
                process_group=self._guard.pid if self._guard else None,
            )
        except OSError:
            self._dismiss_guard()
            self._output.close()
            raise
        assert self._process.stdin and self._process.stdout
        self._pipes = self._process.stdin, self._process.stdout
        self._to, self._from = (pipe.fileno() for pipe in self._pipes)
        if POSIX:
            os.set_blocking(self._to, False)

    def exchange(self, line: bytes, seconds: float) -> bytes:
        """Send a line and return the answer, or raise `TimeoutError` or `EOFError`."""
        deadline = time.monotonic() + seconds
        timer = None if POSIX else threading.Timer(seconds, self.kill)
        if timer:
            timer.start()
        try:
            self._send(line + b"\n", deadline)
            return self._receive(deadline)
        except (EOFError, BrokenPipeError):
            raise (TimeoutError if time.monotonic() >= deadline else EOFError) from None
        finally:
            if timer:
                timer.cancel()

    def _send(self, data: bytes, deadline: float) -> None:
        while data:
            try:
                data = data[os.write(self._to, data) :]
            except BlockingIOError:
                self._wait(self._to, select.POLLOUT, deadline)

    def _receive(self, deadline: float) -> bytes:
        while b"\n" not in self._unread and len(self._unread) < OUTPUT_LIMIT:
            if POSIX:
                self._wait(self._from, select.POLLIN, deadline)
            data = os.read(self._from, OUTPUT_LIMIT)
            if not data:
                raise EOFError
            self._unread += data
        line, _, self._unread = self._unread.partition(b"\n")
        return line

    def _wait(self, pipe: int, event: int, deadline: float) -> None:
        poll = select.poll()
        poll.register(pipe, event)
        # In slices, since something that the program started can hold the pipe after it has died.
        while not poll.poll(1000 * max(0, min(0.2, deadline - time.monotonic()))):
            if time.monotonic() >= deadline:
                raise TimeoutError
            if not self.running() and not poll.poll(0):
                raise EOFError

    def running(self) -> bool:
        return self._process.poll() is None

    def take_output(self) -> str:
        """The end of what it has written to standard error since the last call."""
        size = self._output.seek(0, os.SEEK_END)
        if not size:
            return ""
        self._output.seek(max(0, size - OUTPUT_LIMIT))
        text = self._output.read(OUTPUT_LIMIT).decode(errors="replace")
        self._output.truncate(0)
        return text

    def finish(self, *, interrupt: bool) -> int | None:
        """Give it a moment to end, after SIGTERM or the end of its input. Returns its status."""
        if interrupt:
            self._process.terminate()
        self._pipes[0].close()
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(0.5)
        return None

    def kill(self) -> None:
        """End it now. Safe from another thread, whose `exchange` then fails."""
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._dismiss_guard()
        self._process.wait()
        for file in (*self._pipes, self._output):
            file.close()

    def _dismiss_guard(self) -> None:
        if self._guard and self._guard.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._guard.pid, signal.SIGKILL)
            self._guard.communicate()
