"""kill -9 at random instants, on SQLite."""

import math
import signal
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random

import trio

from pencilgames.protocol.games import GAMES

from ..bench.speed.report import MarkdownReport
from .audit import Audit
from .players import Crowd
from .servers import RestartableServer

#: Separate servers that are killed side by side, since each spends most of the run starting.
_SERVERS = 4
_KILLS = 200
_GAMES = list(GAMES)
_PAUSE = 0.005
#: One kill in so many is followed by another while the server starts and recovers its files.
_STARTS = 10


def kills(scratch: Path, rng: Random, length: float) -> list[str]:
    """200 kills under load: every acknowledged move, seat, token, tally and seed is kept."""
    each, audit = math.ceil(_KILLS * length / _SERVERS), Audit()
    with ExitStack() as stack:
        servers = [RestartableServer(scratch / f"server{n}", stack) for n in range(_SERVERS)]
        crowds = [Crowd(s.port, _GAMES, _PAUSE, rng) for s in servers]

        async def run() -> None:
            async with trio.open_nursery() as nursery:
                for server, crowd in zip(servers, crowds, strict=True):
                    nursery.start_soon(_kill_repeatedly, server, crowd, each, Random(rng.random()))
            for server, crowd in zip(servers, crowds, strict=True):
                await server.start()
                await audit.visit(crowd)

        trio.run(run)
    cut_off = sum(p.cut_off for crowd in crowds for table in crowd.tables for p in table.players)
    report = MarkdownReport()
    title = f"{each * _SERVERS} kills under load, and {each // _STARTS * _SERVERS} during a start"
    report.table(title, ["", "checked", "lost, doubled or changed"], audit.rows())
    report.say(f"The kills left {cut_off:,} moves without an answer, to be sent again.")
    return audit.faults() + [bug for server in servers for bug in server.bugs()]


async def _kill_repeatedly(
    server: RestartableServer, crowd: Crowd, kills: int, rng: Random
) -> None:
    await server.start()
    async with trio.open_nursery() as nursery:
        await crowd.begin(nursery)
        start_up = 0.0
        for kill in range(1, kills + 1):
            # Not all are back yet, so some kills fall on a hello or on a move's second sending.
            await crowd.moved_since(time.monotonic(), len(_GAMES) // 2)
            await server.signal_after(rng.uniform(0, 0.4), signal.SIGKILL)
            if not kill % _STARTS:
                server.launch()
                await server.signal_after(start_up * rng.uniform(0.6, 1), signal.SIGKILL)
            launched = time.monotonic()
            await server.start()
            start_up = time.monotonic() - launched
        await crowd.finish()
