"""What a person's client knows of its rooms, kept up to date from a session."""

import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple, TypeVar

import trio

from pencilgames.client.net.login import REPLY_TIMEOUT, Login
from pencilgames.client.net.session import Lost, Session, open_session
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.memory import Memory
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused

R = TypeVar("R", bound=wire.Reply)

_CHAT_KEPT = 200


class ChatLine(NamedTuple):
    """A line of chat, or with no `name`, news of the room. `number` counts up from 1."""

    number: int
    name: str | None
    text: str


class ClientRoom:
    """One room, from one seat or as a spectator.

    `update` and `names` outlast a player's leaving, so that a finished game stays on show.
    """

    def __init__(self, client: "PlayerClient", info: wire.RoomInfo) -> None:
        self.client = client
        self.session = client.session
        self.code = info.room
        self.info = info
        self.update: wire.Update | None = None
        self.names: list[str] = []
        self.moves: list[wire.Last] = []
        self.chat: deque[ChatLine] = deque(maxlen=_CHAT_KEPT)
        #: Why we are no longer in the room.
        self.closed: str | None = None
        self._answered: tuple[int, int | None] | None = None
        self._taken_back_from: int | None = None
        self._fetching = self._stale = False
        self._updated_at = 0.0

    @property
    def seat(self) -> int | None:
        seats = enumerate(self.info.players)
        return next((s for s, p in seats if p and p.name == self.session.welcome.name), None)

    @property
    def playing(self) -> bool:
        return bool(self.update and not self.update.outcome and not self.closed)

    @property
    def sending(self) -> bool:
        """Whether a move has been made here that the board does not show yet."""
        update = self.update
        return bool(update and self.playing and self._answered == (update.number, update.turn))

    @property
    def my_turn(self) -> bool:
        update = self.update
        return bool(update and self.playing and update.seat in update.to_move and not self.sending)

    @property
    def stage(self) -> object:
        """A value that changes whenever the game moves on."""
        return self.update and (self.update.number, self.update.ply, self.update.to_move)

    def clocks(self) -> list[float]:
        """The seconds that each seat has left now; empty without a clock."""
        if not self.update or not self.update.clocks:
            return []
        stopped = self.client.lost or not self.playing
        passed = 0 if stopped else time.monotonic() - self._updated_at
        clocks = enumerate(self.update.clocks)
        return [max(0, left - passed * (seat in self.update.to_move)) for seat, left in clocks]

    def absent(self) -> list[int]:
        """The seats of others whose connection is down."""
        players = enumerate(self.info.players)
        return [seat for seat, p in players if p and not p.connected and seat != self.seat]

    def begin_move(self) -> wire.Update:
        """Mark the turn as answered, so that it cannot be answered twice. Call `move` next."""
        if not self.update or not self.my_turn:
            raise Refused("not_your_turn", self._why_not())
        self._answered = self.update.number, self.update.turn
        return self.update

    async def move(self, update: wire.Update, move: str) -> None:
        try:
            await self.session.move(update, move)
        except Refused:
            self._answered = None
            raise

    def add_chat_line(self, text: str, name: str | None = None) -> None:
        self.chat.append(ChatLine(self.chat[-1].number + 1 if self.chat else 1, name, text))

    def _why_not(self) -> str:
        if self.seat is None:
            return "You are only watching."
        if not self.playing:
            return "The game is over." if self.update else "The game has not begun."
        return "Your move is on its way." if self.sending else "It is not your turn yet."

    def _on_room_info(self, info: wire.RoomInfo) -> None:
        before, self.info = self.info, info
        was = {player.name: player for player in before.players if player}
        now = {player.name: player for player in info.players if player}
        if before.offer and not info.offer and info.status == "playing" and self.update:
            self.client.nursery.start_soon(self._report_if_declined, before.offer, self.update.ply)
        for name in was.keys() - now.keys():
            self.add_chat_line(f"{name} has left.")
        for name, player in now.items():
            if name not in was and not player.computer:
                self.add_chat_line(f"{name} has joined.")

    async def _report_if_declined(self, offer: wire.OpenOffer, ply: int) -> None:
        """An offer closes in the same way whatever the answer. Only the next update shows which."""
        with suppress(Failure):
            await self.client.catch_up()
            if self.playing and self._taken_back_from != ply:
                self.add_chat_line(
                    "No draw. Play on." if offer.kind == "draw" else "The move stands."
                )
                self.client.notify()
        self._taken_back_from = None

    def _on_update(self, update: wire.Update) -> None:
        before, self.update, self._updated_at = self.update, update, time.monotonic()
        if before and before.number == update.number and update.ply < before.ply:
            self._taken_back_from = before.ply
            self.add_chat_line("A move was taken back.")
        if not before or before.number != update.number:
            self.moves = []
            self.names = [f"Player {seat + 1}" for seat in range(len(self.info.players))]
        for seat, player in enumerate(self.info.players[: len(self.names)]):
            if player and not (before and before.outcome and update.outcome):
                self.names[seat] = player.name
        if update.last and update.ply == len(self.moves) + 1:
            self.moves = [*self.moves, update.last]
        self.moves = self.moves[: update.ply]
        if len(self.moves) < update.ply or (self.moves and self.moves[-1] != update.last):
            self._refetch_moves()

    def _refetch_moves(self) -> None:
        self._stale = True
        if not self._fetching:
            self._fetching = True
            self.client.nursery.start_soon(self._fetch_moves)

    async def _fetch_moves(self) -> None:
        while self._stale:
            self._stale = False
            with suppress(Failure):  # the board is whole without them
                reply = await self.session.ask(wire.GetMoves(self.code), wire.Moves)
                if self.update and reply.number == self.update.number:
                    self.moves = list(reply.moves[: self.update.ply])
        self._fetching = False
        self.client.notify()


