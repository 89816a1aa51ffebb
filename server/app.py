"""Starting and stopping a server."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress

import trio

from pencilgames.protocol.errors import Refused
from pencilgames.protocol.messages import Notice
from pencilgames.protocol.wire import frame
from pencilgames.server.config import Config
from pencilgames.server.handlers.router import Lobby
from pencilgames.server.model.computer import Computer
from pencilgames.server.net import sockets
from pencilgames.server.net.connection import NOBODY
from pencilgames.server.net.listener import Door, Entrance
from pencilgames.server.rooms import expiry
from pencilgames.server.scheduler import Agenda
from pencilgames.server.store import postgres
from pencilgames.server.store.base import Store
from pencilgames.server.store.sqlite import open_sqlite

# Without a handler, warnings would be printed over a terminal client that hosts a server.
logging.getLogger(__package__).addHandler(logging.NullHandler())

_STOP_SECONDS = 3
_GOODBYE = "The server is stopping. Your games are saved, and go on when it is back."


class Server:
    """A running server."""

    def __init__(self, port: int, lobby: Lobby, door: Door) -> None:
        self.port = port
        self._lobby = lobby
        self._door = door

    def games_in_play(self) -> int:
        """How many games are under way with somebody connected to them."""
        return sum(live.room.status == "playing" for live in self._lobby.rooms.live.values())


@asynccontextmanager
async def open_server(config: Config, computer: Computer | None = None) -> AsyncIterator[Server]:
    """Serve for as long as the block lasts. Raises `Failure` if the server cannot start."""
    entrance = Entrance(config)
    async with AsyncExitStack() as stack:
        ports = stack.enter_context(ExitStack())
        listeners = sockets.bind(config.host, config.port, ports)
        agenda = Agenda()
        store = await _open_store(config, agenda, stack)
        lobby = store.listener = Lobby(config, agenda, store, computer)
        # The work goes on through a cancellation, until the players have been told.
        async with trio.open_nursery() as owner:
            workers: trio.Nursery = await owner.start(_shielded_nursery)
            try:
                agenda.start(workers)
                workers.start_soon(store.run)
                agenda.spawn(expiry.sweep_now_and_then, lobby)
                door = Door(lobby, entrance)
                async with trio.open_nursery() as accepting:
                    for listener in listeners:
                        accepting.start_soon(door.accept, listener)
                    yield Server(listeners[0].getsockname()[1], lobby, door)
                    accepting.cancel_scope.cancel()
            finally:
                ports.close()
                with trio.move_on_after(_STOP_SECONDS, shield=True):
                    await _say_goodbye(lobby)
                workers.cancel_scope.cancel()


async def _shielded_nursery(task_status: trio.TaskStatus[trio.Nursery]) -> None:
    async with trio.open_nursery() as nursery:
        nursery.cancel_scope.shield = True
        task_status.started(nursery)
        await trio.sleep_forever()


async def _open_store(config: Config, agenda: Agenda, stack: AsyncExitStack) -> Store:
    durable = config.durability == "full"
    if not config.database:
        return stack.enter_context(open_sqlite(config.data, durable, agenda))
    postgres.check_installed()
    from pencilgames.server.store.postgres.store import open_postgres

    return await stack.enter_async_context(open_postgres(config.database, durable, agenda))


async def _say_goodbye(lobby: Lobby) -> None:
    """A move whose reply this cuts off is safe to send again, wherever the client ends up."""
    for live in list(lobby.rooms.live.values()):
        for member in list(live.members):  # so that nobody is told of the others' going
            live.dismiss(member)
    notice = frame(Notice(_GOODBYE))
    for connection in list(lobby.connections):
        if connection.who is not NOBODY:
            connection.send(notice)
        connection.close()
    with suppress(Refused):
        await lobby.store.write(lambda db: None)
    while any(connection.link.backlog for connection in lobby.connections):
        await trio.sleep(0.01)
