"""A network that a test can break, between a client and a real server on loopback."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial

import trio

from pencilgames.client.net.tasks import open_tasks
from pencilgames.server import Config, open_server


class Relay:
    """Once `swallow` is "requests" or "replies", the next of those is lost with the connection.

    While `down`, connections are closed as they come.
    """

    def __init__(self, target):
        self.target = target
        self.port = None
        self.swallow = None
        self.down = False
        self.seen = b""
        self._scopes = []

    def cut(self):
        for scope in self._scopes:
            scope.cancel()

    async def _serve(self, client):
        if self.down:
            return
        with suppress(OSError):
            async with (
                await trio.open_tcp_stream("127.0.0.1", self.target) as server,
                trio.open_nursery() as nursery,
            ):
                self._scopes.append(scope := nursery.cancel_scope)
                nursery.start_soon(self._carry, client, server, "requests", scope)
                nursery.start_soon(self._carry, server, client, "replies", scope)

    async def _carry(self, source, sink, kind, scope):
        with suppress(trio.BrokenResourceError):
            async for data in source:
                if self.swallow == kind:
                    self.swallow = None
                    break
                self.seen += data
                await sink.send_all(data)
        scope.cancel()


@asynccontextmanager
async def open_relay(target):
    relay = Relay(target)
    async with open_tasks() as nursery:
        listeners = await nursery.start(partial(trio.serve_tcp, relay._serve, 0, host="127.0.0.1"))
        relay.port = listeners[0].socket.getsockname()[1]
        yield relay


@contextmanager
def relayed_server(folder, **settings):
    """A server and its relay on a thread of their own, for a test that blocks on a terminal."""
    ready, stop = Future(), trio.Event()

    async def serve():
        config = Config(host="127.0.0.1", port=0, data=folder, durability="fast", **settings)
        async with open_server(config) as server, open_relay(server.port) as relay:
            ready.set_result((relay, trio.lowlevel.current_trio_token()))
            await stop.wait()

    with ThreadPoolExecutor(1) as pool:
        serving = pool.submit(trio.run, serve)
        relay, token = ready.result(timeout=60)
        try:
            yield relay
        finally:
            token.run_sync_soon(stop.set)
            serving.result()
