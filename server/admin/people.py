"""The admin commands that change a player: their name, codes, rating and place on the roster."""

from functools import partial

from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games import find_game
from pencilgames.protocol.text import check_name
from pencilgames.server.admin.queries import find_player
from pencilgames.server.app import Server
from pencilgames.server.model import invitations, seating
from pencilgames.server.model.commands import RoomCommand
from pencilgames.server.model.events import Delivery, Muted, PlayerRemoved, PlayerRenamed
from pencilgames.server.model.room import Occupant
from pencilgames.server.store import bans, codes, games, inspection, players, ratings
from pencilgames.server.store.sql import Sql

_CODE_SECONDS = 86400
_DELETED = "(deleted)"


async def rename(server: Server, name: str, new_name: str) -> str:
    """Their client is disconnected, and comes back by itself under the new name."""
    player, new_name = await _find(server, name), check_name(new_name)
    await server.store.write(players.rename, player.id, new_name)
    server.store.publish(Delivery([player.id], b"", last=True))
    server.store.publish(PlayerRenamed(player.id))
    await server.tournaments.rename(player.id, new_name)  # first, since they open rooms
    await _change_rooms(server, player, partial(seating.rename, player, new_name))
    await _rename_in_history(server, player.id, new_name)
    return f"Renamed {player.name} to {new_name}."


async def delete(server: Server, name: str) -> str:
    """The name goes last, so that the command can be given again if it is cut short."""
    player, store = await _find(server, name), server.store
    await store.write(players.revoke_token, player.id)
    server.presence.expel(player.id, "kicked", "Whoever runs the server has deleted your player.")
    await server.tournaments.rename(player.id, _DELETED, is_deleted=True)
    store.publish(PlayerRemoved(player.id))
    await _change_rooms(
        server,
        player,
        partial(seating.rename, player, _DELETED),
        partial(invitations.uninvite, player.id),
        partial(seating.unseat, player.id),
    )
    await _rename_in_history(server, player.id, _DELETED, is_deleted=True)
    while await store.write(games.delete_some_history, player.id):
        pass
    await store.write(players.delete, player.id)
    return f"Deleted {player.name}. Others' records of their games now say {_DELETED}."


async def _find(server: Server, name: str) -> Occupant:
    player = await find_player(server, name)
    return Occupant(player.id, player.name)


async def _change_rooms(server: Server, player: Occupant, *commands: RoomCommand) -> None:
    """Run the commands in each room that names the player."""
    rooms = await server.store.scan(inspection.rooms_naming, player)
    await server.rooms.run_in_each(rooms, *commands)


async def _rename_in_history(
    server: Server, player: int, name: str, is_deleted: bool = False
) -> None:
    place: tuple[int, int] | None = 0, 0
    while place:
        place = await server.store.write(games.rename_some, player, name, is_deleted, place)


async def mute(server: Server, name: str, seconds: float) -> str:
    """0 seconds unmutes."""
    player = await find_player(server, name)
    until = seconds and server.scheduler.now() + seconds
    await server.store.write(players.mute, player.id, until)
    server.store.publish(Muted(player.id, until))
    if not until:
        return f"Unmuted {player.name}."
    return f"Muted {player.name} until {bans.spell_time(until)}."


async def reset_rating(server: Server, name: str, game: str | None) -> str:
    player = await find_player(server, name)
    game = find_game(game).name if game else None
    if not await server.store.write(ratings.reset, player.id, game):
        raise Failure(f"{player.name} has no rating{f' in {game}' if game else ''} to reset.")
    return f"Reset {player.name}'s rating in {game or 'every game'}."


async def device_code(server: Server, name: str) -> str:
    """The code is on the second line."""
    player = await find_player(server, name)
    code = await server.store.write(codes.issue, player.id, server.scheduler.now() + _CODE_SECONDS)
    return f"Made a code for {player.name}. It works once, within a day:\n{code}"


async def enrol(server: Server, name: str) -> str:
    """The code is on the second line. A third line is a warning."""
    name = check_name(name)

    def add(db: Sql) -> str:
        old, warning = inspection.named(db, name), ""
        if old and old.address and not codes.is_on_roster(db, old.id):
            warning = (
                f"\n{old.name} has played here before, from {old.address}, and can come in without "
                "the code. If that is somebody else, delete them, and enrol the name again."
            )
        return codes.issue(db, players.reserve(db, name, server.scheduler.now()), None) + warning

    return f"Put {name} on the roster.\n{await server.store.write(add)}"


async def unenrol(server: Server, name: str) -> str:
    player = await find_player(server, name)
    if not await server.store.write(codes.take_off_roster, player.id):
        raise Failure(f"{player.name} is not on the roster. See `pencilgames admin roster`.")
    if server.current.config.roster:
        server.presence.expel(player.id, "kicked", "You have been taken off this server's roster.")
    return f"Took {player.name} off the roster."
