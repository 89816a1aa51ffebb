"""Pairing and standings in a child process, where they are too slow for the server's own thread.

A thread would not do: it holds the GIL for 5 ms each time that the server makes a system call.
"""

import logging
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import msgspec
import trio

from pencilgames.protocol import tournaments as pure
from pencilgames.server.scheduler import Scheduler

logger = logging.getLogger(__name__)

T = TypeVar("T")

#: Standings of so many pairings take some five milliseconds.
_SMALL = 1100
_IDLE_SECONDS = 60
_LONGEST_SECONDS = 300
# Importing the server would double the time to start. The child ends when its input does.
_PROGRAM = """
import sys, msgspec
from pencilgames.protocol import tournaments
for line in sys.stdin.buffer:
    name, state = msgspec.json.decode(line, type=tuple[str, tournaments.Tournament])
    sys.stdout.buffer.write(msgspec.json.encode(getattr(tournaments, name)(state)) + b"\\n")
    sys.stdout.buffer.flush()
"""


class PairingWorker:
    """The process is started when it is needed, and stopped when it has been idle for a minute."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._process: trio.Process | None = None
        self._turn = trio.Lock()
        self._life = trio.CancelScope()

    async def next_round(self, state: pure.Tournament) -> pure.Tournament | None:
        matches = state.format == "swiss" and len(state.rounds) < pure.planned_rounds(state)
        if not matches and _is_small(state):
            return pure.next_round(state)
        latest = await self._call(pure.pair_round, state, pure.Round)
        return msgspec.structs.replace(state, rounds=(*state.rounds, latest)) if latest else None

    async def standings(self, state: pure.Tournament) -> list[pure.EntrantScore]:
        if _is_small(state):
            return pure.standings(state)
        return await self._call(pure.standings, state, list[pure.EntrantScore])

    async def _call(
        self, work: Callable[[pure.Tournament], T], state: pure.Tournament, kind: type[T]
    ) -> T:
        async with self._turn:
            self._life.deadline = trio.current_time() + _LONGEST_SECONDS
            try:
                answer = await self._ask(msgspec.json.encode((work.__name__, state)) + b"\n")
            except (OSError, trio.BrokenResourceError, trio.ClosedResourceError) as error:
                logger.warning("Pairing on a thread, since its process failed: %s", error)
                self._life.cancel()
                return await trio.to_thread.run_sync(work, state, abandon_on_cancel=True)
            except trio.Cancelled:
                self._life.cancel()  # or its answer would be taken for the next question's
                raise
            self._life.deadline = trio.current_time() + _IDLE_SECONDS
            return msgspec.json.decode(answer, type=kind)

    async def _ask(self, line: bytes) -> bytearray:
        if not self._process or self._life.cancel_called or self._process.returncode is not None:
            self._life.cancel()
            self._life = trio.CancelScope(relative_deadline=_LONGEST_SECONDS)
            self._process = await trio.lowlevel.open_process(
                [sys.executable, "-P", "-c", _PROGRAM],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )
            self._scheduler.spawn(_end_with, self._life, self._process)
        assert self._process.stdin and self._process.stdout
        await self._process.stdin.send_all(line)
        answer = bytearray()
        while not answer.endswith(b"\n"):
            if not (data := await self._process.stdout.receive_some()):
                raise OSError("it gave no answer")
            answer += data
        return answer


def _is_small(state: pure.Tournament) -> bool:
    return sum(map(len, state.rounds)) * (1 + state.games // 20) <= _SMALL


async def _end_with(life: trio.CancelScope, process: trio.Process) -> None:
    try:
        with life:
            await process.wait()
    finally:
        with suppress(OSError):
            process.kill()
        with trio.CancelScope(shield=True):
            await process.wait()
            if process.stdio:
                await process.stdio.aclose()
