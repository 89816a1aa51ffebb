"""The admin commands that only read."""

import trio

from pencilgames.protocol.errors import Failure, quote
from pencilgames.protocol.messages import TournamentListing
from pencilgames.protocol.text import printable
from pencilgames.server.admin.messages import PlayerExport
from pencilgames.server.app import Server
from pencilgames.server.model.codes import read_code
from pencilgames.server.store import (
    bans,
    codes,
    games,
    inspection,
    lobby,
    players,
    ratings,
    tournaments,
)
from pencilgames.server.store.inspection import PlayerLine, RoomLine
from pencilgames.server.store.sql import Sql


async def find_player(server: Server, name: str) -> PlayerLine:
    if not (found := await server.store.read(inspection.named, printable(name))):
        raise Failure(f"No player is called {quote(name)}. See `pencilgames admin players`.")
    return found


async def rooms(server: Server) -> list[RoomLine]:
    lines: list[RoomLine] = []
    while page := await server.store.read(inspection.rooms, lines[-1].room if lines else ""):
        lines += page
        await trio.lowlevel.checkpoint()
    return lines


async def connected_players(server: Server, name: str | None) -> list[PlayerLine]:
    """With a name, that player alone, connected or not."""
    if name is None:
        return await server.store.scan(inspection.connected)
    return [await find_player(server, name)]


async def bans_in_force(server: Server) -> list[bans.Ban]:
    return await server.store.read(bans.in_force, server.scheduler.now())


async def unfinished_tournaments(server: Server) -> list[TournamentListing]:
    return await server.store.scan(tournaments.unfinished)


async def roster(server: Server) -> list[str]:
    return await server.store.scan(codes.roster)


async def chat(
    server: Server, most: int, name: str | None, room: str | None
) -> list[lobby.KeptChat]:
    if not server.current.config.keep_chat_days:
        raise Failure("Chat is not kept. Set keep_chat_days in the config file, and reload.")
    player = (await find_player(server, name)).id if name else None
    if room:  # the lobby's code is empty, so one that cannot be read must be something else
        room = "" if room.lower() == "lobby" else read_code(room) or "?"
    return await server.store.scan(lobby.recent_chat, most, player, room)


async def export(server: Server, name: str, before: int | None) -> PlayerExport:
    return await server.store.scan(_export, await find_player(server, name), before)


def _export(db: Sql, player: PlayerLine, before: int | None) -> PlayerExport:
    own = players.named(db, player.name)
    page = games.history(db, own, None, before)
    records = [games.record(db, own, game.record).text for game in page.games]
    if before is not None:
        return PlayerExport({}, records, page.next)
    facts = {
        "player": player,
        **players.sanctions(db, player.id),
        "on_roster": codes.is_on_roster(db, player.id),
        "ratings": ratings.of_player(db, player.id),
        "bans": [ban for ban in bans.in_force(db, 0) if ban.target == bans.of_player(player.id)],
        "blocks": sorted(lobby.blocked_by(db, player.id).values()),
        "tournaments": tournaments.of_player(db, player.id),
        "chat": lobby.recent_chat(db, 2**31 - 1, player.id, None),
    }
    return PlayerExport(facts, records, page.next)
