"""Joining someone else's server: finding it, and logging in."""

import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import cycle
from typing import NamedTuple

import trio

from pencilgames.client.net.address import Address, read_addresses
from pencilgames.client.net.dial import Unreachable
from pencilgames.client.net.discovery import BrowseResult, FoundServer, browse
from pencilgames.client.net.login import Login
from pencilgames.client.net.session import open_session
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.rooms import PlayerClient, open_client
from pencilgames.client.ui.interface import Item, Menu, Question, UserInterface
from pencilgames.client.ui.lobby import POLL_SECONDS, Lobby, list_rooms
from pencilgames.client.ui.wording import about, title_of
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.messages import Listing

_RECENT = 5
_ROOMS_OF_EACH = 5


class Destination(NamedTuple):
    """A server's addresses as they would be typed. With none, one is looked for."""

    server: str = ""
    room: str | None = None


async def join(
    ui: UserInterface,
    destination: Destination,
    password: str | None = None,
    *,
    watching: bool = False,
) -> None:
    """Open the destination's lobby. With no server given, offer those on this network."""
    notice = ""
    if destination.server:
        try:
            await _open_lobby(ui, destination, password, watching)
            return
        except Unreachable:
            if (
                destination.room
                or not ui.interactive
                or not re.fullmatch("[A-Z0-9]{4}", destination.server)
            ):
                raise
            notice = f"No machine is called {destination.server}. If it is a room, choose it here."
    while chosen := await _ServerBrowser(ui, watching).choose(notice):
        try:
            notice = ""
            await _open_lobby(ui, chosen, password, watching)
        except Failure as failure:
            notice = str(failure)


async def _open_lobby(
    ui: UserInterface, destination: Destination, password: str | None, watching: bool
) -> None:
    login = Login(read_addresses(destination.server), ui.name, password, numbered=not ui.exact_name)
    server = ",".join(map(str, login.addresses))
    async with connect(ui, login) as client:
        with ui.memory.change() as remembered:
            others = [each for each in remembered.recent if each != server]
            remembered.recent = [server, *others][:_RECENT]
        lobby = Lobby(ui, client, [server], watching=watching)
        if destination.room:
            await lobby.run(await lobby.enter(destination.room))
        else:
            await lobby.run(None if watching else lobby.game_in_play())


@asynccontextmanager
async def connect(ui: UserInterface, login: Login) -> AsyncIterator[PlayerClient]:
    """A person is asked for the password if there is one and none was given."""
    where = "This server" if ui.guest else str(login.addresses[0])
    given = login.password is not None
    question = Question("Password", f"{where} asks for a password.", "Password", secret=True)
    async with AsyncExitStack() as stack:
        while True:
            ui.busy("Connecting." if ui.guest else f"Connecting to {where}.")
            try:
                opening = open_client(login, ui.memory, ui.refresh)
                client = await stack.enter_async_context(opening)
                break
            except Refused as refusal:
                if refusal.code != "bad_password" or given:
                    raise
                question.notice = "That is not the password." if login.password else ""
                if not (password := ui.interactive and await ui.ask(question)):
                    advice = "Type it when asked, or set PENCILGAMES_PASSWORD."
                    raise Failure(f"{question.text} {advice}") from None
                login = replace(login, password=password)
        yield client


@dataclass
class _ServerStatus:
    """A server that was announced. It has an `address` for as long as it answers there."""

    name: str
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)
    address: Address | None = None
    rooms: list[Listing] = field(default_factory=list)
    mine: tuple[str, ...] = ()
    locked: bool = False


class _ServerBrowser:
    """The servers on this network and their open rooms, live."""

    def __init__(self, ui: UserInterface, watching: bool) -> None:
        self.ui, self.watching = ui, watching
        self._problem: str | None = None
        self._servers: dict[FoundServer, _ServerStatus] = {}

    async def choose(self, notice: str) -> Destination | None:
        title = "Watch a game" if self.watching else "Join a game"
        menu = Menu(title, self._items, self._intro, typed=str, notice=notice)
        self._recent = self.ui.memory.read().recent
        async with open_tasks() as self._nursery:
            self._nursery.start_soon(browse, self._report)
            while isinstance(choice := await self.ui.choose(menu), str):
                if choice := await self._ask_address(choice):
                    break
        return choice

    async def _ask_address(self, begun: str) -> Destination | None:
        text = "Type what follows `pencilgames join` on the host's screen, such as 192.168.1.5"
        question = Question("Type an address", text, "Address", begun)
        while answer := await self.ui.ask(question):
            server, _, room = answer.removeprefix("pencilgames join").strip().partition(" ")
            for seen in self._servers.values():
                if seen.address and server.upper() in [listed.room for listed in seen.rooms]:
                    return Destination(str(seen.address), server)
            try:
                read_addresses(server)
                return Destination(server, room.strip() or None)
            except Failure as failure:
                question.answer, question.notice = answer, str(failure)
        return None

    def _report(self, result: BrowseResult) -> None:
        self._problem = result.problem
        for gone in self._servers.keys() - set(result.servers):
            self._servers.pop(gone).scope.cancel()
        for found in result.servers:
            if found not in self._servers:
                self._servers[found] = _ServerStatus(found.name)
                self._nursery.start_soon(self._follow, found, self._servers[found])
        self.ui.refresh()

    async def _follow(self, found: FoundServer, status: _ServerStatus) -> None:
        # One address at a time, so that the token is the one that typing it would find.
        with status.scope:
            for address in cycle(found.addresses):
                with suppress(Failure):
                    await self._poll_rooms(address, status)
                self.ui.refresh()
                if status.locked:
                    return
                status.address = None
                await trio.sleep(POLL_SECONDS / len(found.addresses))

    async def _poll_rooms(self, address: Address, status: _ServerStatus) -> None:
        login = Login([address], self.ui.name, numbered=True)
        try:
            async with open_session(login, self.ui.memory) as session:
                while session.connected:
                    with trio.move_on_after(2 * POLL_SECONDS):
                        status.rooms = await list_rooms(session)
                        status.address, status.mine = address, session.welcome.rooms
                        self.ui.refresh()
                    await trio.sleep(POLL_SECONDS)
        except Refused as refusal:
            if refusal.code == "bad_password":
                status.address, status.locked = address, True

    def _intro(self) -> list[str]:
        if any(status.address for status in self._servers.values()):
            return ["On this network:"]
        if self._problem:
            return [self._problem, "If a friend is hosting, type the address on their screen."]
        return ["Looking for games on this network."]

    def _items(self) -> list[Item[Destination | str]]:
        """A text stands for the start of an address that is being typed."""
        rooms: list[Item[Destination]] = []
        servers: list[Item[Destination]] = []
        action, wanted = ("Watch", "playing") if self.watching else ("Join", "waiting")
        for seen in self._servers.values():
            if not seen.address:
                continue
            server = str(seen.address)
            worth = [room for room in seen.rooms if room.room in seen.mine or room.status == wanted]
            for room in worth[:_ROOMS_OF_EACH]:
                verb = "Return to" if room.room in seen.mine else action
                label = f"{verb} {room.room}  {title_of(room.game)}"
                rooms.append(
                    Item(label, Destination(server, room.room), about(room), f"At {server}")
                )
            detail = f"{server}, with a password" if seen.locked else server
            servers.append(Item(f"All rooms at {seen.name}", Destination(server), detail))
        shown = {item.result.server for item in servers}
        recent = [Item(s, Destination(s), "visited before") for s in self._recent if s not in shown]
        return [*rooms, *servers, Item("Type an address", ""), *recent]
