"""One client's connection: requests in order, one reply each, and a bounded outbox."""

import logging
from functools import partial
from time import perf_counter
from typing import Protocol

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from pencilgames.protocol.errors import Refused
from pencilgames.protocol.messages import AnyReply, AnyRequest, Error, Ok
from pencilgames.protocol.wire import TO_SERVER_LIMIT, Frames, Malformed, frame, read_request
from pencilgames.server.config import CurrentConfig, Limits
from pencilgames.server.model.room import Occupant
from pencilgames.server.net.link import Link
from pencilgames.server.scheduler import Scheduler

logger = logging.getLogger(__name__)

#: After so much work a connection lets the others have a turn, and its rate is checked.
_SLICE = 16
#: Work that takes this long counts as one more request. Any one piece counts for no more than the
#: longest, since beyond that it is more likely that the server was kept from its core.
_REQUEST_SECONDS, _LONGEST_SECONDS = 0.0001, 0.01
_UNREAD_LIMIT = 2 * TO_SERVER_LIMIT
_NO_PLAYERS: frozenset[int] = frozenset()
#: More watchers than this are a crowd, which is written to from the background queue.
CROWD = 16
NOBODY = Occupant(-1, "")


def in_requests(seconds: float) -> int:
    """What so much of the server's time counts for against the rate limit."""
    if seconds < _REQUEST_SECONDS:
        return 0
    return int(min(seconds, _LONGEST_SECONDS) / _REQUEST_SECONDS)


class RequestHandler(Protocol):
    def handle(self, player: "ClientConnection", request: AnyRequest) -> None:
        """Raise `Refused`, or see to it that the connection is given one reply."""

    def dropped(self, player: "ClientConnection") -> None:
        """The connection sends and receives no more."""


class ConnectionOwner(Protocol):
    scheduler: Scheduler
    current: CurrentConfig
    handler: RequestHandler

    def released(self, connection: "ClientConnection") -> None:
        """Its socket is closed."""


