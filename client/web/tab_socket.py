"""A tab's WebSocket. Both ways it carries JSON.

The page begins with an `Opening`, and goes on with an `Input` for each control that is used. It is
sent `{"changes": [...], "done": N}`: the changes to its `PageState`, and the number of its latest
input that has had its effect. It sends later inputs again on its next connection. One that was
received before is dropped by its number; after a restart, by naming a turn that has passed.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

import msgspec
import trio

from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.web.elements import changes
from pencilgames.client.web.guests import Guest, GuestRegistry, Tab
from pencilgames.client.web.interface import UsedControl
from pencilgames.protocol.errors import Failure

Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]

ROOM_CODE = "[A-Za-z0-9]{4,16}"
#: A page that has been quiet is sent `beat`, and must answer.
_BEAT_SECONDS, _SILENCE_SECONDS = 10, 30
_LOADINGS_KEPT = 16
#: The page has left, fallen silent or sent nonsense.
_GONE = EOFError, trio.TooSlowError, msgspec.DecodeError, RecursionError
#: Close codes. The page shows the reason, and after `_DISPLACED` waits until it is looked at again.
_AGAIN, REFUSED, _DISPLACED = 1000, 4000, 4001


class Opening(msgspec.Struct):
    """`loading` names this loading of the page. It is `fresh` on its first connection."""

    loading: Annotated[str, msgspec.Meta(max_length=32)]
    room: Annotated[str, msgspec.Meta(pattern=rf"^({ROOM_CODE})?\Z")]
    fresh: bool


class Input(msgspec.Struct):
    """With no control, it only shows that the page is there."""

    number: Annotated[int, msgspec.Meta(ge=0, le=2**53)] = 0
    control: str = ""
    text: str = ""


class TabSocket:
    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._tab = Tab()
        self._done = 0
        self._heard_at = trio.current_time()
        self._reply_due = True

    async def run(self, guests: GuestRegistry, cookie: str, address: str, link: str) -> None:
        """Carry messages until either side has gone."""
        code, reason = _AGAIN, ""
        try:
            with self._tab.scope, suppress(*_GONE):
                opening = msgspec.json.decode(await self._read(), type=Opening)
                room = opening.room.upper()
                await trio.sleep(guests.guess_delay(address))
                guest = await guests.admit(cookie, address, link, room)
                guest.attach(self._tab)
                try:
                    if opening.fresh:
                        guest.visit.open(room)
                    async with open_tasks() as nursery:
                        nursery.start_soon(self._write, guest)
                        with suppress(*_GONE):
                            await self._take_inputs(guest, opening.loading)
                finally:
                    guest.detach(self._tab)
        except Failure as failure:
            code, reason = REFUSED, str(failure)
        if self._tab.displaced:
            code, reason = _DISPLACED, "This game is open in other tabs. Tap to play here."
        await self._send({"type": "websocket.close", "code": code, "reason": reason})

    async def _read(self) -> str:
        with trio.fail_after(_SILENCE_SECONDS):
            event = await self._receive()
        if not isinstance(text := event.get("text"), str):
            raise EOFError
        self._heard_at = trio.current_time()
        return text

    async def _take_inputs(self, guest: Guest, loading: str) -> None:
        guest.received[loading] = self._done = guest.received.pop(loading, 0)
        for old in list(guest.received)[:-_LOADINGS_KEPT]:
            del guest.received[old]
        while True:
            used = msgspec.json.decode(await self._read(), type=Input)
            if delay := guest.input_rate.delay():
                await trio.sleep(delay)
            if used.number > guest.received.get(loading, 0):
                guest.received[loading] = used.number
                done = partial(self._mark_done, used.number)
                guest.ui.take(UsedControl(used.control, used.text, done))
            elif not used.control:
                self._reply_due = True
                self._tab.changed.set()

    def _mark_done(self, number: int) -> None:
        self._done, self._reply_due = number, True
        self._tab.changed.set()

    async def _write(self, guest: Guest) -> None:
        """A slow reader gets only the latest page, so nothing piles up for it."""
        shown: object = None
        while True:
            self._tab.changed = trio.Event()
            page, quiet = guest.ui.page, trio.current_time() - self._heard_at
            message = {"changes": list(changes(shown, page)), "done": self._done}
            if quiet >= _BEAT_SECONDS:
                message["beat"] = True
            if message["changes"] or self._reply_due or quiet >= _BEAT_SECONDS:
                shown, self._reply_due = page, False
                text = msgspec.json.encode(message).decode()
                await self._send({"type": "websocket.send", "text": text})
            with trio.move_on_after(_BEAT_SECONDS - quiet % _BEAT_SECONDS):
                await self._tab.changed.wait()
