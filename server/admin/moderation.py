"""Kicks and bans."""

from contextlib import suppress
from ipaddress import ip_network

import trio

from pencilgames.protocol.errors import Failure, Refused, quote
from pencilgames.protocol.text import name_key, printable
from pencilgames.server.admin import messages
from pencilgames.server.app import Server
from pencilgames.server.model.events import AddressExpelled, PlayerRemoved
from pencilgames.server.rate_limits import origin
from pencilgames.server.store import bans, inspection

_CHECK_SECONDS = 10


def for_players(text: str) -> str:
    return printable(text).strip()


def with_reason(sentence: str, reason: str) -> str:
    reason = for_players(reason)
    return f"{sentence} Reason: {reason}" if reason else sentence


def count_players(count: int) -> str:
    return f"{count} player{'s' * (count != 1)}"


async def find_player(server: Server, name: str) -> inspection.PlayerLine:
    if not (found := await server.store.read(inspection.named, printable(name))):
        raise Failure(f"No player is called {quote(name)}. See `pencilgames admin players`.")
    return found[0]


def _address(request: messages.Targeted) -> str | None:
    if request.player:
        return None
    try:
        network = ip_network(request.who.strip().strip("[]").partition("%")[0], strict=False)
    except ValueError:
        return None
    if network.prefixlen < (32 if network.version == 4 else 64):
        raise Failure(f"{network} is a range. Name one address, or block the range in a firewall.")
    return origin(str(network.network_address))


async def kick(server: Server, request: messages.KickTarget) -> str:
    message = with_reason("Whoever runs the server has disconnected you.", request.reason)
    if address := _address(request):
        if not (found := await server.store.scan(inspection.connected_from, address)):
            raise Failure(
                f"No player is connected from {address}. See `pencilgames admin players`."
            )
        server.store.publish(AddressExpelled(address, "kicked", message))
        return f"Kicked {count_players(len(found))} at {address}."
    player = await find_player(server, request.who)
    if not player.connected:
        raise Failure(f"{player.name} is not connected. To keep them out, ban them.")
    server.presence.expel(player.id, "kicked", message)
    return f"Kicked {player.name}."


async def ban(server: Server, request: messages.AddBan) -> str:
    until, reason = server.scheduler.now() + request.seconds, for_players(request.reason)
    message, when = bans.describe(until, reason), bans.spell_time(until)
    if address := _address(request):
        await server.store.write(
            bans.impose, bans.Ban(bans.of_address(address), address, until, reason)
        )
        server.store.publish(AddressExpelled(address, "banned", message))
        return f"Banned the address {address} until {when}."
    player = await find_player(server, request.who)
    await server.store.write(
        bans.impose, bans.Ban(bans.of_player(player.id), player.name, until, reason)
    )
    server.presence.expel(player.id, "banned", message)
    server.store.publish(PlayerRemoved(player.id))
    return (
        f"Banned {player.name} until {when}.\n"
        f"They can come back as a new player, unless you ban their address too: {player.address}"
    )


async def unban(server: Server, request: messages.Unban) -> str:
    """A player is found by the name on the ban, which someone else may have taken since."""
    address = _address(request)
    wanted = ("address", address) if address else ("player", name_key(request.who))
    standing = await server.store.read(bans.in_force, server.scheduler.now())
    if not (found := [ban for ban in standing if (ban.kind, name_key(ban.name)) == wanted]):
        raise Failure(f"{quote(request.who)} is not banned. See `pencilgames admin bans`.")
    await server.store.write(bans.lift, found)
    return f"Lifted the ban on {found[0].name}."


async def enforce_bans(server: Server) -> None:
    """Among several servers a ban's event can be missed, so each looks at the list as well."""
    while True:
        await trio.sleep(_CHECK_SECONDS)
        with suppress(Refused):  # the store is failing, and has said so in the log
            await expel_the_banned(server)


async def expel_the_banned(server: Server) -> None:
    standing = await server.store.read(bans.in_force, server.scheduler.now())
    if banned := {ban.target: ban for ban in standing}:
        for player, connection in list(server.presence.here.items()):
            targets = bans.of_player(player), bans.of_address(connection.address)
            if found := banned.get(targets[0]) or banned.get(targets[1]):
                connection.expel("banned", bans.describe(found.until, found.reason))
