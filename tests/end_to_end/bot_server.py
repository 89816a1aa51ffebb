"""A real server, bots started by the real command, and a person to play them."""

import signal
import subprocess
import sys
from contextlib import asynccontextmanager
from functools import partial
from random import Random

import trio

from pencilgames.client.net.address import read_addresses
from pencilgames.client.net.login import Login
from pencilgames.client.net.session import open_session
from pencilgames.client.state.memory import Memory
from pencilgames.protocol.games import find_game
from pencilgames.server import Config, open_server


class Running:
    """A program, and all that it has printed."""

    def __init__(self, process):
        self.process, self.output = process, ""

    async def until(self, text, times=1):
        while self.output.count(text) < times:
            data = await self.process.stdout.receive_some()
            assert data, f"it ended without saying {text!r}:\n{self.output}"
            self.output += data.decode()

    async def end(self):
        async for data in self.process.stdout:
            self.output += data.decode()
        return await self.process.wait()

    async def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        return await self.end()


class BotServer:
    def __init__(self, nursery, port, ada):
        self.nursery, self.port, self.ada = nursery, port, ada
        self._endings = {}
        self.address = f"127.0.0.1:{port}"

    async def start(self, *command):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        run = partial(trio.run_process, [*map(str, command)], check=False, **pipes)
        return Running(await self.nursery.start(run))

    async def bot(self, *arguments):
        command = sys.executable, "-m", "pencilgames", "bot", *arguments
        return await self.start(*command, "--server", self.address)

    async def until(self, condition):
        while not condition():
            if getattr(event := await anext(self.ada), "outcome", None):
                self._endings[event.room] = event

    def latest(self, room):
        """The session forgets a game when a player leaves, which a bot may do as it ends."""
        return self.ada.updates.get(room) or self._endings.get(room)

    async def my_turn(self, room, number=1):
        """Ada's next update that wants a move, or that ends the game."""

        def ready():
            update = self.latest(room)
            fresh = update and update.number == number
            return fresh and (update.outcome or update.seat in update.to_move)

        await self.until(ready)
        return self.latest(room)

    async def move(self, update, move=None):
        rules, rng = find_game(update.game), Random(update.ply)
        await self.ada.move(update, move or rules.random_move(update.view, update.seat, rng))
        await self.until(lambda: (now := self.latest(update.room)) and now.turn > update.turn)

    async def play_out(self, room, number=1):
        while not (update := await self.my_turn(room, number)).outcome:
            await self.move(update)
        return update.outcome


@asynccontextmanager
async def open_bot_server(folder):
    config = Config(host="127.0.0.1", port=0, data=folder / "server", durability="fast")
    async with open_server(config, None) as server:
        login = Login(read_addresses(f"127.0.0.1:{server.port}"), "Ada")
        async with open_session(login, Memory()) as ada, trio.open_nursery() as nursery:
            yield BotServer(nursery, server.port, ada)
            nursery.cancel_scope.cancel()
