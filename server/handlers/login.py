"""`hello`: checking who a player is, and bringing them back into their rooms."""

import hmac
import logging
from collections.abc import Generator
from functools import partial

from msgspec.structs import replace

from pencilgames.protocol.errors import Refused
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.messages import VERSION, Hello, Welcome
from pencilgames.protocol.text import check_name
from pencilgames.protocol.wire import wrong_version
from pencilgames.server.config import CurrentConfig
from pencilgames.server.net.connection import NOBODY, ClientConnection
from pencilgames.server.net.sockets import has_hung_up
from pencilgames.server.presence import Presence
from pencilgames.server.rate_limits import RateLimiter
from pencilgames.server.rooms.live import LiveRoom
from pencilgames.server.rooms.registry import RoomRegistry
from pencilgames.server.store import players

logger = logging.getLogger(__name__)


class LoginHandlers:
    def __init__(
        self,
        current: CurrentConfig,
        limiter: RateLimiter,
        presence: Presence,
        rooms: RoomRegistry,
        levels: tuple[str, ...],
    ) -> None:
        self._current = current
        self._limiter = limiter
        self._presence = presence
        self._rooms = rooms
        self._levels = levels

    async def hello(self, player: ClientConnection, hello: Hello) -> Welcome:
        if hello.version != VERSION:
            raise wrong_version()
        self._check_password(player.address, hello.password or "")
        hello = replace(hello, name=check_name(hello.name))
        if hello.token is None:
            self._limiter.use(player.address, "new_players")
        store, gone = self._rooms.store, partial(has_hung_up, player.link.sock)
        async with self._presence.signing_in():
            visit = await store.write(players.sign_in, hello, player.address, store.now(), gone)
            try:
                codes = await self._return_to_rooms(player, visit)
            finally:
                if player.who is NOBODY:
                    self._presence.sign_out(visit.who.id, visit.number)
        absence = self._current.config.absence_seconds
        name, games = visit.who.name, tuple(GAMES)
        return Welcome(VERSION, name, visit.token, tuple(codes), games, self._levels, absence)

    def _check_password(self, address: str, given: str) -> None:
        if password := self._current.config.password:
            self._limiter.check(address, "wrong_passwords")
            if not hmac.compare_digest(given.encode(), password.encode()):
                self._limiter.count(address, "wrong_passwords")
                logger.info("Wrong password from %s", address)
                raise Refused("bad_password", "This server needs its password. Ask its owner.")

    async def _return_to_rooms(self, player: ClientConnection, visit: players.Visit) -> list[str]:
        """This is not charged, or a player with many games would wait before their first move."""
        await self._rooms.store.catch_up()
        hold = self._rooms.hold
        async with hold(visit.rooms, player), hold(self._rooms_in_memory(visit)) as rooms:
            seated = [live for live in rooms if live.room.seat_of(visit.who.id) is not None]
            codes = [live.room.table.code for live in seated]
            if not player.closed:
                self._presence.arrive(player, visit, codes)
                player.hold_pushes()
                if seated:
                    await self._rooms.scheduler.spread(_admit(player, seated))
        player.spent = 0
        return [code for code in codes if code in player.rooms]

    def _rooms_in_memory(self, visit: players.Visit) -> list[str]:
        """A visit's rooms, with any that the connection which it replaces has entered since."""
        old = self._presence.here.get(visit.who.id)
        codes = {*visit.rooms, *(old.rooms if old else ())}
        return sorted(code for code in codes if code in self._rooms.live)


def _admit(player: ClientConnection, rooms: list[LiveRoom]) -> Generator[None, None, None]:
    for live in rooms:
        if live.room.seat_of(player.who.id) is not None:
            live.admit(player)
        yield
