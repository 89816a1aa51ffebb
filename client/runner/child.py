"""A program that answers a line with a line, cannot hang us, and does not outlive us."""

import os
import select
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from pencilgames.client.runner.output import OUTPUT_LIMIT, OutputPipe

#: Seconds between two calls of the `watch` of `Child.exchange`.
_WATCH_SECONDS = 0.02

Watch = Callable[[], object]


class Child:
    """A running program, on any system. A timer ends one that is late.

    `output` holds what it writes to standard error.
    """

    def __init__(self, command: Sequence[str], env: Mapping[str, str], **popen: Any) -> None:
        self._late = False
        self._unread = b""
        self.output = OutputPipe()
        try:
            self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self.output.writer,
                env=env,
                **popen,
            )
        finally:
            self.output.start()
        self.pid = self._process.pid
        assert self._process.stdin and self._process.stdout
        self._pipes = self._process.stdin, self._process.stdout
        self._to, self._from = (pipe.fileno() for pipe in self._pipes)

    def exchange(self, line: bytes, seconds: float, watch: Watch = lambda: None) -> bytes:
        """Send a line and return the answer, or raise `TimeoutError` or `EOFError`.

        On POSIX, `watch` is called again and again meanwhile, and what it raises ends the wait.
        """
        deadline = time.monotonic() + seconds
        try:
            return self._send_and_receive(line + b"\n", deadline, watch)
        except (EOFError, OSError):
            late = self._late or time.monotonic() >= deadline
            raise (TimeoutError if late else EOFError) from None

    def _time_out(self) -> None:
        self._late = True  # a timer can fire a tick before Windows's clock says so
        self.kill()

    def _send_and_receive(self, data: bytes, deadline: float, watch: Watch) -> bytes:
        seconds = min(deadline - time.monotonic(), threading.TIMEOUT_MAX)
        timer = threading.Timer(seconds, self._time_out)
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
        for file in self._pipes:
            file.close()


class JobChild(Child):
    """On Windows the program is in a job object, which ends it with all that it started."""

    #: It must start nothing before it is in the job, and Ctrl-C is for us alone.
    _SUSPENDED, _NEW_GROUP = 0x4, 0x200

    def __init__(self, command: Sequence[str], env: Mapping[str, str]) -> None:
        from pencilgames.client.runner.windows_job import Job

        # Windows itself looks only for an .exe, and would miss npx.cmd.
        program = os.path.abspath(found) if (found := shutil.which(command[0])) else command[0]
        flags = self._SUSPENDED | self._NEW_GROUP
        super().__init__([program, *command[1:]], env, creationflags=flags)
        self._job = Job()
        self._job.adopt(self.pid)

    def kill(self) -> None:
        self._job.kill()
        super().kill()

    def close(self) -> None:
        super().close()
        self._job.close()


if sys.platform == "win32":
    start_child = JobChild
else:
    from pencilgames.client.runner.output import poll_for

    class ProcessGroupChild(Child):
        """On POSIX the program shares a process group with a watchdog.

        That is a shell which waits on a pipe from us and then kills the group. However we end,
        even by SIGKILL, the pipe closes, and the program goes with all that it started.
        """

        def __init__(self, command: Sequence[str], env: Mapping[str, str]) -> None:
            watchdog = ("/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0")
            self._watchdog = subprocess.Popen(watchdog, stdin=subprocess.PIPE, process_group=0)
            try:
                super().__init__(command, env, process_group=self._watchdog.pid)
            except OSError:
                self._kill_group()
                raise
            os.set_blocking(self._to, False)
            self._writable = poll_for(self._to, select.POLLOUT)
            self._readable = poll_for(self._from, select.POLLIN)

        def _send_and_receive(self, data: bytes, deadline: float, watch: Watch) -> bytes:
            while data:
                try:
                    data = data[os.write(self._to, data) :]
                except BlockingIOError:
                    self._wait(self._writable, deadline, watch)
            while (line := self._take_line()) is None:
                self._wait(self._readable, deadline, watch)
                self._read()
            return line

        def _wait(self, pipe: "select.poll", deadline: float, watch: Watch) -> None:
            # In slices, since what the program started can hold the pipe after it has died.
            while not pipe.poll(1000 * max(0, min(_WATCH_SECONDS, deadline - time.monotonic()))):
                if time.monotonic() >= deadline:
                    raise TimeoutError
                if self._process.poll() is not None and not pipe.poll(0):
                    raise EOFError
                watch()

        def close(self) -> None:
            self._kill_group()
            super().close()

        def _kill_group(self) -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._watchdog.pid, signal.SIGKILL)
            self._watchdog.communicate()

    start_child = ProcessGroupChild
