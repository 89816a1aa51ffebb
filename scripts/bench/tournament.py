"""`python -m scripts.bench.tournament [--postgres]`: a Swiss of 256 bots and 8 rounds, twice.

The first run is killed 20 times, and every result is checked against the records and against what
the bots were told. In the second, two other players in a process of their own time their moves.
"""

import argparse
import gc
import json
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random
from typing import Any

import msgpack
import trio

from pencilgames.protocol.record import read_record, verify
from pencilgames.protocol.wire import TO_CLIENT_LIMIT, Frames
from tests.postgres import running_postgres

from ..soak.servers import LOOPBACK, RestartableServer

_BOTS, _ROUNDS, _KILLS = 256, 8, 20
_GAMES = _BOTS // 2 * _ROUNDS
_CUT_OFF = OSError, trio.BrokenResourceError

Message = dict[str, Any]


class WireClient:
    """A player who answers updates at random, and reconnects to any of `ports`."""

    def __init__(self, name: str, ports: Sequence[int], rng: Random) -> None:
        self.name, self._ports, self._rng = name, ports, rng
        self.token: str | None = None
        #: When each room's game was first seen, and when and how it was seen to end.
        self.began: dict[str, float] = {}
        self.ended: dict[str, tuple[float, float]] = {}
        self.update: Message = {}

    async def connect(self) -> None:
        self._stream = await trio.open_tcp_stream(LOOPBACK, self._rng.choice(self._ports))
        self._frames = Frames(TO_CLIENT_LIMIT)
        self.token = (await self.ask("hello", version=1, name=self.name, token=self.token))["token"]

    async def send(self, type: str, **fields: object) -> None:
        body = msgpack.packb({"type": type, **fields})
        await self._stream.send_all(len(body).to_bytes(4) + body)

    async def receive(self) -> Message:
        while (body := self._frames.pop()) is None:
            if not (data := await self._stream.receive_some()):
                raise ConnectionError
            self._frames.feed(data)
        message: Message = msgpack.unpackb(body)
        if message["type"] == "update":
            self.update = message
        return message

    async def ask(self, type: str, **fields: object) -> Message:
        await self.send(type, id=1, **fields)
        while "id" not in (reply := await self.receive()):
            pass
        if reply["type"] == "error":
            raise ConnectionError(reply)
        return reply

    def move(self, update: Message) -> Message:
        move = self._rng.choice(update["view"]["legal"])
        return {"room": update["room"], "turn": update["turn"], "move": move}

    async def play(self) -> None:
        while True:
            with suppress(*_CUT_OFF):
                while True:
                    if (update := await self.receive())["type"] == "update":
                        await self._answer(update)
            await self.reconnect()

    async def reconnect(self) -> None:
        while True:
            await self._stream.aclose()
            await trio.sleep(self._rng.uniform(0.1, 0.5))
            with suppress(*_CUT_OFF):
                return await self.connect()

    async def _answer(self, update: Message) -> None:
        room, seat, outcome = update["room"], update["seat"], update["outcome"]
        if outcome:
            points = float(seat in outcome["winners"]) if outcome["winners"] else 0.5
            self.ended.setdefault(room, (time.monotonic(), points))
        elif room not in self.ended:
            self.began.setdefault(room, time.monotonic())
        if seat in update["to_move"]:
            await self.send("move", **self.move(update))


