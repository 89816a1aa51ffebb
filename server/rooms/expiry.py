"""Clearing away abandoned rooms, guests who have not come back, and bans that have run out."""

from contextlib import suppress
from functools import partial

import trio

from pencilgames.protocol.errors import Refused
from pencilgames.server.handlers.router import Lobby
from pencilgames.server.model import seating
from pencilgames.server.store import players, rooms

_DAY = 86400
#: The first sweep waits too, so that players can return after a long downtime.
_INTERVAL = 3600
_GUESTS_AT_ONCE = 200


async def sweep_now_and_then(lobby: Lobby) -> None:
    while True:
        await trio.sleep(_INTERVAL)
        with suppress(Refused):  # the store is failing, and has said so in the log
            await sweep(lobby, lobby.agenda.now())


async def sweep(lobby: Lobby, now: float) -> None:
    config, store = lobby.config, lobby.store
    cutoffs = now - config.keep_game_days * _DAY, now - config.keep_room_days * _DAY
    for code in await store.read(rooms.abandoned, *cutoffs):
        async with lobby.rooms.hold([code]) as found:
            for live in found:
                if not any(lobby.rooms.is_connected(who.id) for who in live.room.people().values()):
                    await live.carry_out(partial(seating.close, "The room was abandoned."))
    cutoff = now - config.keep_guest_days * _DAY
    guests = await store.read(players.expired_guests, cutoff)
    for start in range(0, len(guests), _GUESTS_AT_ONCE):
        await store.write(players.forget, guests[start : start + _GUESTS_AT_ONCE], cutoff)
    await store.write(lambda db: db.run("DELETE FROM bans WHERE until < ?", now))
