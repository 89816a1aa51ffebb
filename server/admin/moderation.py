"""Putting players out, and keeping them out."""

from contextlib import suppress
from ipaddress import ip_network

import trio

from pencilgames.protocol.errors import Failure, Refused, quote
from pencilgames.protocol.text import name_key, printable
from pencilgames.server.admin import messages
from pencilgames.server.handlers.router import Lobby
from pencilgames.server.model.events import Expelled
from pencilgames.server.rate_limits import origin
from pencilgames.server.store import bans, listings

_ROUND_SECONDS = 10


def for_players(text: str) -> str:
    return printable(text).strip()


def with_reason(sentence: str, reason: str) -> str:
    reason = for_players(reason)
    return f"{sentence} Reason: {reason}" if reason else sentence


def count_players(count: int) -> str:
    return f"{count} player{'s' * (count != 1)}"


async def find_player(lobby: Lobby, name: str) -> listings.PlayerLine:
    if not (found := await lobby.store.read(listings.named, printable(name))):
        raise Failure(f"No player is called {quote(name)}. See `pencilgames admin players`.")
    return found[0]


def _address(order: messages.Against) -> str | None:
    if order.player:
        return None
    try:
        network = ip_network(order.who.strip().strip("[]").partition("%")[0], strict=False)
    except ValueError:
        return None
    if network.prefixlen < (32 if network.version == 4 else 64):
        raise Failure(f"{network} is a range. Name one address, or block the range in a firewall.")
    return origin(str(network.network_address))


async def kick(lobby: Lobby, order: messages.Kick) -> str:
    message = with_reason("Whoever runs the server has disconnected you.", order.reason)
    if address := _address(order):
        if not (found := await lobby.store.read(listings.connected_from, address)):
            raise Failure(
                f"No player is connected from {address}. See `pencilgames admin players`."
            )
        lobby.proclaim(Expelled(None, address, "kicked", message))
        return f"Kicked {count_players(len(found))} at {address}."
    player = await find_player(lobby, order.who)
    if not player.connected:
        raise Failure(f"{player.name} is not connected. To keep them out, ban them.")
    lobby.proclaim(Expelled(player.id, None, "kicked", message))
    return f"Kicked {player.name}."


async def ban(lobby: Lobby, order: messages.Ban) -> str:
    until, reason = lobby.agenda.now() + order.seconds, for_players(order.reason)
    message, when = bans.describe(until, reason), bans.spell_time(until)
    if address := _address(order):
        await lobby.store.write(
            bans.impose, bans.Ban(bans.of_address(address), address, until, reason)
        )
        lobby.proclaim(Expelled(None, address, "banned", message))
        return f"Banned the address {address} until {when}."
    player = await find_player(lobby, order.who)
    await lobby.store.write(
        bans.impose, bans.Ban(bans.of_player(player.id), player.name, until, reason)
    )
    lobby.proclaim(Expelled(player.id, None, "banned", message))
    return (
        f"Banned {player.name} until {when}.\n"
        f"They can come back as a new player, unless you ban their address too: {player.address}"
    )


async def unban(lobby: Lobby, order: messages.Unban) -> str:
    """A player is found by the name on the ban, which someone else may have taken since."""
    address = _address(order)
    wanted = ("address", address) if address else ("player", name_key(order.who))
    standing = await lobby.store.read(bans.in_force, lobby.agenda.now())
    if not (found := [ban for ban in standing if (ban.kind, name_key(ban.name)) == wanted]):
        raise Failure(f"{quote(order.who)} is not banned. See `pencilgames admin bans`.")
    await lobby.store.write(bans.lift, found)
    return f"Lifted the ban on {found[0].name}."


async def make_rounds(lobby: Lobby) -> None:
    """Among several servers a ban's bulletin can be missed, so each looks at the list as well."""
    while True:
        await trio.sleep(_ROUND_SECONDS)
        with suppress(Refused):  # the store is failing, and has said so in the log
            await expel_the_banned(lobby)


async def expel_the_banned(lobby: Lobby) -> None:
    standing = await lobby.store.read(bans.in_force, lobby.agenda.now())
    if banned := {ban.target: ban for ban in standing}:
        for player, connection in list(lobby.roster.online.items()):
            targets = bans.of_player(player), bans.of_address(connection.address)
            if found := banned.get(targets[0]) or banned.get(targets[1]):
                connection.expel("banned", bans.describe(found.until, found.reason))
