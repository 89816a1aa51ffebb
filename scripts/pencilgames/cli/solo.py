"""Games at this keyboard, on a server of their own that only this machine can reach."""

from pathlib import Path
from tempfile import TemporaryDirectory

from pencilgames.client.address import Address
from pencilgames.client.bots.computer import Computer
from pencilgames.client.login import Login
from pencilgames.client.memory import Memory
from pencilgames.client.table import open_visit
from pencilgames.client.tui.front import Front
from pencilgames.client.tui.party import Party
from pencilgames.client.tui.setup import Setup, create_room
from pencilgames.protocol import messages as wire
from pencilgames.server import Config, open_server


async def play_solo(front: Front, setup: Setup) -> None:
    with TemporaryDirectory() as folder:
        config = Config(host="127.0.0.1", port=0, data=Path(folder), durability="fast")
        async with Computer() as computer, open_server(config, computer) as server:
            login = Login([Address(config.host, server.port)], front.name)
            async with open_visit(login, Memory(config.data), front.refresh) as visit:
                table = await create_room(visit, setup)
                for level in setup.others:
                    await visit.session.ask(wire.AddBot(table.code, level), wire.Ok)
                await front.sit(Party([table], solo=True))
