"""The rooms in memory. One is loaded when somebody comes, and unloaded when all have gone."""

import logging
import secrets
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager

from msgspec.structs import replace

from pencilgames.server.model import log
from pencilgames.server.model.computer import Computer
from pencilgames.server.model.room import Room
from pencilgames.server.rooms.computer import Referee
from pencilgames.server.rooms.live import LiveRoom
from pencilgames.server.scheduler import Agenda
from pencilgames.server.store import rooms as stored
from pencilgames.server.store.base import Store

logger = logging.getLogger(__name__)

#: No vowels, so no words; and none of 0, 1, L, 5, S, 2 and Z, which are taken for one another.
ALPHABET = "BCDFGHJKMPQRTVWXY346789"


def new_code(private: bool, collisions: int) -> str:
    """A private room's code is its secret, so it is longer. So are all, on a crowded server."""
    length = (6 if private else 4) + collisions // 3
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def read_code(text: str) -> str | None:
    code = text.strip().upper()
    return code if len(code) <= 16 and code.isascii() and code.isalnum() else None


class Rooms:
    def __init__(
        self, agenda: Agenda, store: Store, computer: Computer | None, longest: Callable[[], int]
    ) -> None:
        self.agenda = agenda
        self.store = store
        self.live: dict[str, LiveRoom] = {}
        #: The players connected to this server, and to others, with the numbers of their visits.
        self.here: dict[int, int] = {}
        self.elsewhere: dict[int, int] = {}
        self.moves = 0
        self.referee = Referee(agenda, computer, self._is_ours, longest)
        self._held: Counter[str] = Counter()
        self._overheard: dict[str, list[log.Row]] = {}

    def is_connected(self, player: int) -> bool:
        return player in self.here or player in self.elsewhere

    def _is_ours(self, live: LiveRoom) -> bool:
        """A room's computer runs where its first connected player is."""
        connected = [who.id for who in live.room.people().values() if self.is_connected(who.id)]
        return bool(live.members) and (not connected or connected[0] in self.here)

    async def add(self, room: Room) -> bool:
        return await self.store.write(stored.add, replace(room, seq=1))

    @asynccontextmanager
    async def hold(self, codes: Sequence[str]) -> AsyncIterator[list[LiveRoom]]:
        """Those of the rooms that exist, kept in memory for as long as the block lasts."""
        self._held.update(codes)
        try:
            if missing := [code for code in codes if code not in self.live]:
                for code, rows in (await self.store.read(stored.logs, missing)).items():
                    if rows and code not in self.live:
                        self._load(code, rows)
            found = [self.live[code] for code in codes if code in self.live]
            yield [live for live in found if not live.room.table.closed]
        finally:
            for code in codes:
                self._held[code] -= 1
                if not self._held[code]:
                    del self._held[code]
                    self._overheard.pop(code, None)
                if live := self.live.get(code):
                    self.vacated(live) if live.idle else self.referee.attend(live)

    def _load(self, code: str, rows: list[log.Row]) -> None:
        try:
            room = log.restore(rows)
        except Exception:  # one damaged room must not keep its players out of their others
            logger.exception("Cannot read the log of room %s", code)
            return
        if room:
            self.live[code] = LiveRoom(self, room)
            self.hear(self._overheard.pop(code, ()))

    def hear(self, rows: Iterable[log.Row]) -> None:
        for row in rows:
            if live := self.live.get(row[0]):
                live.hear(row)
            elif row[0] in self._held:  # it is being read, and the read may have missed this
                self._overheard.setdefault(row[0], []).append(row)

    def show_presence(self, codes: Iterable[str], player: int) -> None:
        for code in codes:
            if (live := self.live.get(code)) and live.room.seat_of(player) is not None:
                live.show_table()
                self.referee.attend(live)

    def changed(self, live: LiveRoom) -> None:
        if live.room.moved:
            self.moves += 1
        self.referee.attend(live)

    def vacated(self, live: LiveRoom) -> None:
        code = live.room.table.code
        if code not in self._held and self.live.get(code) is live:
            del self.live[code]
