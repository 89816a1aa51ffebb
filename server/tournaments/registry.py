"""Reading and changing tournaments, from any server, and telling those who follow them."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from random import random

import trio
from msgspec.structs import asdict

from pencilgames.protocol import messages as m
from pencilgames.protocol import tournaments as pure
from pencilgames.protocol.errors import Refused
from pencilgames.protocol.tournaments import lacks_a_winner
from pencilgames.protocol.wire import frame
from pencilgames.server.config import CurrentConfig
from pencilgames.server.model.events import Resync, TournamentStored
from pencilgames.server.model.tournament import (
    BoardGame,
    Competition,
    GameEnding,
    renamed,
    with_ending,
    without_players,
)
from pencilgames.server.presence import Presence
from pencilgames.server.store import tournaments as stored
from pencilgames.server.store.base import Store
from pencilgames.server.tournaments.worker import PairingWorker

_KEPT = 64
_TRIES = 200


class _Cached:
    def __init__(self) -> None:
        self.known: stored.Versioned | None = None
        self.standings: tuple[object, tuple[m.EntrantLine, ...]] | None = None
        #: This server's changes take turns, so that only other servers' can be in their way.
        self.changing, self.ranking = trio.Lock(), trio.Lock()
        self.users = 0


class TournamentRegistry:
    def __init__(self, store: Store, presence: Presence, current: CurrentConfig) -> None:
        self.store = store
        self.worker = PairingWorker(store.scheduler)
        self._presence = presence
        self._current = current
        self._cache: dict[str, _Cached] = {}
        #: The players here who are to be told of each tournament's next change.
        self._followers: dict[str, set[int]] = {}
        store.events.subscribe(TournamentStored, self._on_stored)
        store.events.subscribe(Resync, self._on_resync)

    @asynccontextmanager
    async def _cached(self, code: str) -> AsyncIterator[_Cached]:
        self._cache[code] = cached = self._cache.pop(code, None) or _Cached()
        cached.users += 1
        try:
            yield cached
        finally:
            cached.users -= 1
            for old in list(self._cache)[:-_KEPT]:
                if not self._cache[old].users:
                    del self._cache[old]

    async def create(self, cup: Competition) -> Competition:
        limits = self._current.config.limits
        most = limits.tournaments, limits.tournaments_per_player
        return (await self.store.write(stored.create, cup, *most)).cup

    async def read(self, code: str) -> Competition:
        """The tournament with every game that has ended counted."""
        async with self._cached(code) as cached:
            return (await self._load(code, cached))[2]

    async def _load(
        self, code: str, cached: _Cached
    ) -> tuple[stored.Versioned, list[GameEnding], Competition]:
        known, endings = await self.store.read(stored.load, code, cached.known)
        cached.known, cup = known, known.cup
        for ending in endings:
            cup = with_ending(cup, ending, self.store.now())
        return known, endings, cup

    async def change(
        self,
        code: str,
        command: Callable[[Competition], Competition],
        to_open: Callable[[Competition], Sequence[BoardGame]] = lambda cup: (),
    ) -> Competition:
        """Store what `command` makes of the tournament, trying again if another server was first.

        `to_open` picks the games of the result that get their rooms in the same transaction.
        """
        async with self._cached(code) as cached, cached.changing:
            for attempt in range(_TRIES):
                before, endings, cup = await self._load(code, cached)
                cup = command(cup)
                if not (games := to_open(cup)) and not endings and cup == before.cup:
                    return cup
                change = stored.TournamentChange(
                    before, cup, endings, games, await self._winner(cup)
                )
                most = self._current.config.limits.tournaments_per_player
                if after := await self.store.write(stored.save, change, most, self.store.now()):
                    cached.known = after
                    return after.cup
                await trio.sleep(0.002 * min(attempt, 20) * random())
        raise Refused("unavailable", "The tournament is too busy just now. Try again.")

    async def rename(self, player: int, name: str, is_deleted: bool = False) -> None:
        """Give a player another name in all their tournaments. One who is deleted is withdrawn."""

        def command(cup: Competition) -> Competition:
            return renamed(without_players(cup, [player]) if is_deleted else cup, player, name)

        for code in await self.store.read(stored.of_player, player):
            await self.change(code, command)

    async def _winner(self, cup: Competition) -> str | None:
        state = cup.state
        if cup.status != "over" or not state.rounds or lacks_a_winner(state, state.rounds[-1]):
            return None
        best = [line for line in await self.standings(cup) if line.rank == 1]
        return best[0].name if len(best) == 1 else None

    async def standings(self, cup: Competition) -> tuple[m.EntrantLine, ...]:
        key = cup.state, cup.entrants
        async with self._cached(cup.code) as cached, cached.ranking:
            if not cached.standings or cached.standings[0] != key:
                lines = await self.worker.standings(cup.state)
                cached.standings = key, tuple(_line(cup, line) for line in lines)
            return cached.standings[1]

    def follow(self, code: str, player: int) -> None:
        followers = self._followers.setdefault(code, set())
        followers.add(player)
        if len(followers) > 2 * len(self._presence.here):
            followers.intersection_update(self._presence.here)

    def unfollow(self, code: str, player: int) -> None:
        self._followers.get(code, set()).discard(player)
        if not self._followers.get(code):
            self._followers.pop(code, None)

    def _on_stored(self, event: TournamentStored) -> None:
        if event.changed:
            self._tell_followers(event.code)

    def _on_resync(self, _: Resync) -> None:
        for code in list(self._followers):
            self._tell_followers(code)

    def _tell_followers(self, code: str) -> None:
        if followers := self._followers.pop(code, None):
            self._presence.send_here(list(followers), frame(m.TournamentChanged(code)))


def _line(cup: Competition, line: pure.EntrantScore) -> m.EntrantLine:
    who = cup.entrants[line.entrant]
    return m.EntrantLine(name=who.name, bot=who.bot, computer=bool(who.level), **asdict(line))
