"""Running tournaments: counting results, pairing rounds, and opening and closing their rooms.

One server runs each tournament, and another takes over if it dies. Nothing rests on that but who
plays the computer's seats: every step is worked out from the store and saved by compare-and-set,
so a step that two servers take, or one takes twice, counts once.
"""

import logging
import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice

import trio
from msgspec.structs import replace

from pencilgames.protocol import tournaments as pure
from pencilgames.protocol.errors import Refused
from pencilgames.server.config import CurrentConfig
from pencilgames.server.model import tournament as steps
from pencilgames.server.model.events import PlayerRemoved, Resync, TournamentStored
from pencilgames.server.model.tournament import BoardGame, Competition
from pencilgames.server.rooms.registry import RoomRegistry
from pencilgames.server.store import tournaments as stored
from pencilgames.server.store.base import unavailable
from pencilgames.server.tournaments.registry import TournamentRegistry

logger = logging.getLogger(__name__)

_DAY = 86400
_POLL_SECONDS = 1
_SWEEP_SECONDS = 3600
#: How often to look for rooms that have been closed and entrants who have been removed.
_CHECK_SECONDS = 2
#: Everyone's moves wait for the commit that opens or closes rooms, so each has only so many.
_ROOMS_AT_ONCE = 4
#: After downtime, entrants' clocks wait this long for them. A client tries again within it.
_RETURN_SECONDS = 5
_FINISHED = "This game of the tournament is over."
_STOPPED = "The tournament has no more need of this game. See its standings."


class TournamentRunners:
    """Keeps a `TournamentRunner` going for each tournament that is this server's to run."""

    def __init__(
        self, tournaments: TournamentRegistry, rooms: RoomRegistry, current: CurrentConfig
    ) -> None:
        self._tournaments = tournaments
        self._rooms = rooms
        self._current = current
        self._store = store = rooms.store
        self._running: dict[str, TournamentRunner] = {}
        self._look = trio.Event()
        store.events.subscribe(TournamentStored, self._on_stored)
        store.events.subscribe(PlayerRemoved, self._on_player_removed)
        store.events.subscribe(Resync, self._on_resync)
        store.scheduler.spawn(self._find_work)
        store.scheduler.spawn(self._sweep_hourly)

    def _on_stored(self, event: TournamentStored) -> None:
        if runner := self._running.get(event.code):
            runner.wake.set()
        elif event.active and event.changed:
            self._look.set()

    def _on_player_removed(self, event: PlayerRemoved) -> None:
        self._store.scheduler.spawn(self._withdraw_if_banned, event.player)

    async def _withdraw_if_banned(self, player: int) -> None:
        store = self._store
        with suppress(Refused):  # a runner looks at the bans too
            for code in await store.read(stored.of_player, player):
                if banned := await store.read(stored.banned_players, code, store.now()):
                    command = partial(steps.without_players, players=banned)
                    await self._tournaments.change(code, command)

    def _on_resync(self, _: Resync) -> None:
        self._look.set()
        for runner in self._running.values():
            runner.wake.set()

    async def _find_work(self) -> None:
        """A lone server looks only when it has been told of a change."""
        store = self._store
        with suppress(Refused):
            for player in await store.read(stored.active_players):
                self._rooms.presence.excuse(player, store.resumed + _RETURN_SECONDS)
        while True:
            self._look, again = trio.Event(), store.shared
            try:
                for code, is_ours in await store.read(stored.active, store.shared):
                    if is_ours or (is_ours is None and await store.write(stored.claim, code)):
                        self._start(code)
                    elif code in self._running:
                        self._running[code].scope.cancel()
            except Refused:
                again = True
            await trio.sleep(0.01)
            with trio.move_on_after(_POLL_SECONDS if again else math.inf):
                await self._look.wait()

    def _start(self, code: str) -> None:
        async def run(runner: TournamentRunner) -> None:
            try:
                await runner.run()
            finally:
                del self._running[code]
                self._look.set()

        if code not in self._running:
            self._running[code] = TournamentRunner(code, self._tournaments, self._rooms)
            self._store.scheduler.spawn(run, self._running[code])

    async def _sweep_hourly(self) -> None:
        while True:
            await trio.sleep(_SWEEP_SECONDS)
            with suppress(Refused):
                await self.sweep(self._store.now())

    async def sweep(self, now: float) -> None:
        """End the tournaments that their organisers have forgotten, and delete old ones."""
        store, config = self._store, self._current.config
        for code in await store.scan(stored.neglected, now - config.keep_game_days * _DAY):
            await self._tournaments.change(code, _give_up)
        cutoff = now - config.keep_history_days * _DAY if config.keep_history_days else 0
        for code in await store.scan(stored.expired, cutoff, now - config.keep_room_days * _DAY):
            await store.write(stored.delete, code)


def _give_up(cup: Competition) -> Competition:
    waits = cup.status in ("waiting", "paused")
    return steps.ended(cup, "It waited too long for its organiser.") if waits else cup


