"""A guest's way through the screens: their name, the password, and then the lobby."""

from dataclasses import replace

import trio

from pencilgames.client.net.dial import Unreachable
from pencilgames.client.net.login import Login
from pencilgames.client.state.rooms import ClientRoom, PlayerClient
from pencilgames.client.ui.announcements import CONNECTION_LOST
from pencilgames.client.ui.devices import code_question
from pencilgames.client.ui.interface import Item, Menu, Question
from pencilgames.client.ui.joining import connect
from pencilgames.client.ui.lobby import Lobby
from pencilgames.client.ui.new_game import choose_game
from pencilgames.client.ui.rules_page import rules_page
from pencilgames.client.ui.tournaments.projector import project
from pencilgames.client.web.game_server import GameServer
from pencilgames.client.web.interface import BrowserInterface
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.text import check_name

_RETRY_SECONDS = 2
_ANOTHER_NAME = "Play under another name"
_NAME_TAKEN = (
    "Someone here is called {name}. If that is you, a device code brings back your seats. "
    "If not, choose another name."
)
_GETTING_A_CODE = (
    "Ask the host, or whoever runs the server, for a device code. A host types /code in a room, or "
    "chooses Give a device code in the lobby.\n"
    "If you are still playing on another device, Change device there gives one too."
)
#: What ends the code in a link to `/CODE/show`. No code has an S or an O.
PROJECTOR = "SHOW"


class GuestVisit:
    """`link` is the page's address as the guest reached it, and `room` the code that followed."""

    def __init__(
        self, ui: BrowserInterface, server: GameServer, address: str, link: str, room: str
    ) -> None:
        self.ui, self._server, self._address, self._link = ui, server, address, link
        self._room = ui.room = room
        self._place = trio.CancelScope()
        #: The tournament that this guest only shows, under a name that nobody is asked for.
        self._projected = room.removesuffix(PROJECTOR) if room.endswith(PROJECTOR) else ""
        if self._projected:
            ui.name, ui.room = ui.name or "Projector", f"{self._projected}/show"

    def open(self, room: str) -> None:
        """Go to a room, or with no code to the lobby, as a link that was opened asks."""
        if not self._projected and (not room or room != self.ui.room):
            self._room = room
            self._place.cancel()

    async def run(self) -> None:
        ui, taken = self.ui, False
        renaming = not ui.name
        while True:
            code = await self._ask_name(taken) if renaming else None
            try:
                await self._log_in_and_play(code)
                renaming, taken = True, False
            except Unreachable:
                renaming = False
                self._server.forget()
                ui.busy(CONNECTION_LOST)
                await trio.sleep(_RETRY_SECONDS)
            except Failure as failure:
                taken = isinstance(failure, Refused) and failure.code == "name_taken"
                renaming = taken or await self._tell_of_failure(str(failure))

    async def _tell_of_failure(self, text: str) -> bool:
        """Whether the guest then wants another name."""
        items = [Item("Try again", False), Item(_ANOTHER_NAME, True)]
        self.ui.home = menu = Menu("pencilgames", lambda: items, back="", notice=text)
        return bool(await self.ui.choose(menu))

    async def _ask_name(self, taken: bool) -> str | None:
        """If the name is `taken`, the guest may give a device code for it, which is returned."""
        ui = self.ui
        text = "Five pencil-and-paper games.\nWhat shall the others call you?"
        ui.home = question = Question("pencilgames", text, "Your name", ui.name)
        if taken:
            question.text, question.notice = "", _NAME_TAKEN.format(name=ui.name)
            question.instead = f"I am {ui.name}: enter a device code"
        while True:
            if (name := await ui.ask(question)) is None and taken:
                if code := await ui.ask(replace(code_question(), text=_GETTING_A_CODE)):
                    return code
                continue
            try:
                ui.name = check_name(name or "")
                return None
            except Refused as refusal:
                question.answer, question.notice = name or "", refusal.message

    async def _log_in_and_play(self, code: str | None) -> None:
        """Returns when the guest wants another name."""
        ui, server, projects = self.ui, self._server.label, bool(self._projected)
        addresses = await self._server.addresses_for(self._address)
        password = ui.password or ui.memory.read().passwords.get(server)
        login = Login(addresses, ui.name, password, label=server, code=code)
        try:
            async with connect(ui, replace(login, bot=projects, numbered=projects)) as client:
                with ui.memory.change() as remembered:
                    remembered.name = ui.name = client.session.welcome.name
                    if given := client.session.login.password:
                        remembered.passwords[server] = given
                if code and not self._room:
                    self._room = next((c for c, r in client.rooms.items() if r.playing), "")
                await self._play(client)
        except Refused as refusal:
            if refusal.code != "bad_password" or password is None:
                raise
            ui.password = None
            with ui.memory.change() as remembered:
                remembered.passwords.pop(server, None)
            await self._log_in_and_play(code)

    async def _play(self, client: PlayerClient) -> None:
        client.link = self._link
        try:
            if self._projected:
                await project(self.ui, client, self._projected)
            await self._stay_in_lobby(client)
        except BaseException:
            client.rooms.clear()  # or the seats in rooms with no game in play are given up
            raise
        finally:
            self.ui.client, self.ui.alert = None, lambda: None

    async def _stay_in_lobby(self, client: PlayerClient) -> None:
        ui, lobby = self.ui, Lobby(self.ui, client, [])
        ui.home, lobby.menu.back = lobby.menu, "more"
        while True:
            with trio.CancelScope() as self._place:
                await lobby.run(await self._enter(lobby))
                with client.interruptible():
                    if await self._show_more():
                        return

    async def _show_more(self) -> bool:
        """Whether the guest wants another name."""
        ui = self.ui
        items = [Item("How to play", "rules"), Item(_ANOTHER_NAME, "name", f"You are {ui.name}")]
        while (choice := await ui.pick("More", items)) == "rules":
            while game := await choose_game(ui, "How to play"):
                await ui.choose(rules_page(GAMES[game]))
        return bool(choice)

    async def _enter(self, lobby: Lobby) -> ClientRoom | None:
        """The room of the link. If its seats are taken, it is watched."""
        code, self._room, self.ui.room = self._room, "", ""
        try:
            try:
                return await lobby.enter(code) if code else None
            except Refused as refusal:
                if refusal.code not in ("room_full", "not_allowed"):
                    raise
                return await lobby.client.enter(wire.Watch(code))
        except Refused as refusal:
            lobby.menu.notice = refusal.message
            return None
