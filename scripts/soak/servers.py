"""Servers that can be killed or frozen, and started again at the same address."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import trio

from pencilgames.protocol.errors import Failure

LOOPBACK = "127.0.0.1"
_TIMEOUT_SECONDS = 60


@contextmanager
def within(what: str) -> Iterator[None]:
    """Raise `Failure`, naming `what`, if the block takes too long."""
    with trio.move_on_after(_TIMEOUT_SECONDS) as scope:
        yield
    if scope.cancelled_caught:
        raise Failure(f"Waited {_TIMEOUT_SECONDS} s for {what}.")


def reserve_port(stack: ExitStack) -> int:
    """Bound but never listening, a socket keeps its port ours while a server is down."""
    holder = stack.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind((LOOPBACK, 0))
    return int(holder.getsockname()[1])


class RestartableServer:
    """`pencilgames serve` with the default settings but for `settings`. `stack` ends it."""

    def __init__(self, folder: Path, stack: ExitStack, **settings: str) -> None:
        folder.mkdir()
        self.port, self.health_port = reserve_port(stack), reserve_port(stack)
        settings |= {"host": LOOPBACK, "port": str(self.port), "data": str(folder)}
        if "balancers" in settings:
            settings["metrics_port"] = str(self.health_port)
        self._environment = {
            **{name: v for name, v in os.environ.items() if not name.startswith("PENCILGAMES_")},
            **{f"PENCILGAMES_{key.upper()}": value for key, value in settings.items()},
            "XDG_CONFIG_HOME": str(folder),
        }
        self._log = folder / "log"
        self._process: subprocess.Popen[bytes] | None = None
        stack.callback(self.kill)

    def launch(self) -> subprocess.Popen[bytes]:
        self.kill()
        with self._log.open("ab") as log:
            command = [sys.executable, "-m", "pencilgames", "serve"]
            self._process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=log, env=self._environment
            )
        return self._process

    async def start(self) -> None:
        output = self.launch().stdout
        assert output
        with within("a server to start"):
            await trio.lowlevel.wait_readable(output)
        if not output.readline().startswith(b"listening on"):
            raise Failure(f"A server did not start:\n{self._log.read_text()[-2000:]}")

    async def signal_after(self, seconds: float, number: signal.Signals) -> float:
        """Returns when it was sent. A thread sends it, so its time is independent of our tasks."""

        def send() -> float:
            time.sleep(seconds)
            if not self._process or self._process.poll() is not None:
                raise Failure(f"A server stopped by itself:\n{self._log.read_text()[-2000:]}")
            self._process.send_signal(number)
            return time.monotonic()

        return await trio.to_thread.run_sync(send)

    def kill(self) -> None:
        if process := self._process:
            self._process = None
            with process:
                process.kill()

    def bugs(self) -> list[str]:
        """The tracebacks that it has logged. Their lines are indented."""
        text = self._log.read_text().replace("\n  ", "\r")
        return [line.replace("\r", "\n  ") for line in text.split("\n") if "\r" in line]
