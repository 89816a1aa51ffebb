"""Looking after players: names, codes, the roster, ratings, chat, and all that is held on one."""

from functools import partial

from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games import find_game
from pencilgames.protocol.text import check_name
from pencilgames.server.admin import messages
from pencilgames.server.admin.moderation import find_player
from pencilgames.server.app import Server
from pencilgames.server.model import seating
from pencilgames.server.model.codes import read_code
from pencilgames.server.model.events import Delivery, Muted, PlayerRemoved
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
from pencilgames.server.store.sql import Sql

_CODE_SECONDS = 86400
_DELETED = "(deleted)"


async def rename(server: Server, request: messages.Rename) -> str:
    """Their client is disconnected, and comes back by itself under the new name."""
    player, name = await find_player(server, request.name), check_name(request.new_name)
    await server.store.write(players.rename, player.id, name)
    server.store.publish(Delivery([player.id], b"", last=True))
    await server.rooms.run_in_rooms_of(player.id, partial(seating.rename, player.id, name))
    await server.tournaments.rename(player.id, name)
    await _rename_in_history(server, player.id, name)
    return f"Renamed {player.name} to {name}."


async def _rename_in_history(server: Server, player: int, name: str | None) -> None:
    place: tuple[int, int] | None = 0, 0
    while place:
        place = await server.store.write(
            games.rename_some, player, name or _DELETED, not name, place
        )


async def delete(server: Server, request: messages.DeletePlayer) -> str:
    """The name goes last, so that the command can be given again if it is cut short."""
    player, store = await find_player(server, request.name), server.store
    await store.write(players.revoke_token, player.id)
    server.presence.expel(player.id, "kicked", "Whoever runs the server has deleted your player.")
    await server.tournaments.rename(player.id, _DELETED, is_deleted=True)
    store.publish(PlayerRemoved(player.id))
    for command in partial(seating.rename, player.id, _DELETED), partial(seating.unseat, player.id):
        await server.rooms.run_in_rooms_of(player.id, command)
    await _rename_in_history(server, player.id, None)
    while await store.write(games.delete_some_history, player.id):
        pass
    await store.write(players.delete, player.id)
    return f"Deleted {player.name}. Others' records of their games now say {_DELETED}."


async def mute(server: Server, request: messages.Mute) -> str:
    player = await find_player(server, request.name)
    until = request.seconds and server.scheduler.now() + request.seconds
    await server.store.write(players.mute, player.id, until)
    server.store.publish(Muted(player.id, until))
    return (
        f"Muted {player.name} until {bans.spell_time(until)}."
        if until
        else f"Unmuted {player.name}."
    )


async def reset_rating(server: Server, request: messages.ResetRating) -> str:
    player, game = (
        await find_player(server, request.name),
        request.game and find_game(request.game).name,
    )
    if not await server.store.write(ratings.reset, player.id, game):
        raise Failure(f"{player.name} has no rating{f' in {game}' if game else ''} to reset.")
    return f"Reset {player.name}'s rating in {game or 'every game'}."


async def device_code(server: Server, request: messages.IssueCode) -> str:
    """Only the first line is logged, so the code is on the second."""
    player = await find_player(server, request.name)
    code = await server.store.write(codes.issue, player.id, server.scheduler.now() + _CODE_SECONDS)
    return f"Made a code for {player.name}. It works once, within a day:\n{code}"


async def enrol(server: Server, request: messages.Enrol) -> str:
    """The code is on the second line, which is not logged. Any further line is a warning."""
    name = check_name(request.name)

    def add(db: Sql) -> str:
        warnings = [
            f"{old.name} has played here before, from {old.address}, and can come in without the "
            "code. If that is somebody else, delete them, and enrol the name again."
            for old in inspection.named(db, name)
            if old.address and not codes.is_on_roster(db, old.id)
        ]
        code = codes.issue(db, players.reserve(db, name, server.scheduler.now()), None)
        return "\n".join([code, *warnings])

    return f"Put {name} on the roster.\n{await server.store.write(add)}"


async def unenrol(server: Server, request: messages.Unenrol) -> str:
    player = await find_player(server, request.name)
    if not await server.store.write(codes.take_off_roster, player.id):
        raise Failure(f"{player.name} is not on the roster. See `pencilgames admin roster`.")
    if server.current.config.roster:
        server.presence.expel(player.id, "kicked", "You have been taken off this server's roster.")
    return f"Took {player.name} off the roster."


async def chat(server: Server, request: messages.ListChat) -> list[lobby.KeptChat]:
    if not server.current.config.keep_chat_days:
        raise Failure("Chat is not kept. Set keep_chat_days in the config file, and reload.")
    player = (await find_player(server, request.name)).id if request.name else None
    room = request.room and (
        "" if request.room.lower() == "lobby" else read_code(request.room) or "?"
    )
    return await server.store.scan(lobby.recent_chat, request.most, player, room)


async def export(server: Server, request: messages.ExportPlayer) -> messages.PlayerExport:
    return await server.store.scan(_export, await find_player(server, request.name), request.before)


def _export(db: Sql, player: inspection.PlayerLine, before: int | None) -> messages.PlayerExport:
    own = players.named(db, player.name)
    page = games.history(db, own, None, before)
    records = [games.record(db, own, game.record).text for game in page.games]
    if before is not None:
        return messages.PlayerExport({}, records, page.next)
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
    return messages.PlayerExport(facts, records, page.next)
