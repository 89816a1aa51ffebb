"""Answering an operator's requests. They go through the store, so they reach every server."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any, Protocol

import msgspec
import trio

from pencilgames.protocol.errors import Failure
from pencilgames.protocol.text import printable
from pencilgames.server.admin import messages, moderation, people, queries
from pencilgames.server.app import Server
from pencilgames.server.model.events import ReloadAsked
from pencilgames.server.net.short_requests import read_until
from pencilgames.server.settings.keys import Settings

logger = logging.getLogger(__name__)

#: Each takes the server and the request's arguments. A query returns data. Any other returns a
#: report, of which only the first line is logged, so that a code can stand on the second.
COMMANDS: dict[str, Callable[..., Awaitable[object]]] = {
    "ListRooms": queries.rooms,
    "ListPlayers": queries.connected_players,
    "ListBans": queries.bans_in_force,
    "ListTournaments": queries.unfinished_tournaments,
    "ListRoster": queries.roster,
    "ListChat": queries.chat,
    "Export": queries.export,
    "Close": moderation.close,
    "Cancel": moderation.cancel,
    "Kick": moderation.kick,
    "Ban": moderation.ban,
    "Unban": moderation.unban,
    "Announce": moderation.announce,
    "Rename": people.rename,
    "Mute": people.mute,
    "Delete": people.delete,
    "ResetRating": people.reset_rating,
    "IssueCode": people.device_code,
    "Enrol": people.enrol,
    "Unenrol": people.unenrol,
}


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
        reply = messages.AdminReply(msgspec.Raw(encode(await _carry_out(instance, line))))
    except Failure as failure:
        reply = messages.AdminReply(failure=printable(str(failure)))
    await stream.send_all(encode(reply) + b"\n")


async def _carry_out(instance: Administered, line: bytes) -> object:
    try:
        arguments = msgspec.json.decode(line, type=dict[str, Any])
        name = str(arguments.pop("type", ""))
    except (msgspec.DecodeError, ValueError, RecursionError):
        name = ""
    if name == "GetStatus":
        return await instance.status()
    if name == "Reload":
        return await _reload(instance)
    if name not in COMMANDS:
        raise Failure("The server lacks that command. Restart it after an upgrade.")
    result = await COMMANDS[name](instance.server, **arguments)
    if isinstance(result, str):
        logger.info("Admin: %s", result.partition("\n")[0])
    return result


async def _reload(instance: Administered) -> str:
    store, report = instance.server.store, printable(instance.reload())
    if not store.shared:
        return report
    try:
        await store.write(lambda db: db.post(ReloadAsked()))
    except Failure:
        raise Failure(f"{report} The store is failing, so no other server was told.") from None
    return f"{report}\nThe other servers were told to reload their own files: see their logs."
