"""The list of the servers on this network and their rooms, and typing an address instead."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle
from typing import NamedTuple

import trio

from pencilgames.client.net.address import Address, read_addresses
from pencilgames.client.net.discovery import BrowseResult, FoundServer, browse
from pencilgames.client.net.login import Login
from pencilgames.client.net.session import Session, open_session
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.net.tokens import UNPROVED
from pencilgames.client.state.invitations import ReceivedInvitations
from pencilgames.client.ui.interface import Item, Menu, Question, UserInterface
from pencilgames.client.ui.lobby import POLL_SECONDS, is_open, list_rooms
from pencilgames.client.ui.wording import about, invitation_in_words, title_of
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.messages import Listing

#: The code of a room, a tournament or a private room. With no vowel, it is no likely host name.
_CODE = re.compile("[BCDFGHJKMPQRTVWXY346789]{4,6}", re.IGNORECASE)
_ROOMS_OF_EACH = 5
_LOCKS = {"bad_password": "a password", "code_needed": "an entry code", UNPROVED: "a code"}


class Destination(NamedTuple):
    """`server` is the addresses, as they would be typed."""

    server: str
    room: str | None = None
    #: Whether to watch the room, and take no seat there.
    watch: bool = False


@dataclass
class _ServerStatus:
    """A server that was announced. It has an `address` for as long as it answers there."""

    name: str
    scope: trio.CancelScope = field(default_factory=trio.CancelScope)
    address: Address | None = None
    rooms: list[Listing] = field(default_factory=list)
    mine: tuple[str, ...] = ()
    #: What it asks for before it shows its rooms.
    locked: str = ""
    invitations: ReceivedInvitations = field(default_factory=ReceivedInvitations)


class ServerBrowser:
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

    async def _ask_address(self, typed: str) -> Destination | None:
        text = "Type what follows `pencilgames join` on the host's screen, such as 192.168.1.5"
        question = Question("Type an address", text, "Address", typed)
        answer = typed.strip() if typed.endswith("\n") else await self.ui.ask(question)
        while answer:
            server, _, room = answer.removeprefix("pencilgames join").strip().partition(" ")
            found = [seen for seen in self._servers.values() if seen.address]
            for seen in found:
                private = len(found) == 1 and _CODE.fullmatch(server)
                if private or server.upper() in [listed.room for listed in seen.rooms]:
                    return Destination(str(seen.address), server)
            try:
                read_addresses(server)
                return Destination(server, room.strip() or None)
            except Failure as failure:
                question.answer, question.notice = answer, str(failure)
            answer = await self.ui.ask(question)
        return None

    def _report(self, result: BrowseResult) -> None:
        self._problem = result.problem or self._problem  # until a server that is found answers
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
            async with open_session(login, self.ui.memory) as session, open_tasks() as nursery:
                nursery.start_soon(self._note_invitations, session, status)
                while session.connected:
                    with trio.move_on_after(2 * POLL_SECONDS):
                        status.rooms = await list_rooms(session)
                        status.address, status.mine = address, session.welcome.rooms
                        self.ui.refresh()
                    await trio.sleep(POLL_SECONDS)
        except Refused as refusal:
            if refusal.code in _LOCKS:
                status.address, status.locked = address, _LOCKS[refusal.code]

    async def _note_invitations(self, session: Session, status: _ServerStatus) -> None:
        status.invitations.clear()
        async for event in session:
            status.invitations.take(event, session.welcome.name)
            self.ui.refresh()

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
        later: list[Item[Destination]] = []
        for seen in self._servers.values():
            if not seen.address:
                continue
            server = str(seen.address)
            for code, invited in seen.invitations.items():
                label, to = f"Join {code}  {title_of(invited.game)}", Destination(server, code)
                rooms.append(
                    Item(label, to, f"{invited.by} invites you", invitation_in_words(invited))
                )
            verbs = [(verb, room) for room in seen.rooms if (verb := self._verb(seen, room))]
            verbs.sort(key=lambda each: (each[1].away, each[0] == "Watch"))
            for verb, room in verbs[:_ROOMS_OF_EACH]:
                label, watch = f"{verb} {room.room}  {title_of(room.game)}", verb == "Watch"
                to = Destination(server, room.room, watch)
                aside = verb != "Return to" and (room.away or watch != self.watching)
                (later if aside else rooms).append(Item(label, to, about(room), f"At {server}"))
            detail = f"{server}, with {seen.locked}" if seen.locked else server
            servers.append(Item(f"Lobby of {seen.name}", Destination(server), detail))
        shown = {item.result.server for item in servers}
        recent = [Item(s, Destination(s), "visited before") for s in self._recent if s not in shown]
        return [*rooms, *servers, *later, Item("Type an address", ""), *recent]

    def _verb(self, seen: _ServerStatus, room: Listing) -> str:
        """What is offered for a listed room, if anything."""
        if room.room in seen.mine:
            return "Return to"
        if room.status == "playing":
            return "Watch"
        return "Join" if is_open(room) and not self.watching else ""
