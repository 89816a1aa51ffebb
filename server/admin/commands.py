"""Carrying out an operator's requests. They go through the store, so they reach every server."""

import logging
from functools import partial
from typing import Protocol

import msgspec
import trio

from pencilgames.protocol.errors import Failure, quote
from pencilgames.protocol.messages import Notice
from pencilgames.protocol.text import printable
from pencilgames.server.admin import messages, moderation, people
from pencilgames.server.app import Server
from pencilgames.server.model import tournament_commands
from pencilgames.server.model.codes import read_code
from pencilgames.server.model.events import ReloadAsked
from pencilgames.server.net.short_requests import read_until
from pencilgames.server.settings.keys import Settings
from pencilgames.server.store import bans, codes, inspection, tournaments

logger = logging.getLogger(__name__)


class Administered(Protocol):
    """The dedicated server, as its admin commands see it."""

    server: Server
    settings: Settings

    async def status(self) -> messages.ServerStatus: ...

    def reload(self) -> str: ...


async def answer(instance: Administered, stream: trio.SocketStream) -> None:
    encode = msgspec.json.encode
    greeting = messages.Greeting(messages.VERSION, instance.server.port, instance.settings.database)
    await stream.send_all(encode(greeting) + b"\n")
    if (line := await read_until(stream, b"\n")) is None:
        return
    try:
        reply = messages.AdminReply(
            msgspec.Raw(encode(await _carry_out(instance, _read_request(line))))
        )
    except Failure as failure:
        reply = messages.AdminReply(failure=printable(str(failure)))
    await stream.send_all(encode(reply) + b"\n")


def _read_request(line: bytes) -> messages.AnyAdminRequest:
    try:
        request: messages.AnyAdminRequest = msgspec.json.decode(line, type=messages.AnyAdminRequest)
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise Failure("The server lacks that command. Restart it after an upgrade.") from None
    return request


async def _carry_out(instance: Administered, request: messages.AnyAdminRequest) -> object:
    """A question is answered with data, and any other request with a sentence."""
    server, store = instance.server, instance.server.store
    match request:
        case messages.GetStatus():
            return await instance.status()
        case messages.ListRooms():
            return await _rooms(server)
        case messages.ListPlayers(name):
            if name is None:
                return await store.scan(inspection.connected)
            return [await moderation.find_player(server, name)]
        case messages.ListBans():
            return await store.read(bans.in_force, server.scheduler.now())
        case messages.GetTournaments():
            return await store.scan(tournaments.unfinished)
        case messages.ListRoster():
            return await store.scan(codes.roster)
        case messages.ListChat():
            return await people.chat(server, request)
        case messages.ExportPlayer():
            return await people.export(server, request)
        case messages.Reload():
            return await _reload(instance)
        case messages.CloseRoom():
            report = await _close(server, request)
        case messages.EndTournament():
            report = await _cancel(server, request)
        case messages.KickTarget():
            report = await moderation.kick(server, request)
        case messages.AddBan():
            report = await moderation.ban(server, request)
        case messages.Unban():
            report = await moderation.unban(server, request)
        case messages.Rename():
            report = await people.rename(server, request)
        case messages.Mute():
            report = await people.mute(server, request)
        case messages.DeletePlayer():
            report = await people.delete(server, request)
        case messages.ResetRating():
            report = await people.reset_rating(server, request)
        case messages.IssueCode():
            report = await people.device_code(server, request)
        case messages.Enrol():
            report = await people.enrol(server, request)
        case messages.Unenrol():
            report = await people.unenrol(server, request)
        case messages.Announce(text):
            report = _announce(server, text)
    logger.info("Admin: %s", report.partition("\n")[0])
    return report


async def _rooms(server: Server) -> list[inspection.RoomLine]:
    lines: list[inspection.RoomLine] = []
    while page := await server.store.read(inspection.rooms, lines[-1].room if lines else ""):
        lines += page
        await trio.lowlevel.checkpoint()
    return lines


async def _close(server: Server, request: messages.CloseRoom) -> str:
    code = read_code(request.room)
    why = moderation.with_reason("Whoever runs the server has closed this room.", request.reason)
    if not await server.rooms.close(code, why):
        raise Failure(f"There is no room {quote(request.room)}. See `pencilgames admin rooms`.")
    return f"Closed room {code}."


async def _cancel(server: Server, request: messages.EndTournament) -> str:
    why = moderation.with_reason("Whoever runs the server has cancelled it.", request.reason)
    code = read_code(request.tournament)
    await server.tournaments.change(code, partial(tournament_commands.end_early, why))
    return f"Cancelled tournament {code}. Its finished games count."


def _announce(server: Server, text: str) -> str:
    if not (text := moderation.for_players(text)):
        raise Failure("Write something to announce.")
    server.presence.send(None, Notice(text))
    everyone = len(server.presence.here.keys() | server.presence.elsewhere.keys())
    if server.store.shared and server.store.failing:
        return f"The store is failing, so only this server's players were told: {text}"
    return f"Told {moderation.count_players(everyone)}: {text}"


async def _reload(instance: Administered) -> str:
    store, report = instance.server.store, printable(instance.reload())
    if not store.shared:
        return report
    try:
        await store.write(lambda db: db.post(ReloadAsked()))
    except Failure:
        raise Failure(f"{report} The store is failing, so no other server was told.") from None
    return f"{report}\nThe other servers were told to reload their own files: see their logs."