class TournamentRunner:
    def __init__(self, code: str, tournaments: TournamentRegistry, rooms: RoomRegistry) -> None:
        self.wake = trio.Event()
        self.scope = trio.CancelScope()
        self._next_check = 0.0
        self._code = code
        self._tournaments = tournaments
        self._rooms = rooms
        self._store = rooms.store
        #: The rooms that are kept in memory here for their computer seats, and how to let go.
        self._attended: dict[str, trio.CancelScope] = {}
        #: The latest round that was worked out, and the state that it follows from.
        self._paired: tuple[pure.Tournament, pure.Tournament | None] | None = None

    async def run(self) -> None:
        """Return when nothing is left to do, or another server has taken over."""
        with self.scope:
            async with trio.open_nursery() as nursery:
                while True:
                    self.wake, due = trio.Event(), self._store.now() + _CHECK_SECONDS
                    try:
                        cup = await self._step()
                        self._attend(cup, nursery)
                        if not cup.is_active:
                            self.scope.cancel()
                        due = min(due, _next_due(cup))
                    except Refused:
                        await trio.sleep(_POLL_SECONDS)  # the store has said why in the log
                    except Exception:
                        logger.exception("Cannot run tournament %s", self._code)
                        await trio.sleep(60)
                    with trio.move_on_after(max(0, due - self._store.now())):
                        await self.wake.wait()

    async def _step(self) -> Competition:
        cup, now = await self._change(lambda cup: cup), self._store.now()
        if now >= self._next_check or cup.next_round_at() is not None:
            self._next_check = now + _CHECK_SECONDS / 2
            cup = await self._check(cup)
        if rooms := [room for room, when in cup.to_close.items() if when <= now]:
            cup = await self._close(rooms[:_ROOMS_AT_ONCE])
        if (due := cup.next_round_at()) is None:
            return cup
        # The last round is followed by no pause.
        state = cup.state
        if due <= now or len(state.rounds) >= pure.planned_rounds(state) or len(state.active()) < 2:
            if not self._paired or self._paired[0] != state:
                self._paired = state, await self._tournaments.worker.next_round(state)
            if due <= now or not self._paired[1]:
                return await self._change(partial(_with_round, *self._paired))
        return cup

    async def _change(self, command: Callable[[Competition], Competition]) -> Competition:
        return await self._tournaments.change(self._code, command, self._ready_games)

    def _ready_games(self, cup: Competition) -> list[BoardGame]:
        """A game that was stopped loses its room first, so that nobody is in two at once."""
        if steps.AT_ONCE in cup.to_close.values():
            return []
        now = self._store.now()
        return list(islice((game for game, due in cup.unopened() if due <= now), _ROOMS_AT_ONCE))

    async def _check(self, cup: Competition) -> Competition:
        store, lost = self._store, []
        if cup.under_way:
            for room in await store.read(stored.without_deadline, list(cup.under_way)):
                async with self._rooms.hold([room]) as found:
                    if not found or found[0].room.table.tournament != self._code:
                        lost.append(room)
        players = await store.read(stored.banned_players, self._code, store.now())

        def mend(cup: Competition) -> Competition:
            return steps.with_rooms_lost(steps.without_players(cup, players), lost, store.now())

        return await self._change(mend) if players or lost else cup

    async def _close(self, rooms: list[str]) -> Competition:
        closed = set()

        async def close(room: str) -> None:
            with suppress(Refused):
                async with self._rooms.hold([room]) as found:
                    # Its players may have left it, and its code have gone to another room since.
                    if not found or found[0].room.table.tournament == self._code:
                        stopped = found and found[0].room.status == "playing"
                        await self._rooms.close(room, _STOPPED if stopped else _FINISHED)
                closed.add(room)

        def forget(cup: Competition) -> Competition:
            return replace(cup, to_close={r: t for r, t in cup.to_close.items() if r not in closed})

        async with trio.open_nursery() as nursery:
            for room in rooms:
                nursery.start_soon(close, room)
        if not closed:
            raise unavailable()
        return await self._change(forget)

    def _attend(self, cup: Competition, nursery: trio.Nursery) -> None:
        async def attend(room: str, scope: trio.CancelScope) -> None:
            with scope, suppress(Refused):
                await self._rooms.attend(room, cup.organiser.id)
            del self._attended[room]

        for room, game in cup.under_way.items():
            if room not in self._attended and any(cup.entrants[e].level for e in cup.seated(game)):
                self._attended[room] = trio.CancelScope()
                nursery.start_soon(attend, room, self._attended[room])
        for room in self._attended.keys() - cup.under_way.keys():
            self._attended[room].cancel()


def _with_round(
    before: pure.Tournament, after: pure.Tournament | None, cup: Competition
) -> Competition:
    """The pairing holds only for the results and the entrants that it was made from."""
    return steps.with_round(cup, after) if cup.status == "playing" and cup.state == before else cup


def _next_due(cup: Competition) -> float:
    times = [*cup.to_close.values(), *(due for _, due in cup.unopened()), cup.next_round_at()]
    return min((when for when in times if when is not None), default=math.inf)
