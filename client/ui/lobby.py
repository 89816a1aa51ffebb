"""A server's lobby: the list of its rooms, and entering one."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

import trio

from pencilgames.client.net.session import Session
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.rooms import ClientRoom, PlayerClient
from pencilgames.client.state.setup import HUMAN, Setup
from pencilgames.client.ui.history import history, leaderboards
from pencilgames.client.ui.interface import Item, Menu, Question, UserInterface
from pencilgames.client.ui.local_players import LocalPlayers
from pencilgames.client.ui.new_game import choose_game, new_game
from pencilgames.client.ui.wording import about, title_of
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Refused

#: A choice in the lobby. It may lead to a room.
LobbyAction = Callable[[], Awaitable[ClientRoom | None]]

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
        self,
        ui: UserInterface,
        client: PlayerClient,
        addresses: Sequence[str],
        *,
        watching: bool = False,
    ) -> None:
        self.ui, self.client, self.addresses, self.watching = ui, client, addresses, watching
        title = f"Rooms at {addresses[0]}" if addresses else "Rooms"
        self.menu = Menu(title, self._items, self._intro, self._corner)
        #: Lines that always stand above the list.
        self.banner: list[str] = []
        self._listings: list[wire.Listing] = []

    async def run(self, room: ClientRoom | None = None) -> None:
        """Go between the list and the rooms until the person leaves, starting at `room`."""
        self.ui.client = self.client
        while True:
            if room:
                await self.ui.show_room(LocalPlayers([room], addresses=self.addresses))
                self.menu.selected = None
            async with open_tasks() as nursery:
                with trio.move_on_after(0 if self.client.lost else 1):
                    await self._list()
                nursery.start_soon(self._keep_listing)
                action = await self.ui.choose(self.menu)
            if not action:
                return
            try:
                room = await action()
            except Refused as refusal:
                room, self.menu.notice = None, refusal.message

    async def enter(self, code: str) -> ClientRoom:
        if room := self.client.rooms.get(code.upper()):
            return room
        return await self.client.enter(wire.Watch(code) if self.watching else wire.Join(code))

    def game_in_play(self, game: str | None = None) -> ClientRoom | None:
        """The game in play that waits for us here, if there is just one."""
        rooms = [t for t in self.client.rooms.values() if game in (None, t.info.game)]
        playing = [room for room in rooms if room.playing]
        return playing[0] if len(playing) == 1 else None

    async def new_game(self) -> ClientRoom | None:
        welcome = self.client.session.welcome
        setup = await new_game(
            self.ui, "New game", HUMAN, welcome.levels, solo=False, games=welcome.games
        )
        return await self.open_room(setup) if setup else None

    async def open_room(self, setup: Setup) -> ClientRoom:
        room = await self.client.enter(setup.request())
        for level in setup.others:
            if level != HUMAN:
                await self.client.ask(wire.AddBot(room.code, level), wire.Ok)
        return room

    async def _quick_match(self) -> ClientRoom | None:
        game = await choose_game(self.ui, "Quick match", self.client.session.welcome.games)
        return await self.client.enter(wire.QuickMatch(game)) if game else None

    async def _by_code(self) -> ClientRoom | None:
        question = Question("Enter a room code", "The code is at the top of their screen.", "Code")
        while code := await self.ui.ask(question):
            try:
                return await self.enter(code)
            except Refused as refusal:
                question.answer, question.notice = code, refusal.message
        return None

    async def _show_link(self) -> None:
        link = self.client.link
        lines = ["To play in a browser, a friend scans the code or opens:", "", f"  {link}"]
        await self.ui.choose(Menu("Link for friends", intro=lambda: lines, link=link))

    async def _list(self) -> None:
        if (listings := await list_rooms(self.client.session)) != self._listings:
            self._listings = listings
            self.ui.refresh()

    async def _keep_listing(self) -> None:
        while True:
            await trio.sleep(POLL_SECONDS)
            await self._list()

    def _corner(self) -> str:
        if self.client.lost:
            return f"Reconnecting, try {self.client.lost}"
        return f"You are {self.client.session.welcome.name}"

    def _intro(self) -> list[str]:
        empty = not self._listings and not self.client.rooms
        lines = [self.client.notice, "There are no rooms here yet." if empty else ""]
        return [*self.banner, *filter(None, lines)]

    def _items(self) -> list[Item[LobbyAction]]:
        ui, client = self.ui, self.client
        mine = [
            Item(
                f"Return to {room.code}  {title_of(room.info.game)}",
                partial(self.enter, room.code),
                LocalPlayers([room]).status(),
            )
            for room in client.rooms.values()
        ]
        joinable: list[Item[LobbyAction]] = []
        watchable: list[Item[LobbyAction]] = []
        for listing in self._listings:
            name = f"{listing.room}  {title_of(listing.game)}"
            if listing.room in client.rooms:
                continue
            if listing.status == "waiting" and not self.watching:
                joinable.append(
                    Item(f"Join {name}", partial(self.enter, listing.room), about(listing))
                )
            else:
                watch = partial(client.enter, wire.Watch(listing.room))
                watchable.append(Item(f"Watch {name}", watch, about(listing)))
        starting: list[Item[LobbyAction]] = [
            Item("New game", self.new_game, help="Open a room for friends or the computer."),
            Item("Quick match", self._quick_match, help="A rated game with whoever asks next."),
        ]
        looking: list[Item[LobbyAction]] = [
            Item("Enter a room code", self._by_code, help="A private room is not listed."),
            Item("Leaderboards", partial(leaderboards, ui, client), help="The best rated here."),
            Item("Your games", partial(history, ui, client), help="Replay or save past games."),
        ]
        if client.link:
            looking.append(Item("Link for friends", self._show_link, client.link))
        if self.watching:
            return [*mine, *watchable, *looking]
        return [*mine, *joinable[:_ABOVE], *starting, *looking, *joinable[_ABOVE:], *watchable]
