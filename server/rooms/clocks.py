"""Making flags fall and invitations lapse, also in a room that nobody is connected to.

A room in memory has an alarm at its deadline. Every room with a deadline also has a `wake`
time in the store, which is never after its deadline. A move seldom has to change that: if it turns
out to be early, the room is woken for nothing and logs a snapshot with a later one.
"""

from contextlib import suppress
from functools import partial

import trio

from pencilgames.protocol.errors import Refused
from pencilgames.server.model import invitations, seating
from pencilgames.server.model.room import Room
from pencilgames.server.rooms.live import LiveRoom, ignore
from pencilgames.server.rooms.registry import RoomRegistry
from pencilgames.server.stalls import STALL_SECONDS
from pencilgames.server.store import rooms as stored

#: An alarm cannot be cancelled, so none is set further ahead.
_LONGEST_ALARM = 30
_SHORTEST_ALARM = 0.01
_POLL_SECONDS = 0.25
#: How long a due room is left to any other server that has it in memory.
_OTHERS_FIRST_SECONDS = 0.3
_AT_ONCE = 100


class ClockAlarms:
    def __init__(self, rooms: RoomRegistry) -> None:
        self._rooms = rooms
        self._store = rooms.store
        self._scheduler = rooms.scheduler
        #: When the clocks of each room in memory will next be looked at.
        self._alarms: dict[str, float] = {}
        self._waking: set[str] = set()
        self._any_clock_runs = trio.Event()
        rooms.watchers.append(self._set_alarm)
        self._scheduler.spawn(self._poll_store)
        self._scheduler.spawn(self._watch_for_stalls)

    def _set_alarm(self, live: LiveRoom) -> None:
        table, play = live.room.table, live.room.play
        if table.clock and play and (deadline := play.deadline()) is not None:
            code, now = table.code, self._scheduler.now()
            when = min(max(deadline, now + _SHORTEST_ALARM), now + _LONGEST_ALARM)
            if code not in self._alarms or when < self._alarms[code]:
                self._alarms[code] = when
                self._scheduler.at(when, partial(self._on_alarm, code, when))
                self._start_watching()
        elif table.invited:  # polling is soon enough for these
            self._start_watching()

    def _on_alarm(self, code: str, when: float) -> None:
        if self._alarms.get(code) == when:
            del self._alarms[code]
            if live := self._rooms.live.get(code):
                if live.flag_has_fallen():  # the room drops it ahead of any command
                    live.submit(seating.look, ignore)
                self._scheduler.at(when + 10 * _SHORTEST_ALARM, partial(self._set_alarm, live))

    def _start_watching(self) -> None:
        if not self._store.stalls.watching:
            self._store.stalls.total()
            self._store.stalls.watching = True
            self._any_clock_runs.set()

    async def _watch_for_stalls(self) -> None:
        while True:
            await self._any_clock_runs.wait()
            await trio.sleep(STALL_SECONDS / 2)
            self._store.stalls.total()

    async def _poll_store(self) -> None:
        """A lone server with no clock running does nothing here."""
        store = self._store
        while True:
            with suppress(Refused):
                if soonest := await store.read(stored.next_to_wake, _AT_ONCE):
                    self._start_watching()
                    self._wake_due(soonest)
                elif store.stalls.watching and not self._alarms:
                    store.stalls.watching, self._any_clock_runs = False, trio.Event()
            if not store.shared:
                await self._any_clock_runs.wait()
            await trio.sleep(_SHORTEST_ALARM if len(self._waking) >= _AT_ONCE else _POLL_SECONDS)

    def _wake_due(self, soonest: list[tuple[str, float]]) -> None:
        now = self._scheduler.now()
        for code, wake in soonest:
            others_first = self._store.shared and code not in self._rooms.live
            if wake + others_first * _OTHERS_FIRST_SECONDS <= now and code not in self._waking:
                self._waking.add(code)
                self._scheduler.spawn(self._wake, code)

    async def _wake(self, code: str) -> None:
        try:
            async with self._rooms.hold([code]) as found:
                if found and (found[0].room.table.clock or found[0].room.table.invited):
                    await found[0].run(_store_deadline)
                else:
                    await self._store.write(stored.clear_wake, code)
        except Refused:
            pass  # it is still due at the next poll
        finally:
            self._waking.remove(code)


def _store_deadline(room: Room, now: float) -> Room:
    """Any snapshot stores the deadline. One that has passed is for the player's own server."""
    if (lapsed := invitations.lapse(room, now)) is not room:
        return lapsed
    deadline = room.deadline()
    return room if deadline and deadline <= now else room.amend()
