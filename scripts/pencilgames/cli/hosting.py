"""A server for the people on this network, with its host playing in the same process."""

from platformdirs import user_data_path

from pencilgames.client.boards.text import counted
from pencilgames.client.net.address import Address
from pencilgames.client.net.discovery import announce, lan_addresses
from pencilgames.client.net.login import Login
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.rooms import open_client
from pencilgames.client.state.setup import Setup
from pencilgames.client.ui.interface import UserInterface
from pencilgames.client.ui.lobby import Lobby
from pencilgames.protocol.messages import DEFAULT_PORT
from pencilgames.server import Config, Server, open_server

#: The addresses that stand for every interface, each with its loopback address.
_EVERYWHERE = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}


async def host_games(
    ui: UserInterface, setup: Setup | None = None, host: str = "", port: int = DEFAULT_PORT
) -> None:
    data = user_data_path("pencilgames", appauthor=False) / "hosted"
    config = Config(host=host, port=port, data=data)
    async with open_server(config, ui.computer) as server, open_tasks() as nursery:
        here = Address(_EVERYWHERE.get(host, host), server.port)
        login = Login([here], ui.name, numbered=not ui.exact_name, label="hosted")
        async with open_client(login, ui.memory, ui.refresh) as client:
            nursery.start_soon(announce, server.port, client.session.welcome.name, host)
            addresses = [
                str(Address(ip, server.port)) for ip in _reachable_hosts(host) or [here.host]
            ]
            lobby = Lobby(ui, client, addresses)
            lobby.menu.back = "stop hosting"
            lobby.banner = ["You are hosting. Friends type:", f"  pencilgames join {addresses[0]}"]
            ui.warning = lambda: _warning(server)
            try:
                await _run_lobby(ui, lobby, setup)
            finally:
                ui.warning = str


async def _run_lobby(ui: UserInterface, lobby: Lobby, setup: Setup | None) -> None:
    room = lobby.game_in_play(setup.game if setup else None)
    if room:
        room.add_chat_line("Your unfinished game goes on.")
    elif setup:
        room = await lobby.open_room(setup)
    elif not lobby.client.rooms:
        room = await lobby.new_game()
    await lobby.run(room)
    while not await ui.may_stop():
        await lobby.run()


def _reachable_hosts(host: str) -> list[str]:
    if host not in _EVERYWHERE:
        return [host]
    return [ip for ip in lan_addresses() if host != "0.0.0.0" or ":" not in ip][:3]


def _warning(server: Server) -> str:
    if not (games := server.games_in_play()):
        return ""
    return (
        f"You are hosting {counted(games, 'game')} in play. If you stop, nobody can move "
        "until you host again. No move is lost."
    )
