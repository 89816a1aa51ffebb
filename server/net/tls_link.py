"""TLS over any link: it is that link's receiver, and the connection's link.

A short read on a secured connection is decrypted at once. A handshake costs as much as ten moves,
and a long read may hold hundreds of records, so those wait in the background queue.
"""

import logging
import socket
import ssl

from pencilgames.server.net.handshakes import HandshakeQueue
from pencilgames.server.net.link import LINGER_SECONDS, NO_RECEIVER, READ_BYTES, Link, Receiver

logger = logging.getLogger(__name__)

_STEP_BYTES = 2048
_RECORD_BYTES = 16 * 1024


class TlsLink:
    __slots__ = (
        *("_address", "_closed", "_context", "_early", "_ended", "_handshakes", "_incoming"),
        *("_is_queued", "_listening", "_outgoing", "_receiver", "_tls", "_unread", "carrier"),
    )
    #: The link that carries the encrypted bytes.
    carrier: Link
    _tls: ssl.SSLObject

    def __init__(
        self, context: ssl.SSLContext, handshakes: HandshakeQueue, receiver: Receiver, address: str
    ) -> None:
        #: Until the handshake begins.
        self._context: ssl.SSLContext | None = context
        self._handshakes = handshakes
        self._receiver = receiver
        self._address = address
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        #: Until the handshake is over, what is to be sent after it.
        self._early: bytes | None = b""
        self._unread = b""
        self._listening = True
        self._is_queued = self._ended = self._closed = False

    @property
    def sock(self) -> socket.socket:
        return self.carrier.sock

    @property
    def backlog(self) -> int:
        return self.carrier.backlog

    def received(self, data: bytes) -> None:
        if self._early is None and not self._is_queued and 0 < len(data) <= _STEP_BYTES:
            return self._decrypt(data)
        if not data and self._context:  # the client has given up waiting
            return self.abort()
        self._unread += data
        self._ended = not data
        return self._carry_on()

    def _carry_on(self) -> None:
        self._watch()
        if not self._is_queued and (self._unread or self._ended):
            self._is_queued = True
            if self._early is None:
                self._handshakes.scheduler.later(self._step, self._address)
            elif self._context:
                self._handshakes.begin(self._step)
            else:
                self._handshakes.carry_on(self._step)

    def _step(self) -> None:
        """After the last step `_is_queued` stays set, so that no other follows."""
        data, self._unread = self._unread[:_STEP_BYTES], self._unread[_STEP_BYTES:]
        if self._early is None:
            if not data:
                return self._receiver.received(b"")
            self._decrypt(data)
        elif not data:
            return self.abort()
        else:
            self._shake_hands(data, self._early)
        self._is_queued = False
        return self._carry_on()

    def _shake_hands(self, data: bytes, early: bytes) -> None:
        if context := self._context:
            self._context = None
            self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=True)
        self._incoming.write(data)
        try:
            self._tls.do_handshake()
        except ssl.SSLWantReadError:
            return self._send_records()
        except ssl.SSLError as error:
            return self._fail(error)
        self._early = None
        self._send_records()
        if early:
            self.write(early)
        return self.carrier.close() if self._closed else self._decrypt(b"")

    def _decrypt(self, data: bytes) -> None:
        incoming, plain, is_last = self._incoming, b"", False
        incoming.write(data)
        try:
            while incoming.pending and not is_last:
                plain += (record := self._tls.read(_RECORD_BYTES))
                is_last = not record
        except ssl.SSLWantReadError:
            pass  # OpenSSL keeps the part of a record that has come
        except ssl.SSLError as error:
            return self._fail(error)
        if plain:
            self._receiver.received(plain)
        if is_last:
            self._unread = b""
            self.received(b"")
        return None

    def _fail(self, error: ssl.SSLError) -> None:
        logger.debug("TLS with %s failed: %s", self._address, error)
        self._send_records()
        self.abort()

    def _send_records(self) -> None:
        if records := self._outgoing.read():
            self.carrier.write(records)

    def write(self, data: bytes | memoryview) -> None:
        if self._early is not None:
            self._early += data
            return None
        try:
            # A record at a time, since OpenSSL's buffer stays as large as it has ever been.
            while len(data) > _RECORD_BYTES:
                self._tls.write(data[:_RECORD_BYTES])
                self._send_records()
                data = memoryview(data)[_RECORD_BYTES:]
            self._tls.write(data)
        except ssl.SSLError:
            return self.abort()
        return self.carrier.write(self._outgoing.read())

    def listen(self, wanted: bool) -> None:
        if wanted != self._listening:
            self._listening = wanted
            self._watch()

    def _watch(self) -> None:
        has_room = self._listening and not self._ended and len(self._unread) < READ_BYTES
        if not self._closed or self._early:
            self.carrier.listen(has_room)

    def close(self) -> None:
        self._closed = True
        if self._early:  # the reason for closing is worth finishing the handshake for
            scheduler = self._handshakes.scheduler
            scheduler.at(scheduler.now() + LINGER_SECONDS, self.abort)
        else:
            self._unread, self._ended = b"", True
            self.carrier.close()

    def abort(self) -> None:
        self._unread, self._ended = b"", True
        self.carrier.abort()

    def lost(self) -> None:
        self._unread, self._ended = b"", True
        self._handshakes.withdraw(self._step)
        receiver, self._receiver = self._receiver, NO_RECEIVER
        receiver.lost()
