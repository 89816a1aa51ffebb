"""Who is on a server and what they say in its lobby, kept up to date while someone looks."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import trio

from pencilgames.client.net.session import Event
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.chat import ChatLog
from pencilgames.client.state.connection import PlayerConnection
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure

_MOST_PEOPLE = 500
_RELOAD_SECONDS = 2


class People:
    """`here` is by name, newcomers last."""

    def __init__(self, connection: PlayerConnection) -> None:
        self._connection, self._session = connection, connection.session
        self.here: dict[str, wire.Person] = {}
        #: Whether more are connected than `here` holds.
        self.more = False
        self.chat = ChatLog()
        self.blocked = set(self._session.welcome.blocked)
        #: Set when the list of rooms may have changed. Whoever waits on it replaces it.
        self.rooms_changed = trio.Event()
        self._stale = trio.Event()
        self._following = self._subscribed = False
        #: While the list is being read: who has changed meanwhile, and the chat that is sent again.
        self._changed: set[str] = set()
        self._replayed: list[tuple[str, str]] | None = None

    @property
    def others(self) -> list[wire.Person]:
        return [p for p in self.here.values() if p.name != self._session.welcome.name]

    @asynccontextmanager
    async def following(self) -> AsyncIterator[None]:
        """Have the server send changes for as long as the block lasts. Blocks may be nested."""
        if self._following or not self._session.has("people"):
            yield
            return
        self._following = True
        try:
            with trio.move_on_after(1 if self._session.connected else 0):
                await self._load()
            async with open_tasks() as nursery:
                nursery.start_soon(self._keep_loaded)
                yield
        finally:
            self._following = self._subscribed = False
            self._session.tell(wire.FollowLobby(False))

    def take(self, event: Event) -> None:
        match event:
            case wire.Welcome():
                self.blocked, self._subscribed = set(event.blocked), False
                self._stale.set()
                self.rooms_changed.set()
            case wire.LobbyUpdate():
                self._on_update(event)
            case wire.LobbyChat() if self._replayed is not None:
                self._replayed.append((event.name, event.text))
            case wire.LobbyChat():
                self.chat.add(event.text, event.name)

    def _on_update(self, update: wire.LobbyUpdate) -> None:
        for name in update.gone:
            self.here.pop(name, None)
        for person in update.players:
            self._put(person)
        if self._replayed is not None:
            self._changed.update(update.gone, (person.name for person in update.players))
        if update.rooms or update.reset:
            self.rooms_changed.set()
        if update.reset:
            self._stale.set()

    def _put(self, person: wire.Person) -> None:
        if person.name in self.here or len(self.here) < _MOST_PEOPLE:
            self.here[person.name] = person
        else:
            self.more = True

    async def _keep_loaded(self) -> None:
        while True:
            if self._subscribed:
                await self._stale.wait()
            await self._load()
            await trio.sleep(_RELOAD_SECONDS)

    async def _load(self) -> None:
        self._stale, self._changed, self._replayed = trio.Event(), set(), []
        earlier = list(self.here)
        try:
            with suppress(Failure):
                if not self._subscribed:
                    await self._session.ask(wire.FollowLobby(), wire.Ok)
                found, self.more = await self._read_pages()
                await self._connection.catch_up()
                for name in self.here.keys() - found.keys() - self._changed:
                    del self.here[name]
                for person in found.values():
                    if person.name not in self._changed:
                        self._put(person)
                # A push that overtakes the list must not put its person ahead of the others.
                order = *earlier, *found, *self.here
                self.here = {name: self.here[name] for name in order if name in self.here}
                self._subscribed = True
        finally:
            lines, self._replayed = self._replayed or [], None
            self._add_unseen(lines)
            self._connection.notify()

    async def _read_pages(self) -> tuple[dict[str, wire.Person], bool]:
        found: dict[str, wire.Person] = {}
        after = None
        while True:
            page, known = await self._session.ask(wire.GetPlayers(after), wire.Players), len(found)
            found |= {person.name: person for person in page.players}
            if not (after := page.next) or not known < len(found) < _MOST_PEOPLE:
                return found, bool(after)

    def _add_unseen(self, lines: list[tuple[str, str]]) -> None:
        """The server begins with the latest chat, whose start we may have from before."""
        seen = [(name, text) for _, name, text in self.chat if name and name not in self.blocked]
        most = min(len(lines), len(seen))
        overlap = next((n for n in range(most, 0, -1) if seen[-n:] == lines[:n]), 0)
        for name, text in lines[overlap:]:
            self.chat.add(text, name)
