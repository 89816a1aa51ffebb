"""The one server that guests can reach, and whether it will be told their own addresses."""

import logging
from collections.abc import Sequence
from contextlib import suppress

import trio

from pencilgames.client.net.address import Address
from pencilgames.client.net.dial import Unreachable, dial
from pencilgames.client.net.stream import REPLY_TIMEOUT, MessageStream
from pencilgames.client.state.memory import Memory
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.wire import Malformed, frame

logger = logging.getLogger(__name__)

_NO_PROXY = (
    "%s takes no PROXY header from here, so its bans and limits see all guests at one address. "
    "To mend that, list this machine in its setting `balancers`."
)


class GameServer:
    """`memory` holds the pin of its certificate.

    `label` is as in `Login`. A login that has one never looks for its server elsewhere.
    """

    def __init__(self, addresses: Sequence[Address], memory: Memory, label: str) -> None:
        self._addresses, self._memory, self.label = addresses, memory, label
        #: Whether it takes a PROXY header from us. None until it has answered.
        self._proxied: bool | None = None
        self._asking = trio.Lock()

    async def introduce(self) -> None:
        """Log what is amiss before a guest meets it."""
        try:
            await self.addresses_for("")
        except Failure as failure:
            logger.warning("%s", failure)

    async def addresses_for(self, guest_address: str) -> list[Address]:
        """What to dial for a guest. Raises `Failure`."""
        async with self._asking:
            if self._proxied is None:
                with suppress(Unreachable):
                    await self._ping("127.0.0.1")
                    self._proxied = True
            if self._proxied is None:
                await self._ping(None)
                self._proxied = False
                logger.warning(_NO_PROXY, self._addresses[0])
        return self._from(guest_address if self._proxied else None)

    def forget(self) -> None:
        """It could not be reached, so it may be back with other settings."""
        self._proxied = None

    def _from(self, source: str | None) -> list[Address]:
        return [address._replace(source=source) for address in self._addresses]

    async def _ping(self, source: str | None) -> None:
        """Raises `Unreachable` unless the request is understood, if only to be refused."""
        connection = MessageStream(*await dial(self._from(source), self._memory, logger.warning))
        with trio.move_on_after(REPLY_TIMEOUT), suppress(trio.BrokenResourceError, Malformed):
            async with connection.stream:
                await connection.stream.send_all(frame(wire.Ping(id=1)))
                if getattr(await connection.receive(), "id", None) == 1:
                    return
        raise Unreachable(f"{connection.address} does not answer as a pencilgames server.")
