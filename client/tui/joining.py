"""Going to someone else's server."""

from pencilgames.client.address import read_addresses
from pencilgames.client.login import Login
from pencilgames.client.tui.front import Front
from pencilgames.client.tui.lobby import Lobby, arrive


async def go_to(
    front: Front, server: str, room: str | None = None, *, watching: bool = False
) -> None:
    login = Login(read_addresses(server), front.name, numbered=not front.insists)
    async with arrive(front, login) as visit:
        lobby = Lobby(front, visit, ",".join(map(str, login.addresses)), watching=watching)
        await lobby.stay(await lobby.enter(room) if room else lobby.game_in_play())
