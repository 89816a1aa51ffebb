"""Carrying out an operator's orders. They go through the store, so they reach every server."""

import logging
from functools import partial

import msgspec
import trio

from pencilgames.protocol.errors import Failure, quote
from pencilgames.protocol.text import printable
from pencilgames.server.admin import messages, moderation
from pencilgames.server.daemon.instance import Station
from pencilgames.server.handlers.router import Lobby
from pencilgames.server.model import events, seating
from pencilgames.server.net.local import read_until
from pencilgames.server.rooms.registry import read_code
from pencilgames.server.store import bans, listings

logger = logging.getLogger(__name__)


async def answer(station: Station, stream: trio.SocketStream) -> None:
    encode = msgspec.json.encode
    greeting = messages.Greeting(messages.VERSION, station.server.port, station.settings.database)
    await stream.send_all(encode(greeting) + b"\n")
    if (line := await read_until(stream, b"\n")) is None:
        return
    try:
        reply = messages.Reply(msgspec.Raw(encode(await _carry_out(station, _read_order(line)))))
    except Failure as failure:
        reply = messages.Reply(failure=printable(str(failure)))
    await stream.send_all(encode(reply) + b"\n")


def _read_order(line: bytes) -> messages.AnyOrder:
    try:
        order: messages.AnyOrder = msgspec.json.decode(line, type=messages.AnyOrder)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise Failure("The server does not know that order. Restart it after an upgrade.") from None
    return order


async def _carry_out(station: Station, order: messages.AnyOrder) -> object:
    """A question is answered with data, and any other order with a sentence."""
    lobby, store = station.lobby, station.lobby.store
    match order:
        case messages.GetStatus():
            return await station.status()
        case messages.ListRooms():
            return await _rooms(lobby)
        case messages.ListPlayers(name):
            if name is None:
                return await store.read(listings.connected)
            return [await moderation.find_player(lobby, name)]
        case messages.ListBans():
            return await store.read(bans.in_force, lobby.agenda.now())
        case messages.Reload():
            return await _reload(station)
        case messages.Close():
            report = await _close(lobby, order)
        case messages.Kick():
            report = await moderation.kick(lobby, order)
        case messages.Ban():
            report = await moderation.ban(lobby, order)
        case messages.Unban():
            report = await moderation.unban(lobby, order)
        case messages.Announce(text):
            report = _announce(lobby, text)
    logger.info("Admin: %s", report.partition("\n")[0])
    return report


async def _rooms(lobby: Lobby) -> list[listings.RoomLine]:
    lines: list[listings.RoomLine] = []
    while page := await lobby.store.read(listings.rooms, lines[-1].room if lines else ""):
        lines += page
        await trio.lowlevel.checkpoint()
    return lines


async def _close(lobby: Lobby, order: messages.Close) -> str:
    code = read_code(order.room)
    why = moderation.with_reason("Whoever runs the server has closed this room.", order.reason)
    async with lobby.rooms.hold([code] if code else []) as found:
        if not found:
            raise Failure(f"There is no room {quote(order.room)}. See `pencilgames admin rooms`.")
        await found[0].carry_out(partial(seating.close, why))
    return f"Closed room {code}."


def _announce(lobby: Lobby, text: str) -> str:
    if not (text := moderation.for_players(text)):
        raise Failure("Write something to announce.")
    lobby.proclaim(events.Announced(text))
    everyone = len(lobby.rooms.here.keys() | lobby.rooms.elsewhere.keys())
    if lobby.store.shared and lobby.store.failing:
        return f"The store is failing, so only this server's players were told: {text}"
    return f"Told {moderation.count_players(everyone)}: {text}"


async def _reload(station: Station) -> str:
    store, report = station.lobby.store, printable(station.reload())
    if not store.shared:
        return report
    try:
        await store.write(lambda db: db.post(events.Reload()))
    except Failure:
        raise Failure(f"{report} The store is failing, so no other server was told.") from None
    return f"{report}\nThe other servers were told to reload their own files: see their logs."