class ClientConnection:
    """The next request is read only when the last has been answered, which keeps them in order."""

    __slots__ = (
        *("address", "blocked", "closed", "link", "muted_until", "reached", "rooms", "spent"),
        *("in_request", "visit", "watching", "who"),
        *("_asked", "_ended", "_frames", "_held", "_out", "_owner"),
        *("_out_can_wait", "_paid_until", "_paused"),
    )
    link: Link

    def __init__(self, owner: ConnectionOwner, address: str, reached: str) -> None:
        self.address = address
        #: The address and port at which it reached this server, until it has asked about them.
        self.reached: str | None = reached
        self.blocked = _NO_PLAYERS
        self.muted_until = 0.0
        #: The room that the lobby shows it as watching.
        self.watching: str | None = None
        self.who = NOBODY
        self.visit = 0
        #: The codes of the rooms that it sits in or watches.
        self.rooms: set[str] = set()
        #: What it has cost since its rate was last checked, in requests.
        self.spent = 0
        self.closed = False
        self._owner = owner
        self._frames = Frames(TO_SERVER_LIMIT)
        #: The id of the request in hand.
        self._asked: int | UnsetType = UNSET
        self._out: list[bytes] | None = None
        self._held: list[bytes] | None = None
        self.in_request = self._ended = self._paused = self._out_can_wait = False
        self._paid_until = 0.0

    @property
    def _limits(self) -> Limits:
        return self._owner.current.config.limits

    def received(self, data: bytes) -> None:
        is_due_a_check = self.spent >= _SLICE and not self.in_request and not self._frames.held
        if is_due_a_check and self.paid_until() > self._owner.scheduler.now():
            self._throttle()
        self._frames.feed(data)
        self._ended = not data
        self._work()

    def _work(self) -> None:
        frames = self._frames
        while not self.in_request and not self.closed:
            if self.spent >= _SLICE and frames.held:
                self._throttle()
                break
            self._asked, began = UNSET, perf_counter()
            try:
                if (body := frames.pop()) is None:
                    self._paused = False
                    return self.close() if self._ended else self.link.listen(True)
                self.in_request = True
                self.spent += len(body) // 128
                request = read_request(body)
                if request.id is not None:
                    self._asked = request.id
                self._owner.handler.handle(self, request)
            except Malformed as malformed:
                self._asked = self._asked if malformed.id is None else malformed.id
                self.spent += 10
                self.finish(malformed)
            except Refused as refusal:
                self.spent += 1
                self.finish(refusal)
            except Exception:
                self.crash()
            if (seconds := perf_counter() - began) > _REQUEST_SECONDS:
                self.charge(seconds)
        if len(frames.held) > _UNREAD_LIMIT and not self.closed:
            self._paused = True
            self.link.listen(False)
        return None

    def charge(self, seconds: float) -> None:
        self.spent += in_requests(seconds)

    def paid_until(self) -> float:
        """When the rate limit next allows it anything. It may use one second's worth at once."""
        earliest, rate = self._owner.scheduler.now() - 1, self._limits.requests_per_second
        self._paid_until, self.spent = max(self._paid_until, earliest) + self.spent / rate, 0
        return self._paid_until

    def _throttle(self) -> None:
        scheduler, self.in_request = self._owner.scheduler, True
        wake = partial(scheduler.later, self._wake, self.address)
        if (until := self.paid_until()) > scheduler.now():
            scheduler.at(until, wake)
        else:
            wake()

    def _wake(self) -> None:
        self.in_request = False
        self._work()

    def hold_pushes(self) -> None:
        """Keep pushes back until the reply, which must come ahead of those that it causes."""
        self._held = []

    def reply(self, reply: AnyReply) -> None:
        """Answer the request in hand."""
        self._send_reply(frame(replace(reply, id=self._asked)))

    def finish(self, refusal: Refused | None) -> None:
        """Answer the request in hand with `ok` or an error."""
        if refusal is None:
            return self._send_reply(frame(Ok(id=self._asked)))
        self.reply(Error(refusal.code, refusal.message))
        if refusal.code == "bad_frame" or self.who is NOBODY:
            self.close()
        return None

    def _send_reply(self, data: bytes) -> None:
        held, self._held, self.in_request = self._held, None, False
        self.send(b"".join([data, *held]) if held else data)

    def send(self, data: bytes) -> None:
        """Whatever is sent in one turn of the server leaves in one write."""
        if self._held is not None:
            self._held.append(data)
        elif self._out:
            self._out.append(data)
            if self._out_can_wait:
                self._out_can_wait = False
                self._owner.scheduler.soon(self._flush)
        elif not self.closed:
            self._out = [data]
            self._owner.scheduler.soon(self._flush)

    def send_later(self, data: bytes) -> None:
        """Send to one of a crowd. The write waits in the background queue, behind the players'."""
        if self._out and self._held is None:
            self._out.append(data)
        elif self._held is not None or self.closed:
            self.send(data)
        else:
            self._out, self._out_can_wait = [data], True
            self._owner.scheduler.later(self._flush)

    def send_unless_behind(self, data: bytes, can_wait: bool) -> None:
        """Send what can be missed, unless that would help to fill the outbox."""
        if self.link.backlog < self._limits.outbox_kib * 256:
            (self.send_later if can_wait else self.send)(data)

    def _flush(self) -> None:
        if not self._out:
            return
        link, data = self.link, b"".join(self._out)
        self._out, self._out_can_wait = None, False
        if link.backlog and link.backlog + len(data) > self._limits.outbox_kib * 1024:
            logger.info("Dropped %s, which does not read", self.address)
            self._drop()
            link.abort()
            return
        link.write(data)
        if self._frames.held or self._ended or self._paused:
            self._work()

    def expel(self, code: str, message: str) -> None:
        """Close with an error that answers no request."""
        self.close(frame(Error(code, message)))

    def crash(self) -> None:
        """Contain a bug of our own. The client can come back with its token."""
        logger.exception("A request from %s failed", self.address)
        self.finish(Refused("unavailable", "The server made a mistake. Connect again."))
        self.close()

    def close(self, last: bytes = b"") -> None:
        """Hang up, after sending what is waiting and then `last`."""
        if not self.closed:
            data = b"".join(self._out or ()) + last
            self._drop()
            if data:
                self.link.write(data)
            self.link.close()

    def lost(self) -> None:
        self._drop()
        self._owner.released(self)

    def _drop(self) -> None:
        if not self.closed:
            self.closed, self._out = True, None
            try:
                self._owner.handler.dropped(self)
            except Exception:
                logger.exception("Could not clear up after %s", self.address)
