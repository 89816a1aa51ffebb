"""What a person's client knows of its rooms, kept up to date from a session."""

import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple, TypeVar

import trio

from pencilgames.client.net.login import PATIENCE, Login
from pencilgames.client.net.session import Lost, Session, open_session
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.memory import Memory
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused

R = TypeVar("R", bound=wire.Reply)

_CHAT_KEPT = 200


class Remark(NamedTuple):
    """A line of chat, or with no `name`, news of the room. `number` counts up from 1."""

    number: int
    name: str | None
    text: str


class Table:
    """One room, from one seat or as a spectator.

    `update` and `names` outlast a player's leaving, so that a finished game stays on show.
    """

    def __init__(self, visit: "Visit", info: wire.RoomInfo) -> None:
        self.visit = visit
        self.session = visit.session
        self.code = info.room
        self.info = info
        self.update: wire.Update | None = None
        self.names: list[str] = []
        self.moves: list[wire.Last] = []
        self.chat: deque[Remark] = deque(maxlen=_CHAT_KEPT)
        #: Why we are no longer in the room.
        self.closed: str | None = None
        self._answered: tuple[int, int | None] | None = None
        self._taken_back_from: int | None = None
        self._fetching = self._stale = False
        self._heard = 0.0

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

    def clocks(self) -> list[float]:
        """The seconds that each seat has left now; empty without a clock."""
        if not self.update or not self.update.clocks:
            return []
        stopped = self.visit.lost or not self.playing
        passed = 0 if stopped else time.monotonic() - self._heard
        clocks = enumerate(self.update.clocks)
        return [max(0, left - passed * (seat in self.update.to_move)) for seat, left in clocks]

    def absent(self) -> list[int]:
        """The seats of others whose connection is down."""
        players = enumerate(self.info.players)
        return [seat for seat, p in players if p and not p.connected and seat != self.seat]

    def begin_move(self) -> wire.Update:
        """Take the turn at once, so that it cannot be taken twice; then `move`."""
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

    def remark(self, text: str, name: str | None = None) -> None:
        self.chat.append(Remark(self.chat[-1].number + 1 if self.chat else 1, name, text))

    def _why_not(self) -> str:
        if self.seat is None:
            return "You are only watching."
        if not self.playing:
            return "The game is over." if self.update else "The game has not begun."
        return "Your move is on its way." if self.sending else "It is not your turn yet."

    def _hear_room(self, info: wire.RoomInfo) -> None:
        before, self.info = self.info, info
        was = {player.name: player for player in before.players if player}
        now = {player.name: player for player in info.players if player}
        if before.offer and not info.offer and info.status == "playing" and self.update:
            self.visit.nursery.start_soon(self._tell_if_declined, before.offer, self.update.ply)
        for name in was.keys() - now.keys():
            self.remark(f"{name} has left.")
        for name, player in now.items():
            if name not in was and not player.computer:
                self.remark(f"{name} has joined.")

    async def _tell_if_declined(self, offer: wire.OpenOffer, ply: int) -> None:
        """An offer closes in the same way whatever the answer. Only what follows it tells."""
        with suppress(Failure):
            await self.visit.catch_up()
            if self.playing and self._taken_back_from != ply:
                self.remark("No draw. Play on." if offer.kind == "draw" else "The move stands.")
                self.visit.announce()
        self._taken_back_from = None

    def _hear_update(self, update: wire.Update) -> None:
        before, self.update, self._heard = self.update, update, time.monotonic()
        if before and before.number == update.number and update.ply < before.ply:
            self._taken_back_from = before.ply
            self.remark("A move was taken back.")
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
            self._catch_up()

    def _catch_up(self) -> None:
        self._stale = True
        if not self._fetching:
            self._fetching = True
            self.visit.nursery.start_soon(self._fetch_moves)

    async def _fetch_moves(self) -> None:
        while self._stale:
            self._stale = False
            with suppress(Failure):  # the board is whole without them
                reply = await self.session.ask(wire.GetMoves(self.code), wire.Moves)
                if self.update and reply.number == self.update.number:
                    self.moves = list(reply.moves[: self.update.ply])
        self._fetching = False
        self.visit.announce()


