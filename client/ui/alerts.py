"""Alerts: an invitation, a clock that runs in another room, or players who have moved on."""

from collections.abc import Awaitable, Callable
from functools import partial

import trio

from pencilgames.client.state.rooms import ClientRoom, PlayerClient
from pencilgames.client.ui.interface import Alert, AlertAction
from pencilgames.client.ui.wording import invitation_in_words, title_of
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Refused

#: How long the reason stays on show when an invitation ends or cannot be taken up.
_REASON_SECONDS = 6


class Alerts:
    """What is waiting for the person's answer on one server. `current` is for `ui.alert`."""

    def __init__(self, client: PlayerClient) -> None:
        self._client = client
        self._reason = ""
        self._shown: str | None = None
        self._answering: set[str] = set()
        #: For each room, the turn that the person has chosen not to be reminded of.
        self._put_off: dict[str, object] = {}

    def current(self) -> Alert | None:
        """The oldest first, so that what a key would answer does not change under it."""
        client = self._client
        if not client.session.connected:
            return None
        for code, invited in client.invitations.items():
            if code not in self._answering and (code == self._shown or not self._reason):
                self._shown = code
                accept = AlertAction("join", "Join", partial(self._accept, wire.Join(code)))
                decline = AlertAction("decline", "Decline", partial(self._decline, code))
                return Alert(invitation_in_words(invited), accept, decline)
        if self._shown and (reason := client.invitations.ended.pop(self._shown, "")):
            self._explain(reason)
        self._shown = None
        if self._reason:
            return Alert(self._reason)
        if (room := client.on_show) and room.seat is None and (moved := room.next_room):
            follow = AlertAction("follow", "Follow", partial(self._accept, wire.Watch(moved.next)))
            stay = AlertAction("stay", "Stay", partial(self._stay, room))
            return Alert(f"{moved.by} moves on to {title_of(moved.game)}.", follow, stay)
        return self._turn_elsewhere()

    def _turn_elsewhere(self) -> Alert | None:
        """At one board, the person is told when their clock runs at another."""
        client = self._client
        for room in client.rooms.values() if client.on_show else ():
            waits = room is not client.on_show and room.my_turn and room.info.clock
            if waits and self._put_off.get(room.code) != room.stage:
                go = AlertAction("go", "Go there", partial(client.go_to, room))
                later = AlertAction("later", "Later", partial(self._put_off_turn, room))
                game = title_of(room.info.game)
                return Alert(f"Your clock is running at {game}, in room {room.code}.", go, later)
        return None

    def _put_off_turn(self, room: ClientRoom) -> None:
        self._put_off[room.code] = room.stage
        self._client.notify()

    def _accept(self, request: wire.Join | wire.Watch) -> None:
        async def enter() -> None:
            await self._client.move_to(await self._client.enter(request))

        self._answer(request.room, enter)

    def _decline(self, code: str) -> None:
        self._answer(code, partial(self._client.ask, wire.Decline(code), wire.Ok))

    def _stay(self, room: ClientRoom) -> None:
        room.next_room = None
        self._client.notify()

    def _answer(self, code: str, send: Callable[[], Awaitable[object]]) -> None:
        async def attempt() -> None:
            try:
                await send()
            except Refused as refusal:
                self._explain(refusal.message)
            self._answering.discard(code)
            self._client.invitations.pop(code, None)
            self._client.notify()

        self._shown = None
        self._answering.add(code)
        if self._client.on_show:
            self._stay(self._client.on_show)
        self._client.nursery.start_soon(attempt)
        self._client.notify()

    def _explain(self, reason: str) -> None:
        async def clear() -> None:
            await trio.sleep(_REASON_SECONDS)
            if self._reason == reason:
                self._reason = ""
                self._client.notify()

        self._reason = reason
        self._client.nursery.start_soon(clear)
