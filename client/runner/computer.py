"""The computer as a player. It thinks in other processes, so no screen or server waits for it."""

import math
import os
import random
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Self, TypeVar

import trio

from pencilgames.client.engines import LEVELS, check_level, installed_levels, level_up_to
from pencilgames.client.engines.level import CLOCK_SHARE, THINKING_SECONDS, Progress
from pencilgames.client.runner.process import BotProcess, Forfeit
from pencilgames.client.runner.turn import Prepare, Turn
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games import find_game
from pencilgames.protocol.messages import Update
from pencilgames.protocol.options import Options

T = TypeVar("T")

#: Seconds after which a level that has not answered is taken to be stuck.
_STUCK_SECONDS = 60


class _LevelWorker:
    def __init__(self) -> None:
        self.process = BotProcess()
        self.queue = trio.Lock()
        self.load = 0


async def _in_thread(work: Callable[..., T], *args: object) -> T:
    return await trio.to_thread.run_sync(work, *args, abandon_on_cancel=True)


class Computer:
    """Plays any number of seats, spending at most `seconds` on a move.

    An async context manager. No process is started until one is needed, and none outlives it.
    """

    def __init__(self, seconds: float = THINKING_SECONDS) -> None:
        self.levels = installed_levels()
        self._seconds = seconds
        self._workers = [_LevelWorker() for _ in range(min(os.cpu_count() or 1, 4))]

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        for worker in self._workers:
            worker.process.close()

    async def prepare(self, game: str, level: str, options: Options, progress: Progress) -> None:
        """Get a level ready ahead of its first move. Optional: `choose` sees to it too."""
        wanted = Prepare(game, level_up_to(find_game(game), check_level(level)), dict(options))
        worker = self._workers[0]
        while True:
            async with worker.queue:
                if not (state := await _in_thread(worker.process.prepare, wanted)):
                    return
            if state[0]:
                progress(*state)

    async def choose(self, level: str, update: Update, options: Options, player: int = 0) -> str:
        """A move for `update.seat`, or a `Failure`. Safe to cancel.

        `player` identifies the person for whom the work is done.

        A game without that level is played at its strongest below. While a clock runs, a lower
        level also stands in for one that is still getting ready.
        """
        level = check_level(level)
        try:
            return await self._choose(level, update, dict(options))
        except Forfeit:
            pass  # The process may have been killed from outside, and a new one will do.
        try:
            return await self._choose(level, update, dict(options))
        except Forfeit as forfeit:
            raise Failure(f"The computer ({level}) could not move: {forfeit}.") from forfeit

    async def _choose(self, level: str, update: Update, options: dict[str, object]) -> str:
        game, seat, asked = find_game(update.game), update.seat, trio.current_time()
        assert seat is not None
        spare = update.clocks[seat] * CLOCK_SHARE if update.clocks else math.inf
        seconds = min(self._seconds, spare)
        async with self._least_busy() as worker:
            while (level := level_up_to(game, level)) != "random":
                async with worker.queue:
                    wanted = Prepare(game.name, level, options)
                    if not await _in_thread(worker.process.prepare, wanted):
                        # Time spent waiting comes out of the thinking, so a queue soon clears.
                        left = max(seconds - (trio.current_time() - asked), seconds / 5, 0.01)
                        game_id = f"{update.room}-{update.number}-{seat}"
                        seed = random.getrandbits(32)
                        view, last = update.view, update.last
                        turn = Turn(
                            game.name, game_id, seat, options, view, last, left, seed, level
                        )
                        return await _in_thread(worker.process.choose, turn, left + _STUCK_SECONDS)
                # Only the strongest level compiles. The others wait just for the process to start.
                patience = seconds / 2 if update.clocks and level == LEVELS[-1] else spare
                if trio.current_time() - asked > patience:
                    level = LEVELS[LEVELS.index(level) - 1]
        await trio.lowlevel.checkpoint()
        return game.random_move(update.view, seat, random.Random())

    @asynccontextmanager
    async def _least_busy(self) -> AsyncIterator[_LevelWorker]:
        worker = min(self._workers, key=lambda worker: worker.load)
        worker.load += 1
        try:
            yield worker
        finally:
            worker.load -= 1
