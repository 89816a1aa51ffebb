"""A server for the people on this network, with its host playing in the same process."""

import socket

from platformdirs import user_data_path

from pencilgames.client.address import Address
from pencilgames.client.bots.computer import Computer
from pencilgames.client.login import Login
from pencilgames.client.tui.front import Front
from pencilgames.client.tui.lobby import Lobby, arrive
from pencilgames.client.tui.setup import Setup, create_room
from pencilgames.protocol.messages import DEFAULT_PORT
from pencilgames.server import Config, open_server


async def host_games(
    front: Front, setup: Setup | None = None, host: str = "", port: int = DEFAULT_PORT
) -> None:
    data = user_data_path("pencilgames", appauthor=False) / "hosted"
    config = Config(host=host, port=port, data=data)
    async with Computer() as computer, open_server(config, computer) as server:
        here = Address(host or "127.0.0.1", server.port)
        login = Login([here], front.name, numbered=not front.insists, label="hosted")
        async with arrive(front, login) as visit:
            lobby = Lobby(front, visit, str(Address(host or socket.gethostname(), server.port)))
            table = lobby.game_in_play(setup.game if setup else None)
            if not table:
                table = await (create_room(visit, setup) if setup else lobby.new_game())
            await lobby.stay(table)
