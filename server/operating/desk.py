"""Carrying out an operator's orders. They go through the store, so they reach every server."""

import logging
from functools import partial

import msgspec
import trio

from pencilgames.protocol.errors import Failure, quote
from pencilgames.protocol.text import printable
from pencilgames.server import bulletins, seating
from pencilgames.server.lobby import Lobby
from pencilgames.server.operating import bouncer, orders
from pencilgames.server.operating.callers import read_until
from pencilgames.server.operating.station import Station
from pencilgames.server.rooms import read_code
from pencilgames.server.store import bans, census

logger = logging.getLogger(__name__)


async def answer(station: Station, stream: trio.SocketStream) -> None:
    encode = msgspec.json.encode
    greeting = orders.Greeting(orders.VERSION, station.server.port, station.settings.database)
    await stream.send_all(encode(greeting) + b"\n")
    if (line := await read_until(stream, b"\n")) is None:
        return
    try:
        reply = orders.Reply(msgspec.Raw(encode(await _carry_out(station, _read_order(line)))))
    except Failure as failure:
        reply = orders.Reply(failure=printable(str(failure)))
    await stream.send_all(encode(reply) + b"\n")


def _read_order(line: bytes) -> orders.AnyOrder:
    try:
        order: orders.AnyOrder = msgspec.json.decode(line, type=orders.AnyOrder)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise Failure("The server does not know that order. Restart it after an upgrade.") from None
    return order


async def _carry_out(station: Station, order: orders.AnyOrder) -> object:
    """A question is answered with data, and any other order with a sentence."""
    lobby, store = station.lobby, station.lobby.store
    match order:
        case orders.GetStatus():
            return await station.status()
        case orders.ListRooms():
            return await _rooms(lobby)
        case orders.ListPlayers(name):
            if name is None:
                return await store.read(census.connected)
            return [await bouncer.find_player(lobby, name)]
        case orders.ListBans():
            return await store.read(bans.in_force, lobby.agenda.now())
        case orders.Reload():
            return await _reload(station)
        case orders.Close():
            report = await _close(lobby, order)
        case orders.Kick():
            report = await bouncer.kick(lobby, order)
        case orders.Ban():
            report = await bouncer.ban(lobby, order)
        case orders.Unban():
            report = await bouncer.unban(lobby, order)
        case orders.Announce(text):
            report = _announce(lobby, text)
    logger.info("Admin: %s", report.partition("\n")[0])
    return report


async def _rooms(lobby: Lobby) -> list[census.RoomLine]:
    lines: list[census.RoomLine] = []
    while page := await lobby.store.read(census.rooms, lines[-1].room if lines else ""):
        lines += page
        await trio.lowlevel.checkpoint()
    return lines


async def _close(lobby: Lobby, order: orders.Close) -> str:
    code = read_code(order.room)
    why = bouncer.with_reason("Whoever runs the server has closed this room.", order.reason)
    async with lobby.rooms.hold([code] if code else []) as found:
        if not found:
            raise Failure(f"There is no room {quote(order.room)}. See `pencilgames admin rooms`.")
        await found[0].carry_out(partial(seating.close, why))
    return f"Closed room {code}."


def _announce(lobby: Lobby, text: str) -> str:
    if not (text := bouncer.for_players(text)):
        raise Failure("Write something to announce.")
    lobby.proclaim(bulletins.Announced(text))
    everyone = len(lobby.rooms.here.keys() | lobby.rooms.elsewhere.keys())
    if lobby.store.shared and lobby.store.failing:
        return f"The store is failing, so only this server's players were told: {text}"
    return f"Told {bouncer.count_players(everyone)}: {text}"


async def _reload(station: Station) -> str:
    store, report = station.lobby.store, printable(station.reload())
    if not store.shared:
        return report
    try:
        await store.write(lambda db: db.post(bulletins.Reload()))
    except Failure:
        raise Failure(f"{report} The store is failing, so no other server was told.") from None
    return f"{report}\nThe other servers were told to reload their own files: see their logs."