class PlayerClient:
    """A session and its rooms. `lost` counts tries to reconnect; 0 while connected."""

    def __init__(
        self, session: Session, memory: Memory, nursery: trio.Nursery, refresh: Callable[[], None]
    ) -> None:
        self.session = session
        self.memory = memory
        self.nursery = nursery
        self.rooms: dict[str, ClientRoom] = {}
        self.lost = 0
        #: The latest notice from the server on this connection.
        self.notice = ""
        #: The address of this server's page for browsers, if we know of one; or why there is none.
        self.link = self.link_problem = ""
        self._refresh = refresh
        self._taken = 0
        self._changed = trio.Event()

    async def ask(self, request: wire.AnyRequest, answer: type[R]) -> R:
        """A request that a person is waiting on, and so is refused rather than kept for long."""
        if not self.lost:
            with trio.move_on_after(REPLY_TIMEOUT):
                return await self.session.ask(request, answer)
        raise Refused("unavailable", "The connection is lost. Try again when it is back.")

    async def catch_up(self) -> None:
        """Wait until the rooms show everything that our requests so far have caused."""
        await self.ask(wire.Ping(), wire.Ok)
        await self.until(lambda: self._taken == self.session.emitted)

    async def enter(self, request: wire.AnyRequest) -> ClientRoom:
        """Make a request that is answered by `joined`, and wait for the room."""
        return await self.room((await self.ask(request, wire.Joined)).room)

    async def room(self, code: str) -> ClientRoom:
        """A room that we are in, once the server has described it."""

        def described() -> bool:
            room = self.rooms.get(code)
            return bool(room and (room.update or room.info.status == "waiting"))

        with trio.move_on_after(REPLY_TIMEOUT):
            await self.until(described)
            return self.rooms[code]
        raise Refused("unavailable", f"Nothing was heard of room {code}. Try again.")

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._changed.wait()

    async def leave(self, room: ClientRoom) -> None:
        if not room.closed:
            await self.ask(wire.Leave(room.code), wire.Ok)
        self.rooms.pop(room.code, None)

    def notify(self) -> None:
        self._changed.set()
        self._changed = trio.Event()
        self._refresh()

    async def _listen(self) -> None:
        async for event in self.session:
            self._taken += 1
            if isinstance(event, Lost):
                self.lost = event.attempt
            elif isinstance(event, wire.Welcome):
                self.lost, self.notice = 0, ""
                for each in self.rooms.values():
                    each.add_chat_line("Connected again.")
            elif isinstance(event, wire.Notice):
                self.notice = event.text
                for each in self.rooms.values():
                    each.add_chat_line(event.text)
            elif room := self.rooms.get(getattr(event, "room", "")):
                self._dispatch(event, room)
            elif isinstance(event, wire.RoomInfo) and event.room in self.session.rooms:
                self.rooms[event.room] = ClientRoom(self, event)
                if self.notice:
                    self.rooms[event.room].add_chat_line(self.notice)
            self.notify()

    def _dispatch(self, push: wire.AnyPush, room: ClientRoom) -> None:
        if isinstance(push, wire.RoomInfo):
            room._on_room_info(push)
        elif isinstance(push, wire.Update):
            room._on_update(push)
        elif isinstance(push, wire.Chat):
            room.add_chat_line(push.text, push.name)
        elif isinstance(push, wire.Closed):
            room.closed = push.message
            del self.rooms[push.room]

    async def _leave_idle_rooms(self) -> None:
        """Give up seats where no game is in play, so that nobody waits there for us."""
        with trio.move_on_after(1, shield=True), suppress(Failure):
            for room in list(self.rooms.values()):
                if room.info.status != "playing" and self.session.connected:
                    await self.leave(room)


@asynccontextmanager
async def open_client(
    login: Login, memory: Memory, refresh: Callable[[], None]
) -> AsyncIterator[PlayerClient]:
    """`refresh` is called on every change. The session's end is raised out of the block."""
    async with open_session(login, memory) as session, open_tasks() as nursery:
        client = PlayerClient(session, memory, nursery, refresh)
        nursery.start_soon(client._listen)
        try:
            for code in session.welcome.rooms:
                await client.room(code)
            yield client
        finally:
            await client._leave_idle_rooms()
