"""Who is connected: hello, taking over with a token, and telling rooms who comes and goes."""

import hmac
import logging
from functools import partial

import trio
from msgspec.structs import replace

from pencilgames.protocol.errors import Refused
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.messages import VERSION, Hello, Welcome
from pencilgames.protocol.text import check_name
from pencilgames.protocol.wire import frame, wrong_version
from pencilgames.server.config import Config
from pencilgames.server.model.events import Presence
from pencilgames.server.net.connection import NOBODY, Connection
from pencilgames.server.net.sockets import has_hung_up
from pencilgames.server.rate_limits import Guard
from pencilgames.server.rooms.registry import Rooms
from pencilgames.server.store import players

logger = logging.getLogger(__name__)

_REPLACED = "replaced", "You have connected from somewhere else, so this connection is closed."


class Roster:
    def __init__(self, rooms: Rooms, guard: Guard, levels: tuple[str, ...]) -> None:
        self.online: dict[int, Connection] = {}
        self._rooms = rooms
        self._store = rooms.store
        self._now = rooms.agenda.now
        self._guard = guard
        self._levels = levels
        #: Hellos and `reconcile` take turns, or it would sign out a player who is half-way in.
        self._arriving = 0
        self._reconciling: trio.Event | None = None
        #: Bulletins that came while presence was being read, which the read may have missed.
        self._overheard: list[Presence] = []

    async def hello(self, connection: Connection, hello: Hello, config: Config) -> None:
        address, guard, now = connection.address, self._guard, self._now()
        if hello.version != VERSION:
            raise wrong_version()
        if config.password:
            guard.check(address, "wrong_passwords", config.limits, now)
            if not hmac.compare_digest((hello.password or "").encode(), config.password.encode()):
                guard.count(address, "wrong_passwords")
                logger.info("Wrong password from %s", address)
                raise Refused("bad_password", "This server needs its password. Ask its owner.")
        hello = replace(hello, name=check_name(hello.name))
        if hello.token is None:
            guard.check(address, "new_players", config.limits, now)
            guard.count(address, "new_players")
        while self._reconciling is not None:
            await self._reconciling.wait()
        self._arriving += 1
        try:
            gone = partial(has_hung_up, connection.link.sock)
            visit = await self._store.write(players.sign_in, hello, address, now, gone)
            await self._welcome(connection, visit, config)
        finally:
            self._arriving -= 1

    async def _welcome(self, connection: Connection, visit: players.Visit, config: Config) -> None:
        try:
            await self._store.catch_up()
            hold = self._rooms.hold
            async with hold(visit.rooms), hold(self._in_memory(visit)) as rooms:
                if connection.closed:
                    return
                seated = [live for live in rooms if live.room.seat_of(visit.who.id) is not None]
                codes = tuple(live.room.table.code for live in seated)
                self._arrive(connection, visit, codes)
                welcome = Welcome(
                    *(VERSION, visit.who.name, visit.token, codes, tuple(GAMES)),
                    levels=self._levels,
                    absence=config.absence_seconds,
                    id=connection.asked,
                )
                connection.reply(frame(welcome))
                for live in seated:
                    live.admit(connection)
        finally:
            if connection.who is NOBODY:
                self._sign_out(visit.who.id, visit.number)

    def _in_memory(self, visit: players.Visit) -> list[str]:
        """A visit's rooms, with any that the connection which it replaces has entered since."""
        old = self.online.get(visit.who.id)
        codes = {*visit.rooms, *(old.rooms if old else ())}
        return sorted(code for code in codes if code in self._rooms.live)

    def _arrive(self, connection: Connection, visit: players.Visit, codes: tuple[str, ...]) -> None:
        player, rooms = visit.who.id, self._rooms
        if max(rooms.here.get(player, 0), rooms.elsewhere.get(player, 0)) > visit.number:
            raise Refused(*_REPLACED)
        was_connected = rooms.is_connected(player)
        old, self.online[player] = self.online.get(player), connection
        connection.who, connection.visit = visit.who, visit.number
        rooms.here[player] = visit.number
        rooms.elsewhere.pop(player, None)
        if old:
            old.heir = connection
            old.expel(*_REPLACED)
        if not was_connected:
            rooms.show_presence(codes, player)

    def leave(self, connection: Connection) -> None:
        """A connection has ended. Its seats stay its player's."""
        player, rooms, codes = connection.who.id, self._rooms, list(connection.rooms)
        for code in codes:
            rooms.live[code].dismiss(connection)
        if self.online.get(player) is connection:
            del self.online[player], rooms.here[player]
            self._sign_out(player, connection.visit)
            if not rooms.is_connected(player):
                rooms.show_presence(codes, player)

    def _sign_out(self, player: int, visit: int) -> None:
        now = self._now()

        def then(done: bool | Refused) -> None:
            if done is False:  # after a refusal, `reconcile` sees to it
                self._rooms.agenda.at(now + 1, partial(self._sign_out, player, visit))

        self._store.send(lambda db: players.sign_out(db, player, visit, now), then)

    def hear(self, presence: Presence) -> None:
        player, rooms = presence.player, self._rooms
        if self._reconciling is not None:
            self._overheard.append(presence)
        if max(rooms.here.get(player, 0), rooms.elsewhere.get(player, 0)) > presence.visit:
            return
        was_connected = rooms.is_connected(player)
        if not presence.connected:
            rooms.elsewhere.pop(player, None)
        elif rooms.here.get(player) != presence.visit:
            rooms.elsewhere[player] = presence.visit
            if old := self.online.get(player):
                old.expel(*_REPLACED)
        if rooms.is_connected(player) != was_connected:
            rooms.show_presence(presence.rooms, player)

    async def reconcile(self) -> None:
        """Mend what the store and this server know of presence, after being out of touch."""
        while self._reconciling is not None:
            await self._reconciling.wait()
        self._reconciling = done = trio.Event()
        try:
            while self._arriving:
                await trio.sleep(0.01)
            await self._reconcile()
        except Refused:
            self._store.mistrust()  # so that this is called again when it is back
        finally:
            self._reconciling = None
            self._overheard.clear()
            done.set()

    async def _reconcile(self) -> None:
        rooms, here = self._rooms, dict(self._rooms.here)
        for player in await self._store.write(players.reconcile, here, self._now()):
            if rooms.here.get(player) == here[player]:
                self.online[player].expel(*_REPLACED)
        before, rooms.elsewhere = rooms.elsewhere, await self._store.read(players.elsewhere)
        for presence in self._overheard.copy():
            self.hear(presence)
        changed = before.keys() ^ rooms.elsewhere.keys()
        for live in list(rooms.live.values()):
            if any(who.id in changed for who in live.room.people().values()):
                live.show_table()
            rooms.referee.attend(live)
