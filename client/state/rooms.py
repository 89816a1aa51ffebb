"""The rooms that a person is in on one server, and going from one to another."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import trio

from pencilgames.client.net.login import Login
from pencilgames.client.net.session import Event, LoginNotice, Session, open_session
from pencilgames.client.net.stream import REPLY_TIMEOUT
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.chat import ChatLog
from pencilgames.client.state.connection import PlayerConnection
from pencilgames.client.state.evening import OwnEvening
from pencilgames.client.state.invitations import ReceivedInvitations
from pencilgames.client.state.memory import Memory
from pencilgames.client.state.people import People
from pencilgames.client.state.room_news import news_of
from pencilgames.client.state.setup import HUMAN, Setup
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused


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
        self.chat = ChatLog()
        #: What the game that has just ended did to ratings, and where the players have gone since.
        self.rated: wire.Rated | None = None
        self.next_room: wire.NextRoom | None = None
        #: Why we are no longer in the room.
        self.closed: str | None = None
        self._answered: tuple[int, int | None] | None = None
        self._taken_back_from: int | None = None
        self._fetching = self._stale = False
        self._updated_at = 0.0

    @property
    def seat(self) -> int | None:
        """An update gives the number. Until one does, only the computer can share our name."""
        players, update, name = self.info.players, self.update, self.session.welcome.name
        if update and self.info.status != "waiting" and len(players) == len(self.names):
            return update.seat
        ours = (s for s, p in enumerate(players) if p and not p.computer and p.name == name)
        return next(ours, None)

    @property
    def free_seats(self) -> int:
        """How many seats anyone may take now."""
        info = self.info
        empty = info.players.count(None) - sum(map(bool, info.invited))
        return max(0, empty) if info.status == "waiting" else 0

    @property
    def computer_levels(self) -> list[str]:
        """A computer is named after its level, with a number added if that name is in use."""
        return [p.name.partition(" ")[0] for p in self.info.players if p and p.computer]

    def player_at(self, seat: int) -> wire.Player | None:
        """Who played this seat of the game on show, if they are still in the room."""
        player = self.info.players[seat] if seat < len(self.info.players) else None
        return player if player and player.name == self.names[seat] else None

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
    def allows_hints(self) -> bool:
        return self.info.hints and not (self.info.rated or self.info.tournament)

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

    def fetch_moves(self) -> None:
        """Ask for any moves that we were not told. Only a room on show needs them."""
        if self._stale and not self._fetching:
            self._fetching = True
            self.client.nursery.start_soon(self._fetch_moves)

    def _why_not(self) -> str:
        if self.seat is None:
            return "You are only watching."
        if not self.playing:
            return "The game is over." if self.update else "The game has not begun."
        return "Your move is on its way." if self.sending else "It is not your turn yet."

    def take(self, event: Event) -> None:
        """An event of this room, or of the whole connection."""
        for line in news_of(event, self.info, self.session.welcome.name):
            self.chat.add(line)
        match event:
            case wire.RoomInfo():
                offer, self.info = self.info.offer, event
                if offer and not event.offer and event.status == "playing" and self.update:
                    self.client.nursery.start_soon(self._report_if_declined, offer, self.update.ply)
            case wire.Update():
                self._on_update(event)
            case wire.Chat():
                self.chat.add(event.text, event.name)
            case wire.Rated():
                self.rated = event
            case wire.NextRoom():
                self.next_room = event
            case wire.Closed():
                self.closed = event.message

    async def _report_if_declined(self, offer: wire.OpenOffer, ply: int) -> None:
        """An offer closes in the same way whatever the answer. Only the next update shows which."""
        with suppress(Failure):
            await self.client.catch_up()
            if self.playing and self._taken_back_from != ply:
                self.chat.add("No draw. Play on." if offer.kind == "draw" else "The move stands.")
                self.client.notify()
        self._taken_back_from = None

    def _on_update(self, update: wire.Update) -> None:
        before, self.update, self._updated_at = self.update, update, time.monotonic()
        if before and before.number == update.number and update.ply < before.ply:
            self._taken_back_from = before.ply
            self.chat.add("A move was taken back.")
        if not before or before.number != update.number:
            self.moves, self.rated, self.next_room = [], None, None
            self.names = [f"Player {seat + 1}" for seat in range(len(self.info.players))]
        for seat, player in enumerate(self.info.players[: len(self.names)]):
            if player and not (before and before.outcome and update.outcome):
                self.names[seat] = player.name
        if update.last and update.ply == len(self.moves) + 1:
            self.moves = [*self.moves, update.last]
        self.moves = self.moves[: update.ply]
        if len(self.moves) < update.ply or (self.moves and self.moves[-1] != update.last):
            self._stale = True
        if update.outcome and update.seat is not None and before and not before.outcome:
            self.client.evening.note_game_ended()

    async def _fetch_moves(self) -> None:
        async with self.client.background_request:
            self._stale = False
            with suppress(Failure):  # the board is whole without them
                reply = await self.session.ask(wire.GetMoves(self.code), wire.Moves)
                if self.update and reply.number == self.update.number:
                    self.moves = list(reply.moves[: self.update.ply])
        self._fetching = False
        self.client.notify()


class PlayerClient(PlayerConnection):
    """A connection with the person's rooms, and all else that they have been told over it."""

    def __init__(
        self, session: Session, memory: Memory, nursery: trio.Nursery, refresh: Callable[[], None]
    ) -> None:
        super().__init__(session, nursery, refresh)
        self.memory = memory
        self.rooms: dict[str, ClientRoom] = {}
        #: The latest notice from the server on this connection.
        self.notice = ""
        #: The address of this server's page for browsers, if we know of one; or why there is none.
        self.link = self.link_problem = ""
        #: Whether this person runs the server, and so may close any room and remove anyone.
        self.owner = False
        #: For the owner: makes a device code for the player with a name, or raises `Failure`.
        self.issue_code: Callable[[str], Awaitable[str]] | None = None
        self.people, self.evening = People(self), OwnEvening(self)
        self.invitations = ReceivedInvitations()
        #: The tournaments that have changed since we last asked to follow them.
        self.changed_tournaments: set[str] = set()
        #: The room that the person is looking at, and the one that `go_to` has sent them to.
        self.on_show: ClientRoom | None = None
        self.destination: ClientRoom | None = None
        self._notice_is_ours = False
        self._interruptible: list[trio.CancelScope] = []

    async def enter(self, request: wire.AnyRequest) -> ClientRoom:
        """Make a request that is answered by `joined`, and wait for the room."""
        return await self.room((await self.ask(request, wire.Joined)).room)

    async def open_room(self, setup: Setup, after: str | None = None) -> ClientRoom:
        """Create a room and seat its computer players. `after` is the room that it follows."""
        room = await self.enter(setup.request(after))
        for level in setup.others:
            if level != HUMAN:
                await self.ask(wire.AddBot(room.code, level), wire.Ok)
        return room

    async def room(self, code: str) -> ClientRoom:
        """A room that we are in, once the server has described it."""

        def described() -> bool:
            room = self.rooms.get(code)
            return bool(room and (room.update or room.info.status == "waiting"))

        with trio.move_on_after(REPLY_TIMEOUT):
            await self.until(described)
            return self.rooms[code]
        raise Refused("unavailable", f"Nothing was heard of room {code}. Try again.")

    async def leave(self, room: ClientRoom) -> None:
        if not room.closed:
            await self.ask(wire.Leave(room.code), wire.Ok)
        self.rooms.pop(room.code, None)

    def go_to(self, room: ClientRoom) -> None:
        """Take the person to a room that they are in, from wherever they are."""
        self.destination = room
        for scope in self._interruptible:
            scope.cancel()

    async def move_to(self, room: ClientRoom) -> None:
        """`go_to` a room, and leave the one on show unless a game of ours is in play there."""
        old = self.on_show
        if old and old is not room and (old.seat is None or not old.playing):
            with suppress(Failure):
                await self.leave(old)
        self.go_to(room)

    @contextmanager
    def showing(self, room: ClientRoom) -> Iterator[None]:
        """A block in which the person looks at a room. It has told them our own notice, if any."""
        self.on_show, self.notice = room, "" if self._notice_is_ours else self.notice
        try:
            yield
        finally:
            self.on_show = None

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """A block that `go_to` cuts short."""
        with trio.CancelScope() as scope:
            self._interruptible.append(scope)
            try:
                yield
            finally:
                self._interruptible.remove(scope)

    async def become(self, code: str) -> None:
        """Go on as the player whose device code this is, or raise `Refused`."""
        before = self.session.welcome
        await self.session.become(code)
        await self.until(lambda: self.session.welcome is not before and not self.lost)
        self.evening = OwnEvening(self)
        await self.catch_up()

    def take(self, event: Event) -> None:
        super().take(event)
        self.people.take(event)
        self.invitations.take(event, self.session.welcome.name)
        code = getattr(event, "room", None)
        match event:
            case wire.Welcome():
                self.notice = ""
            case wire.Notice():
                self.notice, self._notice_is_ours = event.text, isinstance(event, LoginNotice)
            case wire.TournamentChanged():
                self.changed_tournaments.add(event.tournament)
            case wire.RoomInfo() if code in self.session.rooms and code not in self.rooms:
                self.rooms[event.room] = ClientRoom(self, event)
                if self.notice and not event.tournament:  # or each round would repeat it
                    self.rooms[event.room].chat.add(self.notice)
        if isinstance(event, wire.Welcome | wire.Notice):
            for each in self.rooms.values():
                each.take(event)
        elif code and (room := self.rooms.get(code)):
            room.take(event)
            if room.closed:
                del self.rooms[code]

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
        nursery.start_soon(client.listen)
        try:
            for code in session.welcome.rooms:
                await client.room(code)
            yield client
        finally:
            await client._leave_idle_rooms()
