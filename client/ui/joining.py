"""Going to someone else's server: finding it, and getting in."""

import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import cycle
from typing import NamedTuple

import trio

from pencilgames.client.net.address import Address, read_addresses
from pencilgames.client.net.dial import Unreachable
from pencilgames.client.net.discovery import Found, Survey, browse
from pencilgames.client.net.login import Login
from pencilgames.client.net.session import open_session
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.table import Visit, open_visit
from pencilgames.client.ui.front import Front, Item, Menu, Question
from pencilgames.client.ui.lobby import POLL_SECONDS, Lobby, list_rooms
from pencilgames.client.ui.wording import about, title_of
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.messages import Listing

_RECENT = 5
_ROOMS_OF_EACH = 5


class Place(NamedTuple):
    """A server's addresses as they would be typed. With none, one is looked for."""

    server: str = ""
    room: str | None = None


async def join(
    front: Front, place: Place, password: str | None = None, *, watching: bool = False
) -> None:
    """Go to a place; or with none, to one after another of those that can be found."""
    notice = ""
    if place.server:
        try:
            await _go_to(front, place, password, watching)
            return
        except Unreachable:
            if place.room or not front.attended or not re.fullmatch("[A-Z0-9]{4}", place.server):
                raise
            notice = f"No machine is called {place.server}. If it is a room, choose it here."
    while chosen := await _Finder(front, watching).choose(notice):
        try:
            notice = ""
            await _go_to(front, chosen, password, watching)
        except Failure as failure:
            notice = str(failure)


async def _go_to(front: Front, place: Place, password: str | None, watching: bool) -> None:
    login = Login(read_addresses(place.server), front.name, password, numbered=not front.insists)
    server = ",".join(map(str, login.addresses))
    async with _arrive(front, login) as visit:
        with front.memory.change() as remembered:
            others = [each for each in remembered.recent if each != server]
            remembered.recent = [server, *others][:_RECENT]
        lobby = Lobby(front, visit, [server], watching=watching)
        if place.room:
            await lobby.stay(await lobby.enter(place.room))
        else:
            await lobby.stay(None if watching else lobby.game_in_play())


@asynccontextmanager
async def _arrive(front: Front, login: Login) -> AsyncIterator[Visit]:
    """A person is asked for the password if there is one and none was given."""
    where, given = login.addresses[0], login.password is not None
    question = Question("Password", f"{where} asks for a password.", "Password", secret=True)
    async with AsyncExitStack() as stack:
        while True:
            front.busy(f"Connecting to {where}.")
            try:
                opening = open_visit(login, front.memory, front.refresh)
                visit = await stack.enter_async_context(opening)
                break
            except Refused as refusal:
                if refusal.code != "bad_password" or given:
                    raise
                question.notice = "That is not the password." if login.password else ""
                if not (password := front.attended and await front.ask(question)):
                    advice = "Type it when asked, or set PENCILGAMES_PASSWORD."
                    raise Failure(f"{question.text} {advice}") from None
                login = replace(login, password=password)
        yield visit


@dataclass
class _Sighting:
    """A server that was announced. It has an `address` for as long as it answers there."""

    name: str
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)
    address: Address | None = None
    rooms: list[Listing] = field(default_factory=list)
    mine: tuple[str, ...] = ()
    locked: bool = False


class _Finder:
    """The servers on this network and their open rooms, live."""

    def __init__(self, front: Front, watching: bool) -> None:
        self.front, self.watching = front, watching
        self._trouble: str | None = None
        self._sightings: dict[Found, _Sighting] = {}

    async def choose(self, notice: str) -> Place | None:
        title = "Watch a game" if self.watching else "Join a game"
        menu = Menu(title, self._items, self._intro, typed=str, notice=notice)
        self._recent = self.front.memory.read().recent
        async with open_tasks() as self._nursery:
            self._nursery.start_soon(browse, self._report)
            while isinstance(choice := await self.front.choose(menu), str):
                if choice := await self._ask_address(choice):
                    break
        return choice

    async def _ask_address(self, begun: str) -> Place | None:
        text = "Type what follows `pencilgames join` on the host's screen, such as 192.168.1.5"
        question = Question("Type an address", text, "Address", begun)
        while answer := await self.front.ask(question):
            server, _, room = answer.removeprefix("pencilgames join").strip().partition(" ")
            for seen in self._sightings.values():
                if seen.address and server.upper() in [listed.room for listed in seen.rooms]:
                    return Place(str(seen.address), server)
            try:
                read_addresses(server)
                return Place(server, room.strip() or None)
            except Failure as failure:
                question.answer, question.notice = answer, str(failure)
        return None

    def _report(self, survey: Survey) -> None:
        self._trouble = survey.trouble
        for gone in self._sightings.keys() - set(survey.servers):
            self._sightings.pop(gone).scope.cancel()
        for found in survey.servers:
            if found not in self._sightings:
                self._sightings[found] = _Sighting(found.name)
                self._nursery.start_soon(self._follow, found, self._sightings[found])
        self.front.refresh()

    async def _follow(self, found: Found, sighting: _Sighting) -> None:
        # One address at a time, so that the token is the one that typing it would find.
        with sighting.scope:
            for address in cycle(found.addresses):
                with suppress(Failure):
                    await self._look_in(address, sighting)
                self.front.refresh()
                if sighting.locked:
                    return
                sighting.address = None
                await trio.sleep(POLL_SECONDS / len(found.addresses))

    async def _look_in(self, address: Address, sighting: _Sighting) -> None:
        login = Login([address], self.front.name, numbered=True)
        try:
            async with open_session(login, self.front.memory) as session:
                while session.connected:
                    with trio.move_on_after(2 * POLL_SECONDS):
                        sighting.rooms = await list_rooms(session)
                        sighting.address, sighting.mine = address, session.welcome.rooms
                        self.front.refresh()
                    await trio.sleep(POLL_SECONDS)
        except Refused as refusal:
            if refusal.code == "bad_password":
                sighting.address, sighting.locked = address, True

    def _intro(self) -> list[str]:
        if any(sighting.address for sighting in self._sightings.values()):
            return ["On this network:"]
        if self._trouble:
            return [self._trouble, "If a friend is hosting, type the address on their screen."]
        return ["Looking for games on this network."]

    def _items(self) -> list[Item[Place | str]]:
        """A text stands for the start of an address that is being typed."""
        rooms: list[Item[Place]] = []
        servers: list[Item[Place]] = []
        for seen in self._sightings.values():
            if not seen.address:
                continue
            server, wanted = str(seen.address), "playing" if self.watching else "waiting"
            worth = [room for room in seen.rooms if room.room in seen.mine or room.status == wanted]
            for room in worth[:_ROOMS_OF_EACH]:
                verb = (
                    "Return to" if room.room in seen.mine else "Watch" if self.watching else "Join"
                )
                label = f"{verb} {room.room}  {title_of(room.game)}"
                rooms.append(Item(label, Place(server, room.room), about(room), f"At {server}"))
            detail = f"{server}, with a password" if seen.locked else server
            servers.append(Item(f"All rooms at {seen.name}", Place(server), detail))
        shown = {item.result.server for item in servers}
        recent = [Item(s, Place(s), "visited before") for s in self._recent if s not in shown]
        return [*rooms, *servers, Item("Type an address", ""), *recent]
