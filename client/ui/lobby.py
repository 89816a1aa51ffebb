"""Being at a server: the list of rooms, and going from there to a table."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

import trio

from pencilgames.client.net.session import Session
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.setup import HUMAN, Setup
from pencilgames.client.state.table import Table, Visit
from pencilgames.client.ui.archive import history, leaderboards
from pencilgames.client.ui.front import Front, Item, Menu, Question
from pencilgames.client.ui.new_game import choose_game, new_game
from pencilgames.client.ui.party import Party
from pencilgames.client.ui.wording import about, title_of
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Refused

#: A choice in the lobby. It may lead to a table.
Errand = Callable[[], Awaitable[Table | None]]

POLL_SECONDS = 1.5
_MOST_ROOMS = 500
#: So many open rooms stand above the other choices, and the rest below.
_ABOVE = 6


async def list_rooms(session: Session) -> list[wire.Listing]:
    listings: list[wire.Listing] = []
    after = None
    with suppress(Refused):
        while len(listings) < _MOST_ROOMS:
            page = await session.ask(wire.List(after), wire.Rooms)
            listings += page.rooms
            if not (after := page.next) or not page.rooms:
                break
    return listings


class Lobby:
    """`addresses` are what a friend could type to get here. One who is `watching` takes no seat."""

    def __init__(
        self, front: Front, visit: Visit, addresses: Sequence[str], *, watching: bool = False
    ) -> None:
        self.front, self.visit, self.addresses, self.watching = front, visit, addresses, watching
        self.menu = Menu(f"Rooms at {addresses[0]}", self._items, self._intro, self._corner)
        #: Lines that always stand above the list.
        self.banner: list[str] = []
        self._listings: list[wire.Listing] = []

    async def stay(self, table: Table | None = None) -> None:
        """Go between the list and the tables until the person leaves, starting at `table`."""
        while True:
            if table:
                await self.front.sit(Party([table], addresses=self.addresses))
                self.menu.selected = None
            async with open_tasks() as nursery:
                with trio.move_on_after(0 if self.visit.lost else 1):
                    await self._list()
                nursery.start_soon(self._keep_listing)
                errand = await self.front.choose(self.menu)
            if not errand:
                return
            try:
                table = await errand()
            except Refused as refusal:
                table, self.menu.notice = None, refusal.message

    async def enter(self, code: str) -> Table:
        if table := self.visit.tables.get(code.upper()):
            return table
        return await self.visit.enter(wire.Watch(code) if self.watching else wire.Join(code))

    def game_in_play(self, game: str | None = None) -> Table | None:
        """The game in play that waits for us here, if there is just one."""
        tables = [t for t in self.visit.tables.values() if game in (None, t.info.game)]
        playing = [table for table in tables if table.playing]
        return playing[0] if len(playing) == 1 else None

    async def new_game(self) -> Table | None:
        welcome = self.visit.session.welcome
        setup = await new_game(
            self.front, "New game", HUMAN, welcome.levels, solo=False, games=welcome.games
        )
        return await self.open_room(setup) if setup else None

    async def open_room(self, setup: Setup) -> Table:
        table = await self.visit.enter(setup.request())
        for level in setup.others:
            if level != HUMAN:
                await self.visit.ask(wire.AddBot(table.code, level), wire.Ok)
        return table

    async def _quick_match(self) -> Table | None:
        game = await choose_game(self.front, "Quick match", self.visit.session.welcome.games)
        return await self.visit.enter(wire.QuickMatch(game)) if game else None

    async def _by_code(self) -> Table | None:
        question = Question("Enter a room code", "The code is at the top of their screen.", "Code")
        while code := await self.front.ask(question):
            try:
                return await self.enter(code)
            except Refused as refusal:
                question.answer, question.notice = code, refusal.message
        return None

    async def _list(self) -> None:
        if (listings := await list_rooms(self.visit.session)) != self._listings:
            self._listings = listings
            self.front.refresh()

    async def _keep_listing(self) -> None:
        while True:
            await trio.sleep(POLL_SECONDS)
            await self._list()

    def _corner(self) -> str:
        if self.visit.lost:
            return f"Reconnecting, try {self.visit.lost}"
        return f"You are {self.visit.session.welcome.name}"

    def _intro(self) -> list[str]:
        empty = not self._listings and not self.visit.tables
        lines = [self.visit.notice, "There are no rooms here yet." if empty else ""]
        return [*self.banner, *filter(None, lines)]

    def _items(self) -> list[Item[Errand]]:
        front, visit = self.front, self.visit
        mine = [
            Item(
                f"Return to {table.code}  {title_of(table.info.game)}",
                partial(self.enter, table.code),
                Party([table]).status(),
            )
            for table in visit.tables.values()
        ]
        joinable: list[Item[Errand]] = []
        watchable: list[Item[Errand]] = []
        for room in self._listings:
            name = f"{room.room}  {title_of(room.game)}"
            if room.room in visit.tables:
                continue
            if room.status == "waiting" and not self.watching:
                joinable.append(Item(f"Join {name}", partial(self.enter, room.room), about(room)))
            else:
                watch = partial(visit.enter, wire.Watch(room.room))
                watchable.append(Item(f"Watch {name}", watch, about(room)))
        starting: list[Item[Errand]] = [
            Item("New game", self.new_game, help="Open a room for friends or the computer."),
            Item("Quick match", self._quick_match, help="A rated game with whoever asks next."),
        ]
        looking: list[Item[Errand]] = [
            Item("Enter a room code", self._by_code, help="A private room is not listed."),
            Item("Leaderboards", partial(leaderboards, front, visit), help="The best rated here."),
            Item("Your games", partial(history, front, visit), help="Replay or save past games."),
        ]
        if self.watching:
            return [*mine, *watchable, *looking]
        return [*mine, *joinable[:_ABOVE], *starting, *looking, *joinable[_ABOVE:], *watchable]