class Visit:
    """A stay at one server. `lost` counts the tries to reconnect, and is 0 while connected."""

    def __init__(
        self, session: Session, memory: Memory, nursery: trio.Nursery, refresh: Callable[[], None]
    ) -> None:
        self.session = session
        self.memory = memory
        self.nursery = nursery
        self.tables: dict[str, Table] = {}
        self.lost = 0
        #: The latest word from the server on this connection.
        self.notice = ""
        self._refresh = refresh
        self._taken = 0
        self._changed = trio.Event()

    async def ask(self, request: wire.AnyRequest, answer: type[R]) -> R:
        """A request that a person is waiting on, and so is refused rather than kept for long."""
        if not self.lost:
            with trio.move_on_after(PATIENCE):
                return await self.session.ask(request, answer)
        raise Refused("unavailable", "The connection is lost. Try again when it is back.")

    async def catch_up(self) -> None:
        """Wait until the tables show everything that our requests so far have caused."""
        await self.ask(wire.Ping(), wire.Ok)
        await self.until(lambda: self._taken == self.session.emitted)

    async def enter(self, request: wire.AnyRequest) -> Table:
        """Make a request that is answered by `joined`, and wait for the room."""
        joined = await self.ask(request, wire.Joined)
        return await self.table(joined.room)

    async def table(self, code: str) -> Table:
        """A room that we are in, once the server has described it."""

        def described() -> bool:
            table = self.tables.get(code)
            return bool(table and (table.update or table.info.status == "waiting"))

        with trio.move_on_after(PATIENCE):
            await self.until(described)
            return self.tables[code]
        raise Refused("unavailable", f"Nothing was heard of room {code}. Try again.")

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._changed.wait()

    async def leave(self, table: Table) -> None:
        if not table.closed:
            await self.ask(wire.Leave(table.code), wire.Ok)
        self.tables.pop(table.code, None)

    def announce(self) -> None:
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
                for each in self.tables.values():
                    each.remark("Connected again.")
            elif isinstance(event, wire.Notice):
                self.notice = event.text
                for each in self.tables.values():
                    each.remark(event.text)
            elif table := self.tables.get(event.room):
                self._pass_on(event, table)
            elif isinstance(event, wire.RoomInfo) and event.room in self.session.rooms:
                self.tables[event.room] = Table(self, event)
                if self.notice:
                    self.tables[event.room].remark(self.notice)
            self.announce()

    def _pass_on(self, push: wire.AnyPush, table: Table) -> None:
        if isinstance(push, wire.RoomInfo):
            table._hear_room(push)
        elif isinstance(push, wire.Update):
            table._hear_update(push)
        elif isinstance(push, wire.Chat):
            table.remark(push.text, push.name)
        elif isinstance(push, wire.Closed):
            table.closed = push.message
            del self.tables[push.room]

    async def _tidy_up(self) -> None:
        """Give up seats where no game is in play, so that nobody waits there for us."""
        with trio.move_on_after(1, shield=True), suppress(Failure):
            for table in list(self.tables.values()):
                if table.info.status != "playing" and self.session.connected:
                    await self.leave(table)


@asynccontextmanager
async def open_visit(
    login: Login, memory: Memory, refresh: Callable[[], None]
) -> AsyncIterator[Visit]:
    """`refresh` is called on every change. The session's end is raised out of the block."""
    async with open_session(login, memory) as session, open_tasks() as nursery:
        visit = Visit(session, memory, nursery, refresh)
        nursery.start_soon(visit._listen)
        try:
            for code in session.welcome.rooms:
                await visit.table(code)
            yield visit
        finally:
            await visit._tidy_up()
