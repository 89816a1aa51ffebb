"""The link on Linux: one task serves every ready socket.

A task for each socket, as in `streams`, costs more than all the rest of a move.
"""

import logging
import socket
import sys
import time
from typing import Any

import trio

from pencilgames.server.net.link import (
    LINGER_BYTES,
    LINGER_SECONDS,
    NO_RECEIVER,
    READ_BYTES,
    Receiver,
)
from pencilgames.server.scheduler import Scheduler

if sys.platform == "linux":
    from select import EPOLLIN, EPOLLOUT, epoll
else:
    EPOLLIN = EPOLLOUT = 0
    epoll: Any = None

logger = logging.getLogger(__name__)

AVAILABLE = epoll is not None

_SOCKETS_IN_A_TURN = 256
_SECONDS_AT_A_STRETCH = 0.003


class Poller:
    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.epoll = epoll()
        self.links: dict[int, PolledLink] = {}

    async def run(self) -> None:
        with self.epoll:
            try:
                self.scheduler.serve_sockets = self._serve
                while True:
                    await trio.lowlevel.wait_readable(self.epoll.fileno())
                    # More has usually come during the commit, and a trip through trio is dear.
                    until = time.monotonic() + _SECONDS_AT_A_STRETCH
                    while self._serve() and time.monotonic() < until:
                        if self.scheduler.has_background_work:
                            break
            finally:
                self.scheduler.serve_sockets = None
                for link in list(self.links.values()):
                    link.abort()

    def _serve(self) -> bool:
        """Take one turn, if any socket is ready."""
        if not (ready := self.epoll.poll(0, _SOCKETS_IN_A_TURN)):
            return False
        with self.scheduler.turn():
            # Reading all first is quicker than going back and forth between Python and the kernel.
            links = self.links
            read = [(link, link.read(events)) for key, events in ready if (link := links.get(key))]
            for link, data in read:
                try:
                    if data is not None:
                        link.receiver.received(data)
                except Exception:
                    logger.exception("Could not serve a connection")
                    self.scheduler.soon(link.abort)
        return True


class PolledLink:
    __slots__ = ("_linger", "_listening", "_poller", "_unsent", "backlog", "receiver", "sock")

    def __init__(self, poller: Poller, sock: socket.socket, receiver: Receiver) -> None:
        self._poller = poller
        self.sock = sock
        self.receiver = receiver
        self._unsent = bytearray()
        self.backlog = 0
        self._listening = True
        #: Once closing, how much more input to throw away.
        self._linger: int | None = None
        poller.epoll.register(sock, EPOLLIN)
        poller.links[sock.fileno()] = self

    def read(self, events: int) -> bytes | None:
        """Act on the socket's events, and return anything that there is for the receiver."""
        try:
            if events != EPOLLIN:
                if events & EPOLLOUT:
                    self._drain()
                if not events & EPOLLIN:
                    if events & ~EPOLLOUT:
                        self.abort()
                    return None
            data = self.sock.recv(READ_BYTES)
        except BlockingIOError:
            return None
        except OSError:
            self.abort()
            return None
        if self._linger is None:
            if not data:
                self.listen(False)
            return data
        self._linger -= len(data)
        if not data or self._linger < 0:
            self.listen(False)  # the kernel reports a hang-up once both sides have finished
        return None

    def write(self, data: bytes) -> None:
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
            events = EPOLLIN * self._listening | EPOLLOUT * bool(self.backlog)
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
            receiver, self.receiver = self.receiver, NO_RECEIVER
            try:
                receiver.lost()
            except Exception:
                logger.exception("Could not clear up after a connection")
