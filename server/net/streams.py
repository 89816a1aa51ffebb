"""The portable link, with a trio task to read each socket and another to write it."""

import socket

import trio

from pencilgames.server.net.link import LINGER_BYTES, LINGER_SECONDS, READ_BYTES, Receiver

_BROKEN = (trio.BrokenResourceError, trio.ClosedResourceError)


class StreamLink:
    def __init__(self, sock: socket.socket, receiver: Receiver) -> None:
        self.sock = sock
        self._stream = trio.SocketStream(trio.socket.from_stdlib_socket(sock))
        self._receiver = receiver
        self._unsent: list[bytes] = []
        self.backlog = 0
        self._listening = True
        self._closing = False
        self._reader = trio.lowlevel.ParkingLot()
        self._writer = trio.lowlevel.ParkingLot()
        self._life = trio.CancelScope()

    async def run(self) -> None:
        try:
            with self._life:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._read)
                    nursery.start_soon(self._write)
        finally:
            self._receiver.lost()
            await trio.aclose_forcefully(self._stream)

    async def _read(self) -> None:
        linger = LINGER_BYTES
        try:
            while data := await self._stream.receive_some(READ_BYTES):
                if not self._closing:
                    self._receiver.received(bytes(data))
                elif (linger := linger - len(data)) < 0:
                    return
                while not self._listening:
                    await self._reader.park()
            self._receiver.received(b"")
        except _BROKEN:
            self.abort()

    async def _write(self) -> None:
        try:
            while self._unsent or not self._closing:
                if not self._unsent:
                    await self._writer.park()
                    continue
                data, self._unsent = b"".join(self._unsent), []
                await self._stream.send_all(data)
                self.backlog -= len(data)
            await self._stream.send_eof()
        except (*_BROKEN, trio.BusyResourceError):
            self.abort()

    def write(self, data: bytes) -> None:
        self._unsent.append(data)
        self.backlog += len(data)
        self._writer.unpark()

    def listen(self, wanted: bool) -> None:
        self._listening = wanted
        self._reader.unpark()

    def close(self) -> None:
        self._closing = True
        self._life.deadline = trio.current_time() + LINGER_SECONDS
        self.listen(True)
        self._writer.unpark()

    def abort(self) -> None:
        self._life.cancel()
