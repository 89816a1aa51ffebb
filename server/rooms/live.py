"""A room in memory, with the connections in it: decide, commit, and only then tell."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Protocol

import trio
from msgspec.structs import force_setattr

from pencilgames.protocol.errors import Refused
from pencilgames.protocol.messages import Closed, Joined
from pencilgames.protocol.wire import frame
from pencilgames.server.model import commands, log
from pencilgames.server.model.commands import Command
from pencilgames.server.model.room import Room, resumed
from pencilgames.server.net.connection import Connection
from pencilgames.server.rooms import pushes
from pencilgames.server.scheduler import Agenda
from pencilgames.server.store import rooms as stored
from pencilgames.server.store.base import Store, unavailable

logger = logging.getLogger(__name__)

#: Called with None once a command's change is on disk, and before anyone else is told of it.
Done = Callable[[Refused | None], None]


def no_such_room() -> Refused:
    return Refused("no_such_room", "There is no room with that code. Check it, or list the rooms.")


class Venue(Protocol):
    agenda: Agenda
    store: Store

    def is_connected(self, player: int) -> bool: ...

    def changed(self, live: "LiveRoom") -> None:
        """The room has a new value, and its members have been told."""

    def vacated(self, live: "LiveRoom") -> None:
        """The room has no members and nothing to do."""


class LiveRoom:
    """Commands take turns: each sees the room as the one before it left it on disk."""

    __slots__ = (
        *("alarm", "members", "room", "thinking"),
        *("_ahead", "_arriving", "_busy", "_caught_up", "_orders", "_venue"),
    )

    def __init__(self, venue: Venue, room: Room) -> None:
        self.room = resumed(room, venue.store.resumed, venue.agenda.now())
        #: Each connection's seat, or None for a spectator.
        self.members: dict[Connection, int | None] = {}
        #: When the clocks will next be looked at, and whether the computer is at work.
        self.alarm: float | None = None
        self.thinking = False
        self._venue = venue
        self._orders: list[tuple[Command, Done]] = []
        self._busy = False
        #: Entries from other servers that wait for their turn. None asks for the log to be read.
        self._ahead: list[log.Row | None] = []
        self._caught_up = False
        self._arriving: Connection | None = None

    @property
    def idle(self) -> bool:
        return not (self.members or self._busy)

    def submit(self, command: Command, done: Done) -> None:
        self._orders.append((command, done))
        if not self._busy:
            self._work()

    async def carry_out(self, command: Command) -> None:
        await _until_done(partial(self.submit, command))

    async def enter(self, connection: Connection, command: Command) -> None:
        """Carry out a command, then answer `joined` and make the connection a member."""

        def welcome(done: Done, refusal: Refused | None) -> None:
            if refusal is None:
                code, seat = self.room.table.code, self.room.seat_of(connection.who.id)
                connection.reply(frame(Joined(code, seat, id=connection.asked)))
                self.members.pop(connection, None)
                self._arriving = connection
            done(refusal)

        await _until_done(lambda done: self.submit(command, partial(welcome, done)))

    def hear(self, row: log.Row | None) -> None:
        """Take an entry that another server has logged; or, given None, read the log again."""
        self._ahead.append(row)
        if not self._busy:
            self._work()

    def _work(self) -> None:
        """Carry out orders until one has to wait for the store."""
        store = self._venue.store
        self._busy = True
        while self._ahead or self._orders:
            if self._ahead and not self._follow():
                return self._venue.agenda.spawn(self._catch_up)
            if not self._orders:
                break
            before, now, refusal = self.room, self._venue.agenda.now(), None
            after = before
            try:
                if before.table.closed:
                    raise no_such_room()
                if before.table.clock:
                    self.room = before = resumed(
                        before, now if store.failing else store.resumed, now
                    )
                    if (after := commands.flag(before, now)) is not before:
                        self._orders.insert(0, (commands.flag, ignore))
                if after is before:
                    after = self._orders[0][0](before, now)
            except Refused as error:
                refusal = error
            except Exception:
                logger.exception("A command failed in room %s", before.table.code)
                refusal = Refused("unavailable", "The server made a mistake. Try something else.")
            if after is not before:
                force_setattr(after, "seq", before.seq + 1)  # nobody else has seen this value yet
                return store.append(before, after, partial(self._saved, after))
            if store.shared and not self._caught_up:
                # The answer may be out of date, and no commit would show that.
                return self._venue.agenda.spawn(self._catch_up)
            self._settle(before, refusal)
        self._busy = False
        return None if self.members else self._venue.vacated(self)

    def _saved(self, after: Room, result: bool | Refused) -> None:
        if result is True:
            self._settle(after, None)
        elif result is False:
            return self._venue.agenda.spawn(self._catch_up, True)
        else:
            self._settle(self.room, result)
        return self._work()

    def _settle(self, after: Room, refusal: Refused | None) -> None:
        before, self.room, self._caught_up = self.room, after, False
        try:
            self._orders.pop(0)[1](refusal)
            if after is not before:
                self._publish(before)
            if arriving := self._arriving:
                self._arriving = None
                while arriving.heir and after.seat_of(arriving.who.id) is not None:
                    arriving = arriving.heir
                self.admit(arriving)
        except Exception:
            logger.exception("Could not tell room %s of a change", after.table.code)

    def _follow(self) -> bool:
        """Apply the entries of other servers. False if some have been missed."""
        rows, self._ahead = self._ahead, []
        for _, seq, data in sorted(filter(None, rows)):
            if seq > self.room.seq + 1:
                rows.append(None)
            elif seq > self.room.seq:
                self._become(log.follow(self.room, seq, data))
        if None in rows:
            self._ahead.append(None)
        return not self._ahead

    async def _catch_up(self, overtaken: bool = False) -> None:
        store, code, seq = self._venue.store, self.room.table.code, self.room.seq
        try:
            await store.catch_up()
            if not self._follow() or (overtaken and self.room.seq == seq):
                await trio.sleep(0.005)  # the server that holds the room may not have committed
                self._ahead.clear()
                room = log.restore((await store.read(stored.logs, [code]))[code])
                if room is None or room.seq != self.room.seq:
                    self._become(room or self.room.amend(closed="The room has been closed."))
            self._caught_up = True
        except Exception as error:
            if isinstance(error, Refused):
                store.mistrust()  # so that the log is read again when the store is back
            else:
                logger.exception("Cannot read the log of room %s", code)
            self._ahead.clear()
            while self._orders:
                self._settle(self.room, unavailable())
        self._work()

    def _become(self, after: Room) -> None:
        before, self.room = self.room, after
        self._publish(before)

    def admit(self, connection: Connection) -> None:
        """Make a connection a member, and show it the room."""
        if connection.closed or self.room.table.closed:
            return
        self.members[connection] = seat = self.room.seat_of(connection.who.id)
        if seat is not None:  # players come first, so that no crowd of spectators delays them
            self.members = {connection: seat} | self.members
        connection.rooms.add(self.room.table.code)
        connection.send(pushes.room_frame(self.room, self._venue.is_connected))
        if play := self.room.play:
            now = self._venue.agenda.now()
            connection.send(pushes.update_frames(self.room, play, [seat], now)[seat])

    def dismiss(self, connection: Connection) -> None:
        self.members.pop(connection, None)
        connection.rooms.discard(self.room.table.code)
        if self.idle:
            self._venue.vacated(self)

    def show_table(self) -> None:
        if self.members:
            data = pushes.room_frame(self.room, self._venue.is_connected)
            for connection in self.members:
                connection.send(data)

    def _publish(self, before: Room) -> None:
        room = self.room
        table, play = room.table, room.play
        if table is not before.table:
            if table.closed or table.players is not before.table.players:
                self._reseat()
            if room.status != before.status or table != before.table:
                self.show_table()
        if play and (
            room.moved
            or table.number != before.table.number
            or (before.play and before.play.acts != play.acts)
        ):
            members = self.members
            now = self._venue.agenda.now() if table.clock else 0
            frames = pushes.update_frames(room, play, members.values(), now)
            for connection, seat in members.items():
                connection.send(frames[seat])
        self._venue.changed(self)

    def _reseat(self) -> None:
        table = self.room.table
        for connection, old in list(self.members.items()):
            self.members[connection] = seat = self.room.seat_of(connection.who.id)
            if table.closed or (seat is None and old is not None):
                why = table.closed or "You no longer have a seat in this room."
                connection.send(frame(Closed(table.code, why)))
                self.dismiss(connection)


def ignore(refusal: Refused | None) -> None:
    pass


async def _until_done(start: Callable[[Done], None]) -> None:
    finished, refusals = trio.Event(), []

    def done(refusal: Refused | None) -> None:
        refusals.append(refusal)
        finished.set()

    start(done)
    await finished.wait()
    if refusals[0]:
        raise refusals[0]