async def _run(
    servers: list[RestartableServer], rng: Random, kills: int
) -> tuple[float, list[WireClient]]:
    """Play a tournament through, and raise unless all of it is right. Returns its start too."""
    ports = [server.port for server in servers]
    organiser, *bots = (WireClient(f"bot {n}", ports, Random(rng.random())) for n in range(257))
    for client in organiser, *bots:
        await client.connect()
    terms = {"game": "tictactoe", "format": "swiss", "rounds": _ROUNDS, "clock": {"per_move": 30}}
    code = (await organiser.ask("create_tournament", **terms))["tournament"]
    for bot in bots:
        await bot.ask("enter_tournament", tournament=code)
    started = time.monotonic()
    await organiser.ask("start_tournament", tournament=code)
    # Some kills fall anywhere in a round, and one just after each round, while the next is paired.
    marks = [_GAMES // _ROUNDS * n for n in range(_ROUNDS)][:kills]
    marks += rng.sample(range(_GAMES - 100), kills - len(marks))
    async with trio.open_nursery() as nursery:
        for bot in bots:
            nursery.start_soon(bot.play)
        for mark in sorted(marks):
            while sum(len(bot.ended) for bot in bots) < 2 * mark:
                await trio.sleep(0.005)
            await trio.sleep(rng.uniform(0, 0.3) * (mark < _GAMES - 2 * _BOTS))
            assert sum(len(bot.ended) for bot in bots) < 2 * _GAMES, "it ended before a kill"
            await rng.choice(servers).start()  # this kills it first
        await organiser.reconnect()
        while (info := await organiser.ask("tournament", tournament=code))["status"] != "over":
            await trio.sleep(0.5)
        await trio.sleep(1)
        nursery.cancel_scope.cancel()
    await _audit(organiser, info, bots)
    assert not [bug for server in servers for bug in server.bugs()]
    return started, bots


async def _audit(organiser: WireClient, info: Message, bots: list[WireClient]) -> None:
    names = {line["entrant"]: line["name"] for line in info["standings"]}
    rounds = (await organiser.ask("tournament_rounds", tournament=info["tournament"]))["rounds"]
    points, met = dict.fromkeys(names.values(), 0.0), Counter[frozenset[str]]()
    for boards in rounds:
        assert len({b[side] for b in boards for side in ("first", "second")}) == _BOTS
        for board in boards:
            (number,) = board["records"]
            record = read_record((await organiser.ask("record", record=number))["text"])
            verify(record)
            assert record.outcome and record.outcome.reason in ("three_in_a_row", "full_board")
            assert record.players == (names[board["first"]], names[board["second"]])
            winners = record.outcome.winners
            assert board["results"] == [("first", "second")[winners[0]] if winners else "tie"]
            for seat, name in enumerate(record.players):
                points[name] += seat in winners if winners else 0.5
            met[frozenset(record.players)] += 1
    assert len(rounds) == _ROUNDS and len(met) == _GAMES
    assert points == {line["name"]: line["points"] for line in info["standings"]}
    for bot in bots:
        assert len(bot.began) == len(bot.ended) == _ROUNDS
        assert sum(scored for _, scored in bot.ended.values()) == points[bot.name]


async def _bystanders(port: int) -> None:
    """Print the start and the length of each wait from a move to the opponent's update."""
    one, two = players = [WireClient(name, [port], Random(0)) for name in ("one", "two")]
    for player in players:
        await player.connect()
    room = (await one.ask("create", game="tictactoe"))["room"]
    await two.ask("join", room=room)
    while True:
        for player in players:
            await player.ask("ping")
        if one.update["outcome"]:
            for player in players:
                await player.ask("rematch", room=room)
            continue
        mover, other = players if one.update["to_move"] == [0] else players[::-1]
        began = time.monotonic()
        await mover.send("move", **mover.move(mover.update))
        while (await other.receive())["type"] != "update":
            pass
        print(json.dumps([began, time.monotonic() - began]), flush=True)
        await trio.sleep(0.002)


def _delays(started: float, bots: list[WireClient], waits: list[list[float]]) -> None:
    """A round is being paired from the last game's end until the first of the next begins."""
    began = [sorted(times) for times in zip(*(sorted(b.began.values()) for b in bots), strict=True)]
    ends = (sorted(when for when, _ in bot.ended.values()) for bot in bots)
    ended = [started, *(max(times) for times in zip(*ends, strict=True))]
    spans = {
        "before the tournament": [(0.0, started)],
        "while a round is paired": [(ended[n], began[n][0]) for n in range(_ROUNDS)],
        "while its 128 rooms open": [(times[0], times[-1]) for times in began],
        "the whole tournament": [(started, ended[-1])],
    }
    print(f"{_GAMES} games with no kill: {ended[-1] - started:.1f} s.")
    print("\n| another player's move | moves | median, ms | 99%, ms | longest, ms |")
    print("|---" * 5 + "|")
    for name, within in spans.items():
        found = sorted(w for at, w in waits if any(at < b and at + w > a for a, b in within))
        figures = (f"{1000 * found[int(share * (len(found) - 1))]:.1f}" for share in (0.5, 0.99, 1))
        print(f"| {name} | {len(found)} | {' | '.join(figures)} |")


async def _main(folder: Path, stack: ExitStack, run: str, arguments: argparse.Namespace) -> None:
    settings = {}
    if arguments.postgres:
        settings["database"] = stack.enter_context(running_postgres()).new_database()
    numbers = range(3 if arguments.postgres else 1)
    servers = [RestartableServer(folder / str(n), stack, **settings) for n in numbers]
    for server in servers:
        await server.start()
    rng, began = Random(arguments.seed), time.monotonic()
    if run == "kills":
        await _run(servers, rng, _KILLS)
        print(
            f"{_GAMES} games through {_KILLS} kills, all right: {time.monotonic() - began:.0f} s."
        )
        return
    command = [sys.executable, "-m", __spec__.name, "--bystanders", str(servers[0].port)]
    with (folder / "waits").open("w") as log:
        process = await trio.lowlevel.open_process(command, stdout=log)
    try:
        await trio.sleep(5)
        started, bots = await _run(servers, rng, 0)
    finally:
        process.kill()
        await process.wait()
    _delays(
        started, bots, [json.loads(line) for line in (folder / "waits").read_text().splitlines()]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", nargs="?", choices=("kills", "delay"), help="without one, both")
    parser.add_argument("--postgres", action="store_true", help="three servers on PostgreSQL")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--bystanders", type=int, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    gc.disable()  # a collection here would look like the server's delay
    if arguments.bystanders:
        trio.run(_bystanders, arguments.bystanders)
    for run in [arguments.run] if arguments.run else ("kills", "delay"):
        with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch, ExitStack() as stack:
            trio.run(_main, Path(scratch), stack, run, arguments)
