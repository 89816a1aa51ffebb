"""What a person's client knows of its rooms, kept up to date from a session."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import TypeVar

import trio

from pencilgames.client.net.login import Login
from pencilgames.client.net.session import Event, LoginNotice, Lost, Session, open_session
from pencilgames.client.net.stream import REPLY_TIMEOUT
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.chat import ChatLog
from pencilgames.client.state.evening import evening_games
from pencilgames.client.state.memory import Memory
from pencilgames.client.state.people import People
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused

R = TypeVar("R", bound=wire.Reply)

_INVITATION_ENDS = {
    "declined": "{name} has declined the invitation.",
    "withdrawn": "The invitation to {name} is withdrawn.",
    "lapsed": "{name} has not answered the invitation.",
}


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
        self.chat.add(text, name)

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

    def _on_room_info(self, info: wire.RoomInfo) -> None:
        before, self.info = self.info, info
        was = {(player.name, player.computer) for player in before.players if player}
        now = [(player.name, player.computer) for player in info.players if player]
        if before.offer and not info.offer and info.status == "playing" and self.update:
            self.client.nursery.start_soon(self._report_if_declined, before.offer, self.update.ply)
        for name, _ in sorted(was.difference(now)):
            self.add_chat_line(f"{name} has left.")
        for name, computer in now:
            if (name, computer) not in was and not computer:
                self.add_chat_line(f"{name} has joined.")
        for old, new in zip(before.players, info.players, strict=False):
            if old and new and old.name == new.name and new.connected > old.connected:
                self.add_chat_line(f"{new.name} is back.")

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
            self.client.evening_is_stale = True

    def _on_rated(self, rated: wire.Rated) -> None:
        self.rated = rated
        for change in rated.changes:
            step, new = change.after - change.before, ", provisional" * change.provisional
            self.add_chat_line(f"{change.name} is rated {change.after} ({step:+}){new}.")
        if not rated.changes:
            self.add_chat_line("This game does not count for ratings.")

    async def _fetch_moves(self) -> None:
        async with self.client.background_request:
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
        #: Whether this person runs the server, and so may close any room and remove anyone.
        self.owner = False
        #: For the owner: makes a device code for the player with a name, or raises `Failure`.
        self.issue_code: Callable[[str], Awaitable[str]] | None = None
        self.people = People(session, self.catch_up, self.notify)
        #: Open invitations to us by room, the oldest first; and why the latest ones have ended.
        self.invitations: dict[str, wire.Invited] = {}
        self.ended_invitations: dict[str, str] = {}
        #: The tournaments that have changed since we last asked to follow them.
        self.changed_tournaments: set[str] = set()
        #: The room that the person is looking at, and the one that `go_to` has sent them to.
        self.on_show: ClientRoom | None = None
        self.destination: ClientRoom | None = None
        #: Our games of this evening. Stale is None until they are first asked for.
        self.evening: list[wire.PastGame] = []
        self.evening_is_stale: bool | None = None
        #: Held for a request that nobody is waiting on, so that a move is behind one at most.
        self.background_request = trio.Lock()
        self._notice_is_ours = False
        self._interruptible: list[trio.CancelScope] = []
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

    def go_to(self, room: ClientRoom) -> None:
        """Take the person to a room that they are in, from wherever they are."""
        self.destination = room
        for scope in self._interruptible:
            scope.cancel()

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
        self.evening, self.evening_is_stale = [], None
        await self.catch_up()

    def fetch_evening(self) -> None:
        """Bring `evening` up to date, if a game has ended or it has never been read."""

        async def fetch(just_played: bool) -> None:
            async with self.background_request:
                with suppress(Failure):
                    self.evening = await evening_games(self.session, just_played=just_played)
            self.notify()

        if self.evening_is_stale is not False:
            self.nursery.start_soon(fetch, bool(self.evening_is_stale))
            self.evening_is_stale = False

    def notify(self) -> None:
        self._changed.set()
        self._changed = trio.Event()
        self._refresh()

    async def _listen(self) -> None:
        async for event in self.session:
            self._taken += 1
            self._take(event)
            if room := self.rooms.get(getattr(event, "room", "")):
                self._dispatch(event, room)
            self.notify()

    def _take(self, event: Event) -> None:
        match event:
            case Lost():
                self.lost = event.attempt
            case wire.Welcome():
                self.lost, self.notice = 0, ""
                self.invitations.clear()  # those that are still open are sent again
                self.people.on_welcome(event)
                for each in self.rooms.values():
                    each.add_chat_line("Connected again.")
            case wire.Notice():
                self.notice, self._notice_is_ours = event.text, isinstance(event, LoginNotice)
                for each in self.rooms.values():
                    each.add_chat_line(event.text)
            case wire.LobbyUpdate():
                self.people.on_update(event)
            case wire.LobbyChat():
                self.people.on_chat(event)
            case wire.TournamentChanged():
                self.changed_tournaments.add(event.tournament)
            case wire.Invited():
                self.invitations[event.room] = event
            case wire.Uninvited() if event.name == self.session.welcome.name:
                if (ended := self.invitations.pop(event.room, None)) and event.reason != "declined":
                    how = "is withdrawn" if event.reason == "withdrawn" else "has lapsed"
                    self.ended_invitations = {event.room: f"The invitation from {ended.by} {how}."}
            case wire.RoomInfo() if event.room in self.session.rooms:
                if event.room not in self.rooms:
                    self.rooms[event.room] = ClientRoom(self, event)
                    if self.notice:
                        self.rooms[event.room].add_chat_line(self.notice)
                if self.session.welcome.name not in event.invited:
                    self.invitations.pop(event.room, None)

    def _dispatch(self, push: Event, room: ClientRoom) -> None:
        match push:
            case wire.RoomInfo():
                room._on_room_info(push)
            case wire.Update():
                room._on_update(push)
            case wire.Chat():
                room.add_chat_line(push.text, push.name)
            case wire.Hinted() if push.name != self.session.welcome.name:
                room.add_chat_line(f"{push.name} has taken a hint.")
            case wire.Rated():
                room._on_rated(push)
            case wire.Uninvited():
                room.add_chat_line(_INVITATION_ENDS[push.reason].format(name=push.name))
            case wire.NextRoom():
                room.next_room = push
            case wire.Closed():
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
