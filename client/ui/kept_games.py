"""Keeping each game that a person finishes, wherever it was played, and describing it."""

import hashlib
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

import trio

from pencilgames.client.engines import LEVELS
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.profile import FORMAT, KeptGame, Profile
from pencilgames.client.state.rooms import ClientRoom, PlayerClient
from pencilgames.client.ui.wording import listed
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.record import Record, read_record, verify

#: Seconds for which quitting waits for the record of a game that has only just ended.
_LAST_CHANCE_SECONDS = 2
_RETRY_SECONDS = 3


class _SeatedGame(NamedTuple):
    room: ClientRoom
    names: tuple[str, ...]
    seat: int
    level: str | None


class GameKeeper:
    """Fetches the record of each game that ends with one of this client's seats in it."""

    def __init__(self, profile: Profile | None, client: PlayerClient) -> None:
        self._profile, self._client = profile, client
        #: By room code and number. None once the game is kept.
        self._games: dict[tuple[str, int], _SeatedGame | None] = {}

    async def watch(self) -> None:
        client = self._client
        while True:
            await client.until(lambda: self._ended() and not client.lost)
            await self.save()
            if self._ended():
                await trio.sleep(_RETRY_SECONDS)

    async def save(self) -> None:
        """Keep the games that have ended. One that cannot be fetched just now is tried again."""
        for key, game in self._ended():
            try:
                await self._keep(game)
            except Failure as failure:
                if isinstance(failure, Refused) and failure.code in ("limit", "unavailable"):
                    continue
            self._games[key] = None

    def _ended(self) -> list[tuple[tuple[str, int], _SeatedGame]]:
        rooms = self._client.rooms
        for room in rooms.values() if self._profile else ():
            if (update := room.update) and update.seat is not None:
                seated = _SeatedGame(room, tuple(room.names), update.seat, _level_in(room))
                self._games.setdefault((room.code, update.number), seated)

        def in_play(room: ClientRoom, number: int) -> bool:
            same = room.code in rooms and room.update and room.update.number == number
            return bool(same and room.playing)

        waiting = ((key, game) for key, game in self._games.items() if game)
        return [(key, game) for key, game in waiting if not in_play(game.room, key[1])]

    async def _keep(self, game: _SeatedGame) -> None:
        page = await self._client.ask(wire.GetHistory(), wire.History)
        wanted = game.room.info.game, game.names
        past = next((past for past in page.games if (past.game, past.players) == wanted), None)
        if past and self._profile:
            text = (await self._client.ask(wire.GetRecord(past.record), wire.RecordText)).text
            # Not by the room: one that we left in mid-game leads to a game that is already kept.
            source = f"{past.record} {past.ended}"
            keep_record(self._profile, text, source, game.seat, game.level, past.ended)


def _level_in(room: ClientRoom) -> str | None:
    """The computer's, in a game for two."""
    levels = room.computer_levels if len(room.info.players) == 2 else []
    return next((level for level in levels if level in LEVELS), None)


@asynccontextmanager
async def keep_games(profile: Profile | None, client: PlayerClient) -> AsyncIterator[GameKeeper]:
    """Within the block, the games that the client finishes are added to the profile, if any."""
    keeper = GameKeeper(profile, client)
    try:
        async with open_tasks() as nursery:
            nursery.start_soon(keeper.watch)
            yield keeper
    finally:
        with trio.move_on_after(_LAST_CHANCE_SECONDS, shield=True):
            await keeper.save()


def keep_record(
    profile: Profile, text: str, source: str, seat: int, level: str | None, ended: float
) -> None:
    """The same `text` from the same `source` is kept once. Raises `Failure` for a bad record."""
    record, key = read_record(text), hashlib.sha256(f"{source} {text}".encode()).hexdigest()[:16]
    facts = record.game, min(max(0, ended), time.time()), record.players, seat, record.outcome
    with suppress(ValueError):  # the record has no such seat
        profile.keep(KeptGame(FORMAT, key, *facts, text, level))


def record_of(kept: KeptGame) -> Record:
    """Raises `Failure` if it is damaged, or of a game that is not installed."""
    verify(record := read_record(kept.record))
    if record.game != kept.game or len(record.players) != len(kept.players):
        raise Failure("This game's entry is damaged: its record is of another game.")
    return record


def when(kept: KeptGame, layout: str = "%Y-%m-%d %H:%M") -> str:
    return time.strftime(layout, time.localtime(kept.ended))


def against(kept: KeptGame) -> str:
    return f"against {listed([name for s, name in enumerate(kept.players) if s != kept.seat])}"
