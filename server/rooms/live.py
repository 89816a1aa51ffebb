"""A room in memory, and its queue of commands: check one, commit it, and only then tell.

A room is in one of these states, and takes the next command from its queue only when idle:

    idle -> checking -> committing -> checking ...    the command changes the room
            checking -> catching up -> checking ...   another server may have changed it
            committing -> catching up                 another server logged an entry first
            checking -> idle                          the queue is empty
"""

import logging
from collections.abc import Callable
from functools import partial
from typing import Literal, Protocol

from pencilgames.protocol.errors import Refused
from pencilgames.server.model import commands, log
from pencilgames.server.model.commands import RoomCommand
from pencilgames.server.model.room import Room, resumed
from pencilgames.server.rooms.catching_up import Backlog
from pencilgames.server.rooms.pushes import Members
from pencilgames.server.scheduler import Promise, Scheduler
from pencilgames.server.store.base import Store, unavailable
from pencilgames.server.store.rooms import Change

logger = logging.getLogger(__name__)

#: Called with a refusal; or with None once the change is on disk, and before it is published.
Done = Callable[[Refused | None], None]
Callback = Callable[[], None] | None


def no_such_room() -> Refused:
    return Refused("no_such_room", "There is no room with that code. Check it, or list the rooms.")


class RoomOwner(Protocol):
    scheduler: Scheduler
    store: Store

    def changed(self, live: "LiveRoom") -> None:
        """The room has a new value, and its members have been told."""

    def unload_if_unused(self, live: "LiveRoom") -> None: ...


class LiveRoom:
    __slots__ = ("_backlog", "_owner", "_queue", "members", "room", "seq", "state")

    def __init__(self, owner: RoomOwner, room: Room, seq: int, members: Members) -> None:
        self.room = resumed(room, owner.store.resumed, owner.scheduler.now())
        #: The number of the last entry in the room's log.
        self.seq = seq
        self.members = members
        self.state: Literal["idle", "checking", "committing", "catching up"] = "idle"
        self._owner = owner
        self._queue: list[tuple[RoomCommand, Done, Callback]] = []
        self._backlog = Backlog() if owner.store.shared else None

    def submit(self, command: RoomCommand, done: Done, published: Callback = None) -> None:
        """Queue a command. If it is not refused, `published` is called after the pushes."""
        self._queue.append((command, done, published))
        if self.state == "idle":
            self._work()

    async def run(
        self, command: RoomCommand, committed: Callback = None, published: Callback = None
    ) -> None:
        """Submit a command and wait for it, or raise its refusal."""
        result: Promise[None] = Promise()

        def done(refusal: Refused | None) -> None:
            result.set(refusal)
            if committed and not refusal:
                committed()

        self.submit(command, done, published)
        await result.get()

    def receive(self, row: log.Row | None) -> None:
        """Take an entry that another server has logged; or, given None, read the log again."""
        if self._backlog:
            self._backlog.add(row)
            if self.state == "idle":
                self._work()

    def _work(self, up_to_date: bool = False) -> None:
        """Check commands until one has to wait. `up_to_date` vouches for the first of them."""
        self.state, backlog = "checking", self._backlog
        while True:
            if backlog and not backlog.apply(self):
                return self._start_catching_up(backlog)
            if not self._queue:
                self.state = "idle"
                return None if self.members.seats else self._owner.unload_if_unused(self)
            after = self._check()
            if after is not self.room and isinstance(after, Room):
                self.state = "committing"
                change = Change(self.room, after, self.seq + 1)
                return self._owner.store.append(change, partial(self._saved, after))
            if backlog and not up_to_date:  # the answer may be stale, and no commit would show it
                return self._start_catching_up(backlog)
            self._finish(after)
            up_to_date = False

    def _check(self) -> Room | Refused:
        """The room after the first command. A flag that has fallen goes ahead of it."""
        room, store, now = self.room, self._owner.store, self._owner.scheduler.now()
        try:
            if room.table.closed:
                return no_such_room()
            if room.table.clock:
                self.room = room = resumed(room, now if store.failing else store.resumed, now)
                if (after := commands.flag(room, now)) is not room:
                    self._queue.insert(0, (commands.flag, ignore, None))
                    return after
            return self._queue[0][0](room, now)
        except Refused as refusal:
            return refusal
        except Exception:
            logger.exception("A command failed in room %s", room.table.code)
            return Refused("unavailable", "The server made a mistake. Try something else.")

    def _saved(self, after: Room, result: bool | Refused) -> None:
        if result is False and self._backlog:
            return self._start_catching_up(self._backlog, overtaken=True)
        self.seq += result is True
        self._finish(result if isinstance(result, Refused) else after)
        return self._work()

    def _finish(self, result: Room | Refused) -> None:
        """Answer the first command, and then publish what it changed."""
        before, (_, done, published) = self.room, self._queue.pop(0)
        try:
            if isinstance(result, Refused):
                return done(result)
            self.room = result
            done(None)
            if result is not before:
                self.members.publish(before, result)
                self._owner.changed(self)
            if published:
                published()
        except Exception:
            logger.exception("Could not tell room %s of a change", before.table.code)
        return None

    def follow(self, after: Room, seq: int) -> None:
        """Take on a value that another server has committed."""
        before, self.room, self.seq = self.room, after, seq
        self.members.publish(before, after)
        self._owner.changed(self)

    def _start_catching_up(self, backlog: Backlog, overtaken: bool = False) -> None:
        async def catch_up(has_command: bool) -> None:
            if not await backlog.catch_up(self, self._owner.store, overtaken):
                while self._queue:
                    self._finish(unavailable())
            self._work(up_to_date=has_command)

        self.state = "catching up"
        self._owner.scheduler.spawn(catch_up, bool(self._queue))


def ignore(refusal: Refused | None) -> None:
    pass
