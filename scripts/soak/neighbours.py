"""The latency of normal players, with and without misbehaving clients on the server."""

import resource
import socket
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from random import Random

import trio

from pencilgames.client.net.tasks import first_of
from pencilgames.protocol import messages as m
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.wire import TO_CLIENT_LIMIT, Frames, frame

from ..bench.speed import machine
from ..bench.speed.figures import Series
from ..bench.speed.load import Load, Pace
from ..bench.speed.process import on_cores
from ..bench.speed.report import COLUMNS, MarkdownReport
from ..bench.speed.rig import ROOMS, Rig
from .servers import LOOPBACK, within

_SILENT = 1000
_PACE = Pace(1000)
_QUIET_SECONDS, _NOISY_SECONDS = 7, 32
#: Memory is flat if its peak in the second half is no further above its peak in the first.
_FLAT_MIB = 2
_IGNORED_SECONDS = 10


class _BadClients:
    """Silent, non-reading and flooding clients. `counts` has their drops and replies."""

    def __init__(self, port: int, rooms: Sequence[str]) -> None:
        self.counts: Counter[str] = Counter()
        self._port, self._rooms = port, rooms
        self._numbers = count()
        self._connected, self._stop = threading.Event(), threading.Event()

    @contextmanager
    def running(self) -> Iterator[None]:
        with ThreadPoolExecutor(1) as thread:
            running = thread.submit(trio.run, self._run)
            running.add_done_callback(lambda _: self._connected.set())
            try:
                self._connected.wait()
                yield
            finally:
                self._stop.set()
                if error := running.exception():
                    raise first_of(error)

    async def _run(self) -> None:
        async with trio.open_nursery() as nursery:
            with within("the silent connections to open"):
                for number in range(_SILENT):
                    await nursery.start(self._keep_silent, number % 2 == 0)
            nursery.start_soon(self._never_read)
            nursery.start_soon(self._flood)
            self._connected.set()
            await trio.to_thread.run_sync(self._stop.wait, abandon_on_cancel=True)
            nursery.cancel_scope.cancel()

    def _connect(self, *requests: m.AnyRequest) -> trio.SocketStream:
        """This blocks, and so takes far less of the load's core than trio's way does."""
        sock = socket.create_connection((LOOPBACK, self._port))
        sock.sendall(b"".join(map(frame, requests)))
        return trio.SocketStream(trio.socket.from_stdlib_socket(sock))

    def _hello(self) -> m.Hello:
        return m.Hello(m.VERSION, f"bad client {next(self._numbers)}")

    async def _keep_silent(self, says_hello: bool, task_status: trio.TaskStatus[None]) -> None:
        stream = self._connect(*[self._hello()] * says_hello)
        task_status.started()
        while True:
            async with stream:
                async for _ in stream:
                    pass
            self.counts["silent"] += 1
            stream = self._connect(*[self._hello()] * says_hello)

    async def _never_read(self) -> None:
        """It watches every room and keeps asking for their list."""
        while True:
            with suppress(trio.BrokenResourceError):
                async with self._connect(self._hello(), *map(m.Watch, self._rooms)) as stream:
                    stream.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
                    while True:
                        await stream.send_all(frame(m.List()) * 10)
                        await trio.sleep(0.1)
            self.counts["unread"] += 1

    async def _flood(self) -> None:
        """It sends as fast as the socket takes, into a normal room."""
        room = self._rooms[0]
        requests: list[m.AnyRequest] = [m.Ping(), m.List(), m.Watch(room)]
        requests += m.Say(room, "x" * 400), m.Move(room, 0, "a1")
        flood, frames = b"".join(map(frame, requests)) * 100, Frames(TO_CLIENT_LIMIT)

        ok = frame(m.Ok())[4:]

        async def send() -> None:
            while True:
                await stream.send_all(flood)

        stream = self._connect(self._hello(), m.Watch(room))
        async with stream, trio.open_nursery() as nursery:
            nursery.start_soon(send)
            with trio.move_on_after(_IGNORED_SECONDS) as timeout:
                async for data in stream:
                    frames.feed(bytes(data))
                    while (body := frames.pop()) is not None:
                        self.counts["flood"] += 1
                        if body == ok:
                            timeout.deadline = trio.current_time() + _IGNORED_SECONDS
            raise Failure("The server stopped answering a client that sends too fast.")


def neighbours(scratch: Path, rng: Random, length: float) -> list[str]:
    """Normal players beside 1,000 silent connections, one that never reads and one that floods."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    quiet, noisy = Series(), Series()

    def measure(load: Load, series: Series, seconds: float) -> list[float]:
        memory = []
        for _ in range(max(2, round(seconds * length))):
            series.slices.append(load.measure(_PACE, 1, rng.getrandbits(31)))
            memory.append(load.servers[0].resident_mib())
        return memory

    # Leaving the block checks every normal player's board and tally by the rules.
    with on_cores([machine.LOAD_CORE]), Rig(scratch, [], 1).load() as load:
        load.play_until(moves=20_000)
        bad_clients = _BadClients(load.servers[0].port, load.seats.codes)
        quiet_memory = measure(load, quiet, _QUIET_SECONDS)
        with bad_clients.running():
            memory = measure(load, noisy, _NOISY_SECONDS)
        load.measure(_PACE, 1, 0)  # while the server closes their connections
        quiet_memory += measure(load, quiet, _QUIET_SECONDS)
    _report(quiet, noisy, quiet_memory, memory, bad_clients.counts)
    return []


def _peaks(memory: list[float]) -> tuple[float, float]:
    half = len(memory) // 2
    return max(memory[:half]), max(memory[half:])


def _report(
    quiet: Series,
    noisy: Series,
    quiet_memory: list[float],
    memory: list[float],
    counts: Counter[str],
) -> None:
    report = MarkdownReport()
    columns = "p50 ms", "p99 ms", "worst ms", "server busy", "all else"
    rows = [
        (name, *(COLUMNS[head](series) for head in columns), *_peaks(mib))
        for name, series, mib in (
            ("alone, before and after", quiet, quiet_memory),
            ("with bad neighbours", noisy, memory),
        )
    ]
    heads = ["", *columns, "peak MiB, first half", "second half"]
    report.table(f"{ROOMS} normal rooms at {_PACE.rate:,} moves a second", heads, rows)
    report.say(
        f"The server dropped {counts['silent']:,} connections that said no hello, and the client "
        f"that never reads {counts['unread']} times; all came back. It sent the one that floods "
        f"{counts['flood']:,} messages."
    )
    allowed = round(2 * quiet.latency(99).value + 5, 1)
    report.target("p99 with bad neighbours", noisy.latency(99).value, "at most", allowed, "ms")
    first, second = _peaks(memory)
    report.target("growth of memory", second - first, "at most", _FLAT_MIB, "MiB")
    report.conclude()
