"""The admin commands that keep order: closing, cancelling, kicking, banning and announcing."""

from contextlib import suppress
from functools import partial
from ipaddress import ip_network

import trio

from pencilgames.protocol.errors import Failure, Refused, quote
from pencilgames.protocol.messages import Notice
from pencilgames.protocol.text import name_key, printable
from pencilgames.server.admin.queries import bans_in_force, find_player
from pencilgames.server.app import Server
from pencilgames.server.model import tournament_commands
from pencilgames.server.model.codes import read_code
from pencilgames.server.model.events import AddressExpelled, PlayerRemoved
from pencilgames.server.rate_limits import origin
from pencilgames.server.store import bans, inspection

_CHECK_SECONDS = 10


async def close(server: Server, room: str, reason: str) -> str:
    code = read_code(room)
    if not await server.rooms.close(code, _explain("closed this room", reason)):
        raise Failure(f"There is no room {quote(room)}. See `pencilgames admin rooms`.")
    return f"Closed room {code}."


async def cancel(server: Server, tournament: str, reason: str) -> str:
    code, why = read_code(tournament), _explain("cancelled it", reason)
    await server.tournaments.change(code, partial(tournament_commands.end_early, why))
    return f"Cancelled tournament {code}. Its finished games count."


async def announce(server: Server, text: str) -> str:
    if not (text := printable(text).strip()):
        raise Failure("Write something to announce.")
    server.presence.send(None, Notice(text))
    everyone = len(server.presence.here.keys() | server.presence.elsewhere.keys())
    if server.store.shared and server.store.failing:
        return f"The store is failing, so only this server's players were told: {text}"
    return f"Told {_count_players(everyone)}: {text}"


async def kick(server: Server, who: str, player: bool, reason: str) -> str:
    message = _explain("disconnected you", reason)
    if address := _address(who, player):
        if not (there := await server.store.scan(inspection.connected_from, address)):
            raise Failure(
                f"No player is connected from {address}. See `pencilgames admin players`."
            )
        server.store.publish(AddressExpelled(address, "kicked", message))
        return f"Kicked {_count_players(len(there))} at {address}."
    found = await find_player(server, who)
    if not found.connected:
        raise Failure(f"{found.name} is not connected. To keep them out, ban them.")
    server.presence.expel(found.id, "kicked", message)
    return f"Kicked {found.name}."


async def ban(server: Server, who: str, player: bool, seconds: float, reason: str) -> str:
    store, until, reason = server.store, server.store.now() + seconds, printable(reason).strip()
    message, when = bans.describe(until, reason), bans.spell_time(until)
    if address := _address(who, player):
        await store.write(bans.impose, bans.Ban(bans.of_address(address), address, until, reason))
        store.publish(AddressExpelled(address, "banned", message))
        return f"Banned the address {address} until {when}."
    found = await find_player(server, who)
    await store.write(bans.impose, bans.Ban(bans.of_player(found.id), found.name, until, reason))
    server.presence.expel(found.id, "banned", message)
    store.publish(PlayerRemoved(found.id))
    report = f"Banned {found.name} until {when}."
    advice = "They can come back as a new player, unless you ban their address too"
    return f"{report}\n{advice}: {found.address}" if found.address else report


async def unban(server: Server, who: str, player: bool) -> str:
    """A player is found by the name on the ban, which someone else may have taken since."""
    address = _address(who, player)
    wanted = ("address", address) if address else ("player", name_key(who))
    standing = await bans_in_force(server)
    if not (found := [ban for ban in standing if (ban.kind, name_key(ban.name)) == wanted]):
        raise Failure(f"{quote(who)} is not banned. See `pencilgames admin bans`.")
    await server.store.write(bans.lift, found)
    return f"Lifted the ban on {found[0].name}."


async def enforce_bans(server: Server) -> None:
    """Among several servers a ban's event can be missed, so each looks at the list as well."""
    while True:
        await trio.sleep(_CHECK_SECONDS)
        with suppress(Refused):  # the store is failing, and has said so in the log
            banned = {ban.target: ban for ban in await bans_in_force(server)}
            for player, connection in list(server.presence.here.items()) if banned else ():
                address = bans.of_address(connection.address)
                if found := banned.get(bans.of_player(player)) or banned.get(address):
                    connection.expel("banned", bans.describe(found.until, found.reason))


def _address(who: str, is_player: bool) -> str | None:
    """`who` as an address, if it reads as one and is not said to be a player's name."""
    if is_player:
        return None
    try:
        network = ip_network(who.strip().strip("[]").partition("%")[0], strict=False)
    except ValueError:
        return None
    if network.prefixlen < (32 if network.version == 4 else 64):
        raise Failure(f"{network} is a range. Name one address, or block the range in a firewall.")
    return origin(str(network.network_address))


def _explain(deed: str, reason: str) -> str:
    sentence, reason = f"Whoever runs the server has {deed}.", printable(reason).strip()
    return f"{sentence} Reason: {reason}" if reason else sentence


def _count_players(count: int) -> str:
    return f"{count} player{'s' * (count != 1)}"
