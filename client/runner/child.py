"""A program that answers a line with a line, cannot hang us, and does not outlive us."""

import os
import select
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

#: The most that is kept of what a program prints before `take_output`, and the longest answer.
OUTPUT_LIMIT = 64 * 1024


class Child:
    """A running program, on any system. A timer ends one that is late.

    What it writes to standard error waits in a file, so it never blocks.
    """

    def __init__(
        self, command: Sequence[str], env: Mapping[str, str], group: int | None = None
    ) -> None:
        self._unread = b""
        self._output = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115 (see `close`)
        try:
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._output,
                env=env,
                process_group=group,
            )
        except OSError:
            self._output.close()
            raise
        assert self._process.stdin and self._process.stdout
        self._pipes = self._process.stdin, self._process.stdout
        self._to, self._from = (pipe.fileno() for pipe in self._pipes)

    def exchange(self, line: bytes, seconds: float) -> bytes:
        """Send a line and return the answer, or raise `TimeoutError` or `EOFError`."""
        deadline = time.monotonic() + seconds
        try:
            return self._send_and_receive(line + b"\n", deadline)
        except (EOFError, OSError):
            raise (TimeoutError if time.monotonic() >= deadline else EOFError) from None

    def _send_and_receive(self, data: bytes, deadline: float) -> bytes:
        timer = threading.Timer(min(deadline - time.monotonic(), threading.TIMEOUT_MAX), self.kill)
        timer.start()
        try:
            while data:
                data = data[os.write(self._to, data) :]
            while (line := self._take_line()) is None:
                self._read()
            return line
        finally:
            timer.cancel()

    def _read(self) -> None:
        if not (data := os.read(self._from, OUTPUT_LIMIT)):
            raise EOFError
        self._unread += data

    def _take_line(self) -> bytes | None:
        line, ended, rest = self._unread.partition(b"\n")
        if not ended and len(line) < OUTPUT_LIMIT:
            return None
        self._unread = rest
        return line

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
        self._process.wait()
        for file in (*self._pipes, self._output):
            file.close()


class ProcessGroupChild(Child):
    """On POSIX the program shares a process group with a watchdog.

    That is a shell which waits on a pipe from us and then kills the group. However we end, even by
    SIGKILL, the pipe closes, and the program goes with all that it started.
    """

    def __init__(self, command: Sequence[str], env: Mapping[str, str]) -> None:
        watchdog = ("/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0")
        self._watchdog = subprocess.Popen(watchdog, stdin=subprocess.PIPE, process_group=0)
        try:
            super().__init__(command, env, self._watchdog.pid)
        except OSError:
            self._kill_group()
            raise
        os.set_blocking(self._to, False)
        self._writable, self._readable = select.poll(), select.poll()
        self._writable.register(self._to, select.POLLOUT)
        self._readable.register(self._from, select.POLLIN)

    def _send_and_receive(self, data: bytes, deadline: float) -> bytes:
        while data:
            try:
                data = data[os.write(self._to, data) :]
            except BlockingIOError:
                self._wait(self._writable, deadline)
        while (line := self._take_line()) is None:
            self._wait(self._readable, deadline)
            self._read()
        return line

    def _wait(self, pipe: "select.poll", deadline: float) -> None:
        # In slices, since something that the program started can hold the pipe after it has died.
        while not pipe.poll(1000 * max(0, min(0.2, deadline - time.monotonic()))):
            if time.monotonic() >= deadline:
                raise TimeoutError
            if self._process.poll() is not None and not pipe.poll(0):
                raise EOFError

    def close(self) -> None:
        self._kill_group()
        super().close()

    def _kill_group(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._watchdog.pid, signal.SIGKILL)
        self._watchdog.communicate()


start_child = ProcessGroupChild if os.name == "posix" else Child
