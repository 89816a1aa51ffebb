"""One client's conversation: requests in order, one reply each, and a bounded outbox."""

import logging
from typing import Protocol

from msgspec import UNSET, UnsetType

from pencilgames.protocol.errors import Refused
from pencilgames.protocol.messages import AnyRequest, Error, Ok
from pencilgames.protocol.wire import TO_SERVER_LIMIT, Frames, Malformed, frame, read_request
from pencilgames.server.config import Limits
from pencilgames.server.model.room import Occupant
from pencilgames.server.net.link import Link
from pencilgames.server.scheduler import Agenda

logger = logging.getLogger(__name__)

#: After so much work a connection lets the others have a turn, and its rate is checked.
_SLICE = 32
_UNREAD_LIMIT = 2 * TO_SERVER_LIMIT
NOBODY = Occupant(-1, "")


class Handler(Protocol):
    agenda: Agenda
    limits: Limits

    def handle(self, connection: "Connection", request: AnyRequest) -> None:
        """Raise `Refused`, or see to it that the connection is given one reply."""

    def dropped(self, connection: "Connection") -> None:
        """The connection takes no further part."""

    def released(self, connection: "Connection") -> None:
        """Its socket is closed too."""


class Connection:
    """The next request is read only when the last has been answered, which keeps them in order."""

    __slots__ = (
        *("address", "asked", "closed", "heir", "link", "rooms", "visit", "who"),
        *("_busy", "_deaf", "_ended", "_frames", "_handler", "_out", "_paid_until", "_spent"),
    )
    link: Link

    def __init__(self, handler: Handler, address: str) -> None:
        self.address = address
        self.who = NOBODY
        self.visit = 0
        #: The codes of the rooms that it sits in or watches.
        self.rooms: set[str] = set()
        #: The id of the request in hand.
        self.asked: int | UnsetType = UNSET
        #: The connection that took over from this one.
        self.heir: Connection | None = None
        self.closed = False
        self._handler = handler
        self._frames = Frames(TO_SERVER_LIMIT)
        self._out: bytearray | None = None
        self._busy = False
        self._ended = self._deaf = False
        self._spent = 0
        self._paid_until = 0.0

    def received(self, data: bytes) -> None:
        self._frames.feed(data)
        self._ended = not data
        self._work()

    def _work(self) -> None:
        frames = self._frames
        while not self._busy and not self.closed:
            if self._spent >= _SLICE:
                self._rest()
                break
            self.asked = UNSET
            try:
                if (body := frames.pop()) is None:
                    self._deaf = False
                    return self.close() if self._ended else self.link.listen(True)
                self._busy = True
                self._spent += 1 + len(body) // 128
                request = read_request(body)
                if request.id is not None:
                    self.asked = request.id
                self._handler.handle(self, request)
            except Malformed as malformed:
                self.asked = self.asked if malformed.id is None else malformed.id
                self.charge(10)
                self.finish(malformed)
            except Refused as refusal:
                self.finish(refusal)
            except Exception:
                self.crash()
        if len(frames.held) > _UNREAD_LIMIT and not self.closed:
            self._deaf = True
            self.link.listen(False)
        return None

    def charge(self, requests: int) -> None:
        """Count costly work as that many more requests."""
        self._spent += requests

    def _rest(self) -> None:
        """Wait as long as the rate limit asks, which allows a burst of one second's worth."""
        agenda, rate = self._handler.agenda, self._handler.limits.requests_per_second
        self._paid_until = max(self._paid_until, agenda.now() - 1) + self._spent / rate
        self._spent, self._busy = 0, True
        agenda.at(self._paid_until, self._wake)

    def _wake(self) -> None:
        self._busy = False
        self._work()

    def reply(self, data: bytes) -> None:
        self._busy = False
        self.send(data)

    def finish(self, refusal: Refused | None) -> None:
        """Answer the request in hand with `ok` or an error."""
        if refusal is None:
            return self.reply(frame(Ok(id=self.asked)))
        self.reply(frame(Error(refusal.code, refusal.message, id=self.asked)))
        if refusal.code == "bad_frame" or self.who is NOBODY:
            self.close()
        return None

    def send(self, data: bytes) -> None:
        """Whatever is sent in one turn of the server leaves in one write."""
        if self._out:
            self._out += data
        elif not self.closed:
            self._out = bytearray(data)
            self._handler.agenda.soon(self._flush)

    def send_if_room(self, data: bytes) -> None:
        """Send what can be missed, unless that would help to fill the outbox."""
        if self.link.backlog < self._handler.limits.outbox_kib * 256:
            self.send(data)

    def _flush(self) -> None:
        link, data, self._out = self.link, self._out, None
        if not data:
            return
        if link.backlog and link.backlog + len(data) > self._handler.limits.outbox_kib * 1024:
            logger.info("Dropped %s, which does not read", self.address)
            self._drop()
            link.abort()
            return
        link.write(data)
        if self._frames.held or self._ended or self._deaf:
            self._work()

    def expel(self, code: str, message: str) -> None:
        """Close with an error that answers no request."""
        self.send(frame(Error(code, message)))
        self.close()

    def crash(self) -> None:
        """Contain a bug of our own. The client can come back with its token."""
        logger.exception("A request from %s failed", self.address)
        self.finish(Refused("unavailable", "The server made a mistake. Connect again."))
        self.close()

    def close(self) -> None:
        if not self.closed:
            data = self._out
            self._drop()
            if data:
                self.link.write(data)
            self.link.close()

    def lost(self) -> None:
        self._drop()
        self._handler.released(self)

    def _drop(self) -> None:
        if not self.closed:
            self.closed = True
            self._out = None
            self._handler.dropped(self)
