"""Joining someone else's server: finding it, and logging in."""

import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace

from pencilgames.client.net.address import read_addresses
from pencilgames.client.net.dial import Unreachable
from pencilgames.client.net.login import Login
from pencilgames.client.net.tokens import UNPROVED
from pencilgames.client.state.rooms import PlayerClient, open_client
from pencilgames.client.ui.devices import code_question, keep_name
from pencilgames.client.ui.interface import Item, Question, UserInterface
from pencilgames.client.ui.kept_games import keep_games
from pencilgames.client.ui.lobby import Lobby
from pencilgames.client.ui.new_game import ask_name
from pencilgames.client.ui.server_browser import Destination, ServerBrowser
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.messages import Watch

_RECENT = 5


async def join(
    ui: UserInterface,
    server: str = "",
    room: str | None = None,
    *,
    password: str | None = None,
    watching: bool = False,
    code: str | None = None,
) -> None:
    """Open a server's lobby, or a room there. With no server given, offer those on this network."""
    notice = ""
    if server:
        try:
            await _open_lobby(ui, Destination(server, room), password, watching, code)
            return
        except Unreachable:
            if room or not ui.interactive or not re.fullmatch("[A-Z0-9]{4,6}", server):
                raise
            notice = f"No machine is called {server}. If it is a room, choose it here."
    while chosen := await ServerBrowser(ui, watching).choose(notice):
        try:
            notice = ""
            await _open_lobby(ui, chosen, password, watching, code)
            code = None
        except Failure as failure:
            notice = str(failure)


async def _open_lobby(
    ui: UserInterface,
    destination: Destination,
    password: str | None,
    watching: bool,
    code: str | None,
) -> None:
    addresses = read_addresses(destination.server)
    login = Login(addresses, ui.name, password, numbered=not ui.exact_name, code=code)
    server = ",".join(map(str, login.addresses))
    async with connect(ui, login) as client:
        with ui.memory.change() as remembered:
            others = [each for each in remembered.recent if each != server]
            remembered.recent = [server, *others][:_RECENT]
        lobby = Lobby(ui, client, [server], watching=watching)
        if not destination.room:
            room = None if watching else lobby.game_in_play()
        elif destination.watch:
            room = await client.enter(Watch(destination.room))
        else:
            try:
                room = await lobby.enter(destination.room)
            except Refused as refusal:
                if refusal.code != "room_full":
                    raise
                advice = f"To watch: pencilgames watch {server} {destination.room}"
                raise Refused(refusal.code, f"{refusal} {advice}") from None
        await lobby.run(room)


@asynccontextmanager
async def connect(ui: UserInterface, login: Login) -> AsyncIterator[PlayerClient]:
    """A person is asked for whatever the server needs: a password, or a code."""
    where = "This server" if ui.guest else str(login.addresses[0])
    given = login.password is not None
    async with AsyncExitStack() as stack:
        while True:
            ui.busy("Connecting." if ui.guest else f"Connecting to {where}.")
            try:
                opening = open_client(login, ui.memory, ui.refresh)
                client = await stack.enter_async_context(opening)
                break
            except Refused as refusal:
                if refusal.code == "bad_password" and not given:
                    login = await _ask_password(ui, login, where)
                elif refusal.code in ("code_needed", "bad_code", UNPROVED):
                    login = await _ask_code(ui, login, refusal)
                elif refusal.code == "name_taken" and ui.guest:
                    _keep_password(ui, login)  # for the next try, under another name
                    raise
                elif refusal.code == "name_taken":
                    advice = "If that player is you, give a code from your other device: --code."
                    raise Refused(refusal.code, f"{refusal} {advice}") from None
                else:
                    raise
        if login.code:
            keep_name(ui, client)
        await stack.enter_async_context(keep_games(ui.profile, client))
        yield client


def _keep_password(ui: UserInterface, login: Login) -> None:
    if login.password:
        with ui.memory.change() as remembered:
            remembered.passwords[login.server] = login.password


async def _ask_password(ui: UserInterface, login: Login, where: str) -> Login:
    question = Question("Password", f"{where} asks for a password.", "Password", secret=True)
    question.notice = "That is not the password." if login.password else ""
    if not (password := ui.interactive and await ui.ask(question)):
        advice = "" if ui.guest else " Type it when asked, or set PENCILGAMES_PASSWORD."
        raise Failure(question.text + advice) from None
    return replace(login, password=password)


async def _ask_code(ui: UserInterface, login: Login, refusal: Refused) -> Login:
    """The login to try next. Raises the refusal if the person has nothing to offer."""
    if not ui.interactive:
        raise Refused(refusal.code, f"{refusal} Give a code with --code.") from None
    question = code_question()
    if refusal.code == UNPROVED:
        choices = [Item("Enter a code", "code"), Item("Play under another name", "name")]
        if not (choice := await ui.pick(f"Is this {login.name}?", choices, refusal.message)):
            raise refusal from None
        if choice == "name":
            name = await ask_name(ui, "Type a name to use this time.", login.name, [login.name])
            return replace(login, name=name)
    elif refusal.code == "code_needed":
        question.text = refusal.message
    else:
        question.answer, question.notice = login.code or "", refusal.message
    if not (code := await ui.ask(question)):
        raise refusal from None
    return replace(login, code=code)
