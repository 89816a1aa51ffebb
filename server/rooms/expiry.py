"""Clearing away abandoned rooms, guests who have not come back, and bans that have run out."""

from contextlib import suppress

import trio

from pencilgames.protocol.errors import Refused
from pencilgames.server.config import Config, CurrentConfig
from pencilgames.server.rooms.registry import RoomRegistry
from pencilgames.server.store import players
from pencilgames.server.store import rooms as stored

_DAY = 86400
#: The first sweep waits too, so that players can return after a long downtime.
_INTERVAL = 3600
_GUESTS_AT_ONCE = 200


async def sweep_hourly(rooms: RoomRegistry, current: CurrentConfig) -> None:
    while True:
        await trio.sleep(_INTERVAL)
        with suppress(Refused):  # the store is failing, and has said so in the log
            await sweep(rooms, current.config, rooms.scheduler.now())


async def sweep(rooms: RoomRegistry, config: Config, now: float) -> None:
    store = rooms.store
    cutoffs = now - config.keep_game_days * _DAY, now - config.keep_room_days * _DAY
    for code in await store.read(stored.abandoned, *cutoffs):
        if await store.read(stored.abandoned, *cutoffs, code):  # nobody has come back since
            await rooms.close(code, "The room was abandoned.")
    cutoff = now - config.keep_guest_days * _DAY
    guests = await store.read(players.expired_guests, cutoff)
    for start in range(0, len(guests), _GUESTS_AT_ONCE):
        await store.write(players.forget, guests[start : start + _GUESTS_AT_ONCE], cutoff)
    await store.write(lambda db: db.run("DELETE FROM bans WHERE until < ?", now))
