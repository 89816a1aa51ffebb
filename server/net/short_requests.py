"""Serving the admin and metrics sockets, with limits that keep their clients from the games."""

import logging
import socket
from collections.abc import Awaitable, Callable

import trio

logger = logging.getLogger(__name__)

#: These come out of the files that are set aside from players' connections.
_AT_ONCE = 8
_LONGEST_REQUEST = 16 * 1024
_REQUEST_SECONDS = 2
_CLIENT_SECONDS = 60

StreamHandler = Callable[[trio.SocketStream], Awaitable[None]]


async def serve_clients(listener: socket.socket, answer: StreamHandler) -> None:
    slots = trio.Semaphore(_AT_ONCE)

    async def serve(sock: socket.socket) -> None:
        try:
            with (
                trio.socket.from_stdlib_socket(sock) as client,
                trio.move_on_after(_CLIENT_SECONDS),
            ):
                await answer(trio.SocketStream(client))
        except (OSError, trio.BrokenResourceError):
            pass
        except Exception:
            logger.exception("Could not answer a client")
        finally:
            slots.release()

    listener.setblocking(False)
    async with trio.open_nursery() as nursery:
        while True:
            await slots.acquire()
            await trio.lowlevel.wait_readable(listener)
            try:
                nursery.start_soon(serve, listener.accept()[0])
            except OSError:  # the client has gone, or there is no file to spare
                slots.release()
                await trio.sleep(0.1)


async def read_until(stream: trio.SocketStream, end: bytes) -> bytes | None:
    """What comes before `end`, or None if that is too long or too slow in coming."""
    data = b""
    with trio.move_on_after(_REQUEST_SECONDS):
        while len(data) < _LONGEST_REQUEST and (more := await stream.receive_some()):
            data += more
            if end in data:
                return data.partition(end)[0]
    return None
