"""The link on Linux: one task serves every ready socket.

A task for each socket, as in `streams`, costs more than all the rest of a move.
"""

import logging
import select
import socket
import time

import trio

from pencilgames.server.net.link import LINGER_BYTES, LINGER_SECONDS, READ_BYTES, Receiver
from pencilgames.server.scheduler import Scheduler

logger = logging.getLogger(__name__)

AVAILABLE = hasattr(select, "epoll")

_SOCKETS_IN_A_TURN = 256
_SECONDS_AT_A_STRETCH = 0.003


class Poller:
    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.epoll = select.epoll()
        self.links: dict[int, PolledLink] = {}

    async def run(self) -> None:
        with self.epoll:
            try:
                while True:
                    await trio.lowlevel.wait_readable(self.epoll.fileno())
                    # More has usually come during the commit, and a trip through trio is dear.
                    until = time.monotonic() + _SECONDS_AT_A_STRETCH
                    while self._serve() and time.monotonic() < until:
                        pass
            finally:
                for link in list(self.links.values()):
                    link.abort()

    def _serve(self) -> bool:
        """Take one turn, if any socket is ready."""
        if not (ready := self.epoll.poll(0, _SOCKETS_IN_A_TURN)):
            return False
        with self.scheduler.turn():
            for descriptor, events in ready:
                if link := self.links.get(descriptor):
                    try:
                        link.ready(events)
                    except Exception:
                        logger.exception("Could not serve a connection")
                        self.scheduler.soon(link.abort)
        return True


class PolledLink:
    __slots__ = ("_linger", "_listening", "_poller", "_receiver", "_unsent", "backlog", "sock")

    def __init__(self, poller: Poller, sock: socket.socket, receiver: Receiver) -> None:
        self._poller = poller
        self.sock = sock
        self._receiver = receiver
        self._unsent = bytearray()
        self.backlog = 0
        self._listening = True
        #: Once closing, how much more input to throw away.
        self._linger: int | None = None
        poller.epoll.register(sock, select.EPOLLIN)
        poller.links[sock.fileno()] = self

    def ready(self, events: int) -> None:
        try:
            if events != select.EPOLLIN:
                if events & select.EPOLLOUT:
                    self._drain()
                if not events & select.EPOLLIN:
                    return self.abort() if events & ~select.EPOLLOUT else None
            data = self.sock.recv(READ_BYTES)
        except BlockingIOError:
            return None
        except OSError:
            return self.abort()
        if self._linger is None:
            if not data:
                self.listen(False)
            return self._receiver.received(data)
        self._linger -= len(data)
        if not data or self._linger < 0:
            self.listen(False)  # the kernel reports a hang-up once both sides have finished
        return None

    def write(self, data: bytes | bytearray) -> None:
        if not self.backlog:
            try:
                sent = self.sock.send(data)
            except BlockingIOError:
                sent = 0
            except OSError:
                return self.abort()
            if sent == len(data):
                return None
            data = data[sent:]
        self._unsent += data
        self.backlog = len(self._unsent)
        return self._watch()

    def _drain(self) -> None:
        del self._unsent[: self.sock.send(self._unsent)]
        self.backlog = len(self._unsent)
        if not self.backlog:
            self._watch()
            if self._linger is not None:
                self.sock.shutdown(socket.SHUT_WR)

    def listen(self, wanted: bool) -> None:
        if wanted != self._listening:
            self._listening = wanted
            self._watch()

    def _watch(self) -> None:
        if self.sock.fileno() >= 0:
            events = select.EPOLLIN * self._listening | select.EPOLLOUT * bool(self.backlog)
            self._poller.epoll.modify(self.sock, events)

    def close(self) -> None:
        self._linger = LINGER_BYTES
        self.listen(True)
        scheduler = self._poller.scheduler
        scheduler.at(scheduler.now() + LINGER_SECONDS, self.abort)
        try:
            if not self.backlog:
                self.sock.shutdown(socket.SHUT_WR)
        except OSError:
            self.abort()

    def abort(self) -> None:
        if self._poller.links.pop(self.sock.fileno(), None):
            self._poller.epoll.unregister(self.sock)  # a forked child may hold it open
            self.sock.close()
            self._unsent, self.backlog = bytearray(), 0
            self._receiver.lost()
