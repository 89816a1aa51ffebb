"""Getting players into rooms and out of them, within the limits."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import count

import trio

from pencilgames.protocol import messages as m
from pencilgames.protocol.clock import check_clock
from pencilgames.protocol.errors import Refused, quote
from pencilgames.protocol.games import find_game
from pencilgames.server.config import Config
from pencilgames.server.model import commands, seating
from pencilgames.server.model.commands import Command
from pencilgames.server.model.room import new_room
from pencilgames.server.net.connection import Connection
from pencilgames.server.rate_limits import Guard
from pencilgames.server.rooms.live import LiveRoom, no_such_room
from pencilgames.server.rooms.registry import Rooms, new_code, read_code
from pencilgames.server.store import players
from pencilgames.server.store import rooms as stored


class Usher:
    def __init__(
        self, rooms: Rooms, guard: Guard, levels: tuple[str, ...], config: Callable[[], Config]
    ) -> None:
        self._rooms = rooms
        self._now = rooms.agenda.now
        self._guard = guard
        self._levels = levels
        self._config = config
        self._queues: defaultdict[str, trio.Lock] = defaultdict(trio.Lock)

    async def create(self, connection: Connection, request: m.Create) -> None:
        game, clock = find_game(request.game), request.clock and check_clock(request.clock)
        self._check_new_room(connection)
        for collisions in count():
            code = new_code(request.private, collisions)
            asked = request.options or {}
            room = new_room(code, game, request.seats, asked, clock, private=request.private)
            if await self._rooms.add(seating.join(connection.who, room, self._now())):
                break
        await self._enter(connection, code, seating.look)

    async def quick_match(self, connection: Connection, name: str) -> None:
        """The store keeps one waiting room for each game, so that two who ask at once meet."""
        game, who, rooms = find_game(name), connection.who, self._rooms
        clock = m.Clock(per_move=self._config().quick_match_seconds)
        self._check_new_room(connection)
        async with self._queues[game.name]:
            for collisions in range(20):
                if connection.closed:
                    return None
                if code := await rooms.store.read(stored.queueing, game.name):
                    command: Command = partial(seating.match, who, rooms.is_connected)
                    await rooms.store.catch_up()
                else:
                    code, command = new_code(False, collisions), seating.look
                    room = new_room(code, game, 2, {"first": "random"}, clock, rated=True)
                    if not await rooms.add(seating.join(who, room, self._now())):
                        continue
                try:
                    return await self._enter(connection, code, command)
                except Refused as refusal:
                    if refusal.code == "no_such_room":  # it has just closed, or cannot be read
                        await rooms.store.write(stored.unqueue, code)
                    elif refusal.code != "room_full":
                        raise
        raise Refused("unavailable", "No match could be made. Ask again.")

    async def _enter(self, connection: Connection, code: str, command: Command) -> None:
        async with self._rooms.hold([code]) as found:
            if not found:
                raise no_such_room()
            await found[0].enter(connection, command)

    async def visit(self, connection: Connection, request: m.InRoom) -> None:
        """Join, watch or count out; and refuse whatever else is asked from outside a room."""
        address, code = connection.address, read_code(request.room)
        guessing = code not in connection.rooms
        if guessing:
            self._guard.check(address, "wrong_rooms", self._config().limits, self._now())
        async with self._rooms.hold([code] if code else []) as found:
            if not found:
                self._guard.count(address, "wrong_rooms")
                raise no_such_room()
            live = found[0]
            connection.charge(live.room.play.ply // 4 if live.room.play else 0)
            if isinstance(request, m.Join | m.Watch):
                joining = isinstance(request, m.Join)
                if guessing:
                    self._check_rooms(connection)
                if joining and live.members.get(connection) is None:
                    self._check_seats(connection)
                join = partial(seating.join, connection.who)
                await live.enter(connection, join if joining else seating.look)
            elif isinstance(request, m.CountOut):
                await self._count_out(connection, request.seat, live)
            else:
                raise Refused("not_seated", "You are not in this room. Join or watch it first.")

    def leave(self, connection: Connection, live: LiveRoom) -> None:
        def done(refusal: Refused | None) -> None:
            if refusal is None:
                live.dismiss(connection)
            connection.finish(refusal)

        if live.members[connection] is None:
            done(None)
        else:
            live.submit(partial(seating.leave, connection.who), done)

    def add_bot(self, connection: Connection, level: str, live: LiveRoom) -> None:
        if not self._levels:
            raise Refused("not_allowed", "This server has no computer players. Invite a person.")
        if level not in self._levels:
            levels = ", ".join(self._levels)
            raise Refused("bad_options", f"There is no level {quote(level)} here. Try: {levels}.")
        limit = self._config().limits.computer_seats_per_player
        tables = [other.room.table for other in self._seated_in(connection)]
        if sum(bool(who and who.level) for table in tables for who in table.players) >= limit:
            raise Refused("limit", f"You face {limit} computer players already. Leave a room.")
        live.submit(partial(seating.add_bot, connection.who, level), connection.finish)

    async def _count_out(self, connection: Connection, seat: int, live: LiveRoom) -> None:
        commands.seat_of(connection.who, live.room)
        store, absent = self._rooms.store, live.room.people().get(seat)
        since = await store.read(players.gone_since, absent.id) if absent else None
        if absent is None or since is None or self._rooms.is_connected(absent.id):
            raise Refused("not_allowed", "Only a player who has gone can be counted out.")
        wait = max(since, store.resumed) + self._config().absence_seconds - self._now()
        if wait > 0:
            raise Refused(
                "not_allowed", f"{absent.name} has {math.ceil(wait)} more seconds to come back."
            )
        live.submit(partial(seating.count_out, connection.who, absent.id), connection.finish)

    def _seated_in(self, connection: Connection) -> list[LiveRoom]:
        rooms = (self._rooms.live[code] for code in connection.rooms)
        return [live for live in rooms if live.members.get(connection) is not None]

    def _check_new_room(self, connection: Connection) -> None:
        self._check_rooms(connection)
        self._check_seats(connection)
        self._guard.check(connection.address, "new_rooms", self._config().limits, self._now())
        self._guard.count(connection.address, "new_rooms")

    def _check_rooms(self, connection: Connection) -> None:
        if len(connection.rooms) >= (limit := self._config().limits.rooms_per_player):
            raise Refused("limit", f"You are in {limit} rooms already. Leave one first.")

    def _check_seats(self, connection: Connection) -> None:
        if len(self._seated_in(connection)) >= (limit := self._config().limits.seats_per_player):
            raise Refused("limit", f"You hold {limit} seats already. Leave a room first.")
