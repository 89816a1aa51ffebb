"""A server for the people on this network, with its host playing in the same process."""

from platformdirs import user_data_path

from pencilgames.client.boards.board import counted
from pencilgames.client.net.address import Address
from pencilgames.client.net.discovery import announce, lan_addresses
from pencilgames.client.net.login import Login
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.setup import Setup
from pencilgames.client.state.table import open_visit
from pencilgames.client.ui.front import Front
from pencilgames.client.ui.lobby import Lobby
from pencilgames.protocol.messages import DEFAULT_PORT
from pencilgames.server import Config, Server, open_server

#: The addresses that stand for every interface, each with the way to it from this machine.
_EVERYWHERE = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}


async def host_games(
    front: Front, setup: Setup | None = None, host: str = "", port: int = DEFAULT_PORT
) -> None:
    data = user_data_path("pencilgames", appauthor=False) / "hosted"
    config = Config(host=host, port=port, data=data)
    async with open_server(config, front.computer) as server, open_tasks() as nursery:
        here = Address(_EVERYWHERE.get(host, host), server.port)
        login = Login([here], front.name, numbered=not front.insists, label="hosted")
        async with open_visit(login, front.memory, front.refresh) as visit:
            nursery.start_soon(announce, server.port, visit.session.welcome.name, host)
            addresses = [str(Address(way, server.port)) for way in _ways_in(host) or [here.host]]
            lobby = Lobby(front, visit, addresses)
            lobby.menu.back = "stop hosting"
            lobby.banner = ["You are hosting. Friends type:", f"  pencilgames join {addresses[0]}"]
            front.warning = lambda: _warning(server)
            try:
                await _stay(front, lobby, setup)
            finally:
                front.warning = str


async def _stay(front: Front, lobby: Lobby, setup: Setup | None) -> None:
    table = lobby.game_in_play(setup.game if setup else None)
    if table:
        table.remark("Your unfinished game goes on.")
    elif setup:
        table = await lobby.open_room(setup)
    elif not lobby.visit.tables:
        table = await lobby.new_game()
    await lobby.stay(table)
    while not await front.may_stop():
        await lobby.stay()


def _ways_in(host: str) -> list[str]:
    if host not in _EVERYWHERE:
        return [host]
    return [way for way in lan_addresses() if host != "0.0.0.0" or ":" not in way][:3]


def _warning(server: Server) -> str:
    if not (games := server.games_in_play()):
        return ""
    return (
        f"You are hosting {counted(games, 'game')} in play. If you stop, nobody can move "
        "until you host again. No move is lost."
    )
