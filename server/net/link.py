"""The boundary between a connection and whatever carries its bytes."""

import socket
from typing import Protocol

#: How long a closing link goes on sending, and reading into the void. Closing a socket with input
#: unread resets it, which could destroy the last error before the client has seen it.
LINGER_SECONDS = 2
LINGER_BYTES = 2**20
READ_BYTES = 16 * 1024


class Link(Protocol):
    """None of these blocks or raises."""

    @property
    def sock(self) -> socket.socket: ...

    @property
    def backlog(self) -> int:
        """How many bytes are written but not yet sent."""

    def write(self, data: bytes) -> None: ...

    def listen(self, wanted: bool) -> None:
        """Stop reading, or go on."""

    def close(self) -> None:
        """Send what is written, then hang up."""

    def abort(self) -> None:
        """Hang up now."""


class Receiver(Protocol):
    def received(self, data: bytes) -> None:
        """Bytes have come; none, if the peer has finished sending."""

    def lost(self) -> None:
        """The link is gone. This is called once, and last."""


class _NoReceiver:
    def received(self, data: bytes) -> None:
        pass

    def lost(self) -> None:
        pass


#: A lost link holds this in its receiver's place, so that the two are freed without a collection.
NO_RECEIVER: Receiver = _NoReceiver()
