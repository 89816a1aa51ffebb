"""Clearing away abandoned rooms, guests who have not come back, old games and lapsed bans."""

from contextlib import suppress

import trio

from pencilgames.protocol.errors import Refused
from pencilgames.server.config import Config, CurrentConfig
from pencilgames.server.rooms.registry import RoomRegistry
from pencilgames.server.store import games, players
from pencilgames.server.store import rooms as stored

_DAY = 86400
#: The first sweep waits too, so that players can return after a long downtime.
_INTERVAL = 3600


async def sweep_hourly(rooms: RoomRegistry, current: CurrentConfig) -> None:
    while True:
        await trio.sleep(_INTERVAL)
        with suppress(Refused):  # the store is failing, and has said so in the log
            await sweep(rooms, current.config, rooms.scheduler.now())


async def sweep(rooms: RoomRegistry, config: Config, now: float) -> None:
    """Each write is small, so that no move waits long behind it."""
    store = rooms.store
    cutoffs = now - config.keep_game_days * _DAY, now - config.keep_room_days * _DAY
    for code in await store.scan(stored.abandoned, *cutoffs):
        if await store.read(stored.abandoned, *cutoffs, code):  # nobody has come back since
            await rooms.close(code, "The room was abandoned.")
    cutoff = now - config.keep_guest_days * _DAY
    for guest in await store.scan(players.expired_guests, cutoff):
        if await store.write(players.forget_guest, guest, cutoff):
            while await store.write(games.delete_some_history, guest):
                pass
    if config.keep_history_days:
        while await store.write(games.delete_some_before, now - config.keep_history_days * _DAY):
            pass
    await store.write(lambda db: db.run("DELETE FROM bans WHERE until < ?", now))
