"""The computer as a player. It thinks in other processes, so no screen or server waits for it."""

import math
import os
import random
import threading
import time
from contextlib import suppress
from typing import Self

import trio

from pencilgames.client.engines import (
    check_level,
    installed_levels,
    is_light,
    level_up_to,
    needs_extra,
    stand_in,
)
from pencilgames.client.engines.level import CLOCK_SHARE, THINKING_SECONDS, Progress
from pencilgames.client.runner.pool import WorkerPool
from pencilgames.client.runner.process import BotProcess, Forfeit
from pencilgames.client.runner.turn import Prepare, Turn, online_game_id
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games import find_game
from pencilgames.protocol.messages import Update
from pencilgames.protocol.options import Options

#: Seconds after which a level that has not answered is taken to be stuck.
_STUCK_SECONDS = 60


class Computer:
    """Plays any number of seats, spending at most `seconds` on a move.

    Light levels have two processes of their own, of which one player never holds both. The others
    have one for each core, up to four. Players take turns at them.

    An async context manager. No process is started until one is needed, and none outlives it.
    """

    def __init__(self, seconds: float = THINKING_SECONDS, niceness: int = 0) -> None:
        self.levels = installed_levels()
        self._seconds = seconds
        cores = min(os.cpu_count() or 1, 4)
        self._light = WorkerPool(2, share=1, niceness=niceness)
        self._heavy = WorkerPool(cores, share=cores, niceness=niceness)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._light.close()
        self._heavy.close()

    async def prepare(
        self, game: str, level: str, options: Options, progress: Progress, player: int = 0
    ) -> None:
        """Get a level ready ahead of its first move. Optional: `choose` sees to it too."""
        wanted = Prepare(game, level_up_to(find_game(game), check_level(level)), dict(options))
        if wanted.level == "random":  # which needs no process
            return
        pool = self._pool(wanted.level)
        while state := await pool.run(player, game, lambda process, _: process.prepare(wanted)):
            if state[0]:
                progress(*state)

    async def choose(self, level: str, update: Update, options: Options, player: int = 0) -> str:
        """A move for `update.seat`, or a `Failure`. Cancelling it stops the thinking.

        `player` identifies the person for whom the work is done. A game without that level is
        played at its strongest below. While a clock runs, a lower level also stands in for one
        that is still getting ready.
        """
        level = check_level(level)
        with suppress(Forfeit):  # The process may have been killed, and a new one will do.
            return await self._choose(level, update, dict(options), player)
        try:
            return await self._choose(level, update, dict(options), player)
        except Forfeit as forfeit:
            raise Failure(f"The computer ({level}) could not move: {forfeit}.") from forfeit

    async def _choose(
        self, level: str, update: Update, options: dict[str, object], player: int
    ) -> str:
        game, seat, asked = find_game(update.game), update.seat, time.monotonic()
        assert seat is not None
        spare = update.clocks[seat] * CLOCK_SHARE if update.clocks else math.inf
        seconds, game_id = min(self._seconds, spare), online_game_id(update)

        def think(process: BotProcess, cancelled: threading.Event) -> str | None:
            """None while the level is getting ready."""
            if process.prepare(Prepare(game.name, level, options)) or cancelled.is_set():
                return None
            # Time spent waiting comes out of the thinking, so a queue soon clears.
            left = max(seconds - (time.monotonic() - asked), seconds / 5, 0.01)
            seen, seed = (update.view, update.last), random.getrandbits(32)
            turn = Turn(game.name, game_id, seat, options, *seen, left, seed, level=level)
            return process.choose(turn, left + _STUCK_SECONDS, cancelled)

        while (level := level_up_to(game, level)) != "random":
            if (move := await self._pool(level).run(player, game_id, think)) is not None:
                return move
            # A level that does not compile waits just for its process to start.
            patience = seconds / 2 if update.clocks and needs_extra(level) else spare
            if time.monotonic() - asked > patience:
                level = stand_in(level)
        await trio.lowlevel.checkpoint()
        return game.random_move(update.view, seat, random.Random())

    def _pool(self, level: str) -> WorkerPool:
        return self._light if is_light(level) else self._heavy
