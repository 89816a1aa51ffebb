"""A server's lobby: its rooms, its people and its chat."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import trio

from pencilgames.client.net.login import Login
from pencilgames.client.net.session import Session
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.rooms import ClientRoom, PlayerClient
from pencilgames.client.state.tournaments import unfinished_tournaments
from pencilgames.client.ui import people
from pencilgames.client.ui.alerts import Alerts
from pencilgames.client.ui.devices import change_device, give_code
from pencilgames.client.ui.history import history
from pencilgames.client.ui.interface import Item, Menu, Question, UserInterface
from pencilgames.client.ui.invitations import invite_to_new_game
from pencilgames.client.ui.leaderboards import leaderboards
from pencilgames.client.ui.local_players import LocalPlayers
from pencilgames.client.ui.new_game import choose_game, new_server_game
from pencilgames.client.ui.people import LobbyAction
from pencilgames.client.ui.people_commands import close_room
from pencilgames.client.ui.tournaments.boards import BoardCalls, TournamentPlayers
from pencilgames.client.ui.tournaments.pages import show_tournament, tournaments
from pencilgames.client.ui.tournaments.wording import listing_in_words
from pencilgames.client.ui.wording import about, title_of
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Refused

POLL_SECONDS = 1.5
#: How often to list the rooms of a server that says when they change, in case it has not.
_SLOW_POLL_SECONDS = 10
_MOST_ROOMS = 500
_TOURNAMENTS_ABOVE = 2
_TOURNAMENT_CODE = 5
#: So many open rooms, and so many games in play, stand above the other choices; the rest below.
_OPEN_ABOVE, _PLAYING_ABOVE = 6, 3


def is_open(listing: wire.Listing) -> bool:
    """Whether anyone may take a seat in a listed room."""
    return listing.status == "waiting" and listing.players.count(None) > len(listing.reserved)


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
        self.ui, self.client, self.watching = ui, client, watching
        self.menu = Menu("Lobby", self._items, self._intro, self._corner)
        self._addresses: list[str] = []
        self.set_addresses(addresses)
        #: Lines that always stand above the list.
        self.banner: list[str] = []
        self._listings: list[wire.Listing] = []
        self._tournaments: list[wire.TournamentListing] = []
        self._panel = people.side_panel(client)
        #: The tournament whose page comes next, in the place of the list.
        self.tournament: str | None = None
        calls, alerts = BoardCalls(client), Alerts(client)
        ui.client, ui.alert = client, lambda: calls.alert() or alerts.current()
        client.nursery.start_soon(self._follow_server)

    def set_addresses(self, addresses: Sequence[str]) -> None:
        self._addresses[:] = addresses  # in place, since the room on show has the same list
        if addresses:
            self.menu.title = f"Lobby at {addresses[0]}"

    async def run(self, room: ClientRoom | None = None) -> None:
        """Go between the list and the rooms until the person leaves, starting at `room`."""
        client = self.client
        while True:
            room, client.destination = client.destination or room, None
            with client.interruptible():
                if room:
                    await self._show(room)
                    self.menu.selected = None
                async with client.people.following():
                    if not (action := self._to_tournament() or await self._choose()):
                        return
                    try:
                        room = await action()
                    except Refused as refusal:
                        room, self.menu.notice = None, refusal.message

    async def _show(self, room: ClientRoom) -> None:
        with self.client.showing(room):
            if room.info.tournament:
                await TournamentPlayers(room).show(self.ui)
            else:
                await self.ui.show_room(LocalPlayers([room], addresses=self._addresses))
        self.tournament = room.info.tournament

    def _to_tournament(self) -> LobbyAction | None:
        code, self.tournament = self.tournament, None
        return partial(show_tournament, self.ui, self.client, code) if code else None

    async def _choose(self) -> LobbyAction | None:
        self.menu.panel = self._panel if self._has_people else None
        async with open_tasks() as nursery:
            with trio.move_on_after(0 if self.client.lost else 1):
                await self._list()
            nursery.start_soon(self._keep_listing)
            return await self.ui.choose(self.menu)

    @property
    def _has_people(self) -> bool:
        return self.client.session.has("people")

    async def _follow_server(self) -> None:
        """Show the new address of a server that has moved, and come back to that one next time."""
        session = self.client.session

        def has_moved_from(login: Login) -> bool:
            return session.login is not login

        while True:
            old = session.login
            await self.client.until(partial(has_moved_from, old))
            new = session.login.server
            with self.ui.memory.change() as remembered:
                remembered.recent = [new if s == old.server else s for s in remembered.recent]
            self.set_addresses([new])
            self.ui.refresh()

    async def enter(self, code: str) -> ClientRoom | None:
        """None if it is a tournament's code: its page then comes next."""
        client = self.client
        if room := client.rooms.get(code.upper()):
            return room
        if len(code.strip()) == _TOURNAMENT_CODE and client.session.has("tournaments"):
            with suppress(Refused):
                found = await client.ask(wire.GetTournament(code), wire.TournamentInfo)
                self.tournament = found.tournament
                return None
        return await client.enter(wire.Watch(code) if self.watching else wire.Join(code))

    def game_in_play(self, game: str | None = None) -> ClientRoom | None:
        """The game in play that waits for us here, if there is just one."""
        rooms = [t for t in self.client.rooms.values() if game in (None, t.info.game)]
        playing = [room for room in rooms if room.playing]
        return playing[0] if len(playing) == 1 else None

    async def new_game(self) -> ClientRoom | None:
        with self.client.interruptible():
            setup = await new_server_game(self.ui, self.client, "New game")
            return await self.client.open_room(setup) if setup else None
        return None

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
        await self.ui.choose(Menu("Link for friends", intro=lines.copy, link=link))

    async def _close_room(self) -> None:
        items = [Item(f"{r.room}  {title_of(r.game)}", r.room, about(r)) for r in self._listings]
        if code := await self.ui.pick("Close a room", items):
            await close_room(self.ui, self.client, code)

    async def _list(self) -> None:
        self.client.people.rooms_changed = trio.Event()
        session = self.client.session
        found = await list_rooms(session), await unfinished_tournaments(session)
        if found != (self._listings, self._tournaments):
            self._listings, self._tournaments = found
            self.ui.refresh()

    async def _keep_listing(self) -> None:
        while True:
            with trio.move_on_after(_SLOW_POLL_SECONDS if self._has_people else POLL_SECONDS):
                await trio.sleep(min(POLL_SECONDS, 0.2 + len(self._listings) / 50))
                await self.client.people.rooms_changed.wait()
            await self._list()

    def _corner(self) -> str:
        if self.client.lost:
            return f"Reconnecting, try {self.client.lost}"
        return f"You are {self.client.session.welcome.name}"

    def _intro(self) -> list[str]:
        empty = not (self._listings or self._tournaments or self.client.rooms)
        lines = [self.client.notice, "There are no rooms here yet." if empty else ""]
        return [*self.banner, *filter(None, lines)]

    def _items(self) -> list[Item[LobbyAction]]:
        client = self.client
        mine: list[Item[LobbyAction]] = [
            Item(
                f"Return to {room.code}  {title_of(room.info.game)}",
                partial(self.enter, room.code),
                LocalPlayers([room]).status(),
            )
            for room in client.rooms.values()
        ]
        joinable: list[Item[LobbyAction]] = []
        watchable: list[Item[LobbyAction]] = []
        abandoned: list[Item[LobbyAction]] = []
        for listing in self._listings:
            name = f"{listing.room}  {title_of(listing.game)}"
            if listing.room in client.rooms:
                continue
            if (is_open(listing) and not self.watching) or listing.room in client.invitations:
                join = partial(client.enter, wire.Join(listing.room))
                item, kind = Item(f"Join {name}", join, about(listing)), joinable
            else:
                watch = partial(client.enter, wire.Watch(listing.room))
                item, kind = Item(f"Watch {name}", watch, about(listing)), watchable
            (abandoned if listing.away else kind).append(item)
        cups: list[Item[LobbyAction]] = []
        for each in self._tournaments[:_TOURNAMENTS_ABOVE]:
            show = partial(show_tournament, self.ui, client, each.tournament)
            detail = ": ".join(listing_in_words(each))
            cups.append(Item(f"Tournament {each.tournament}", show, detail))
        above = len(watchable) if self.watching else _PLAYING_ABOVE
        items = [*mine, *joinable[:_OPEN_ABOVE], *self._starting(), *cups, *watchable[:above]]
        items += [*self._looking(), *joinable[_OPEN_ABOVE:], *watchable[above:], *abandoned]
        self._hold_selection([item.label for item in items])
        return items

    def _starting(self) -> list[Item[LobbyAction]]:
        if self.watching:
            return []
        items: list[Item[LobbyAction]] = [
            Item("New game", self.new_game, help="Open a room for friends or the computer."),
            Item("Quick match", self._quick_match, help="A rated game with whoever asks next."),
        ]
        if self._has_people:
            invite = partial(invite_to_new_game, self.ui, self.client)
            items.append(Item("Invite people", invite, help="Choose who, and then the game."))
        return items

    def _looking(self) -> list[Item[LobbyAction]]:
        ui, client = self.ui, self.client
        items: list[Item[LobbyAction]] = [
            Item("Enter a room code", self._by_code, help="A private room is not listed."),
            Item("Leaderboards", partial(leaderboards, ui, client), help="The best rated here."),
            Item("Your games", partial(history, ui, client), help="Replay or save past games."),
        ]
        if client.session.has("tournaments"):
            about_them = "Enter, follow or organise one."
            items.append(Item("Tournaments", partial(tournaments, ui, client), help=about_them))
        if client.link:
            items.append(Item("Link for friends", self._show_link, client.link))
        if not self._has_people:
            return items
        here, score = people.people_here, people.score_of_the_evening
        items += [
            Item("People here", partial(here, ui, client), help="Invite, watch or block someone."),
            Item("Score of the evening", partial(score, ui, client), help="Across all games."),
        ]
        if not client.owner:
            devices = partial(change_device, ui, client)
            items.append(Item("Change device", devices, help="Take your seats and ratings along."))
            return items
        give = partial(give_code, ui, client)
        items.append(Item("Give a device code", give, help="For a friend who has lost their seat."))
        if self._listings:
            items.append(Item("Close a room", self._close_room, help="As the host, any room."))
        return items

    def _hold_selection(self, labels: list[str]) -> None:
        """Keep it on its item as others come and go, and on its room as Join turns into Watch."""
        place, label = self.menu.selected or (0, labels[0])
        if label not in labels:
            code, _, title = label.partition("  ")
            ending = f" {code.rpartition(' ')[2]}  {title}"
            same = (other for other in labels if other.endswith(ending))
            label = next(same, labels[min(place, len(labels) - 1)])
        self.menu.selected = labels.index(label), label
