"""Being at a server: getting in, the list of rooms, and going from there to a table."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial

import trio

from pencilgames.client.login import Login
from pencilgames.client.table import Table, Visit, open_visit
from pencilgames.client.tasks import open_tasks
from pencilgames.client.tui.boards.board import counted
from pencilgames.client.tui.front import Front, Item, Menu, Question
from pencilgames.client.tui.party import Party, listed, title_of
from pencilgames.client.tui.setup import HUMAN, Setup, choose_game, create_room
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Refused

#: A choice in the lobby. It may lead to a table.
Errand = Callable[[], Awaitable[Table | None]]

_POLL_SECONDS = 1.5
_MOST_ROOMS = 500


@asynccontextmanager
async def arrive(front: Front, login: Login) -> AsyncIterator[Visit]:
    front.busy(f"Connecting to {login.addresses[0]}.")
    async with open_visit(login, front.memory, front.refresh) as visit:
        yield visit


class Lobby:
    """`address` is what a friend would type to get here. A `watching` visitor takes no seat."""

    def __init__(self, front: Front, visit: Visit, address: str, *, watching: bool = False):
        self.front, self.visit, self.address, self.watching = front, visit, address, watching
        self._listings: list[wire.Listing] = []

    async def stay(self, table: Table | None = None) -> None:
        """Go between the list and the tables until the person leaves, starting at `table`."""
        menu = Menu(f"Rooms at {self.address}", self._items, self._intro, self._corner)
        while True:
            if table:
                await self.front.sit(Party([table], address=self.address))
                menu.selected = None
            async with open_tasks() as nursery:
                with trio.move_on_after(1):
                    await self._list()
                nursery.start_soon(self._keep_listing)
                errand = await self.front.choose(menu)
            if not errand:
                return
            try:
                table = await errand()
            except Refused as refusal:
                table, menu.notice = None, refusal.message

    async def enter(self, code: str) -> Table:
        watching = self.watching and code.upper() not in self.visit.tables
        return await self.visit.enter(wire.Watch(code) if watching else wire.Join(code))

    def game_in_play(self, game: str | None = None) -> Table | None:
        """The one game in play that waits for us here, if there is just one."""
        tables = [t for t in self.visit.tables.values() if game in (None, t.info.game)]
        playing = [table for table in tables if table.playing]
        return playing[0] if len(playing) == 1 else None

    async def new_game(self) -> Table | None:
        game = await choose_game(self.front, "New game")
        return await create_room(self.visit, Setup(game, [HUMAN])) if game else None

    async def _list(self) -> None:
        listings: list[wire.Listing] = []
        after = None
        with suppress(Refused):
            while len(listings) < _MOST_ROOMS:
                page = await self.visit.session.ask(wire.List(after), wire.Rooms)
                listings += page.rooms
                if not (after := page.next) or not page.rooms:
                    break
        if listings != self._listings:
            self._listings = listings
            self.front.refresh()

    async def _keep_listing(self) -> None:
        while True:
            await trio.sleep(_POLL_SECONDS)
            await self._list()

    def _corner(self) -> str:
        if self.visit.lost:
            return f"Reconnecting, try {self.visit.lost}"
        return f"You are {self.visit.session.welcome.name}"

    def _intro(self) -> list[str]:
        empty = not self._listings and not self.visit.tables
        lines = [self.visit.notice, "There are no rooms here yet." if empty else ""]
        return [line for line in lines if line]

    def _items(self) -> list[Item[Errand]]:
        tables = self.visit.tables
        mine = [
            Item(
                f"Return to {table.code}  {title_of(table.info.game)}",
                partial(self.enter, table.code),
                Party([table]).status(),
            )
            for table in tables.values()
        ]
        joinable: list[Item[Errand]] = []
        watchable: list[Item[Errand]] = []
        for room in self._listings:
            name = f"{room.room}  {title_of(room.game)}"
            if room.room in tables:
                continue
            if room.status == "waiting" and not self.watching:
                joinable.append(Item(f"Join {name}", partial(self.enter, room.room), about(room)))
            else:
                watch = partial(self.visit.enter, wire.Watch(room.room))
                watchable.append(Item(f"Watch {name}", watch, about(room)))
        errands: list[Item[Errand]] = [
            Item("New game", self.new_game, help="Open a room, and wait there for players."),
            Item("Enter a room code", self._by_code, help="A private room is not listed."),
        ]
        if self.watching:
            return [*mine, *watchable, errands[-1]]
        return [*mine, *joinable[:8], *errands, *joinable[8:], *watchable]

    async def _by_code(self) -> Table | None:
        question = Question("Enter a room code", "The code is at the top of their screen.", "Code")
        while code := await self.front.ask(question):
            try:
                return await self.enter(code)
            except Refused as refusal:
                question.answer, question.notice = code, refusal.message
        return None


def about(room: wire.Listing) -> str:
    """Who is in a listed room, and on what terms."""
    seated = [(seat, name) for seat, name in enumerate(room.players) if name]
    names = listed([name + " (bot)" * (seat in room.bots) for seat, name in seated])
    free = room.players.count(None)
    return ", ".join(filter(None, [names, f"{counted(free, 'seat')} free" if free else ""]))
