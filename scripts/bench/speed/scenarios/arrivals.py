"""The players' latency while others come and go: in the lobby, and all at once over TLS."""

import socket
import ssl
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import count

import trio

from pencilgames.protocol import messages as m
from pencilgames.protocol.wire import frame

from .. import side_load, tls
from ..figures import Series
from ..load import Pace
from ..report import LATENCY, SHARES, MarkdownReport
from ..rig import RATE, ROOMS, Rig
from ..seating import OURS_TLS
from ..side_load import LightClient
from .crowd import CONNECTIONS, WARM_MOVES

_FOLLOWERS, _ARRIVALS = 200, 100
_PACE = Pace(RATE, spin=False)


async def _come_and_go(port: int, counts: Counter[str], task_status: trio.TaskStatus[None]) -> None:
    """Each visitor stays for two seconds. One of the followers times the news of their coming."""
    arrived: dict[str, float] = {}

    async def visit(name: str) -> None:
        with LightClient(port) as visitor:
            await visitor.ask(m.Hello(m.VERSION, name))
            arrived[name] = time.monotonic()
            counts["arrivals"] += 1
            await trio.sleep(2)

    async def read_news(follower: LightClient) -> None:
        while True:
            for person in (await follower.push("presence"))["players"]:
                if when := arrived.pop(person["name"], None):
                    counts["shown"] += 1
                    counts["ms"] += round((time.monotonic() - when) * 1e3)

    async with trio.open_nursery() as nursery:
        for number in range(_FOLLOWERS):
            follower = LightClient(port)
            await follower.ask(m.Hello(m.VERSION, f"follower {number}"), m.FollowLobby())
            nursery.start_soon(follower.drain if number else partial(read_news, follower))
        start = trio.current_time()
        for number in count():
            await trio.sleep_until(start + number / _ARRIVALS)
            nursery.start_soon(visit, f"visitor {number}")
            if number == 2 * _ARRIVALS:
                task_status.started()


def lobby(rig: Rig, report: MarkdownReport) -> None:
    """10,000 connected and 200 of them in the lobby, with 100 arrivals and departures a second."""
    with rig.load(rooms=(CONNECTIONS - _FOLLOWERS) // 2) as load:
        load.play_until(moves=WARM_MOVES)
        series = rig.interleave({"nobody in the lobby": load}, _PACE, slices=10, seconds=1)
        with side_load.running([partial(_come_and_go, load.servers[0].port)]) as side:
            series |= rig.interleave({"with the lobby": load}, _PACE, slices=20, seconds=1)
    title = f"{CONNECTIONS:,} connections, {RATE:,} moves a second, and the lobby"
    report.series(title, series, *LATENCY, *SHARES)
    counts = side.counts
    report.say(
        f"{counts['arrivals']:,} came and went. A follower was told of {counts['shown']:,}, "
        f"on average {counts['ms'] / max(1, counts['shown']):.0f} ms after their welcome."
    )


async def _storm(port: int, counts: Counter[str], task_status: trio.TaskStatus[None]) -> None:
    """Every first flight is made beforehand, so that they come faster than they can be served."""
    context, sessions = tls.trusting_context(), []
    for _ in range(CONNECTIONS):
        incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        sessions.append((context.wrap_bio(incoming, outgoing), incoming, outgoing))
        with suppress(ssl.SSLWantReadError):
            sessions[-1][0].do_handshake()

    async def sign_in(sock: trio.socket.SocketType, number: int) -> None:
        session, incoming, outgoing = sessions[number]
        hello = frame(m.Hello(m.VERSION, f"newcomer {number}"))
        with suppress(ConnectionError):
            await sock.connect(("127.0.0.1", port))
            while True:
                with suppress(ssl.SSLWantReadError):
                    hello = hello and hello[session.write(hello) :]
                    counts["welcomed"] += b"welcome" in session.read()
                    break
                await sock.send(outgoing.read())
                if not incoming.write(await sock.recv(2**14)):
                    break
        counts["ms"] = round((time.monotonic() - start) * 1e3)

    sockets = [trio.socket.socket(socket.AF_INET) for _ in sessions]
    task_status.started()
    await trio.sleep(0.1)
    start = time.monotonic()
    async with trio.open_nursery() as nursery:
        for number, sock in enumerate(sockets):
            nursery.start_soon(sign_in, sock, number)
            if not number % 100:
                await trio.lowlevel.checkpoint()


def storm(rig: Rig, report: MarkdownReport) -> None:
    """200 rooms playing over TLS while 10,000 clients make their handshakes at once."""
    with rig.load(OURS_TLS) as load:
        load.play_until(moves=WARM_MOVES)
        series = rig.interleave({"before": load}, _PACE, slices=5, seconds=1)
        series["during"] = during = Series()
        with side_load.running([partial(_storm, load.servers[0].port)]) as side:
            while not side.has_finished():
                during.slices.append(load.measure(_PACE, 1, len(during.slices)))
    title = f"{ROOMS} rooms over TLS, {RATE:,} moves a second, and {CONNECTIONS:,} handshakes"
    report.series(title, series, *LATENCY, *SHARES)
    report.say(
        f"{side.counts['welcomed']:,} were welcomed, within {side.counts['ms'] / 1e3:.1f} s."
    )
