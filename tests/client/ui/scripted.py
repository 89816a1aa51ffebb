"""A `UserInterface` that a test drives by the labels of what is on show."""

from contextlib import asynccontextmanager

import trio

from pencilgames.client.net.address import read_addresses
from pencilgames.client.net.login import Login
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.memory import Memory
from pencilgames.client.ui.commands import commands
from pencilgames.client.ui.interface import Menu, Question, UserInterface
from pencilgames.client.ui.joining import connect
from pencilgames.client.ui.lobby import Lobby
from pencilgames.client.ui.local_players import LocalPlayers

PATIENCE = 30


class ScriptedInterface(UserInterface):
    """`shown` is the `Menu`, `Question` or `LocalPlayers` that waits for the person."""

    def __init__(self, memory, name):
        super().__init__(memory, name, ascii=False, interactive=True)
        self.shown = None
        self._changed = trio.Event()
        self._answers = []

    # What the client calls

    async def choose(self, menu):
        return await self._wait(menu)

    async def ask(self, question):
        return await self._wait(question)

    async def show_room(self, local):
        while local.showing:
            await (await self._wait(local)).run()

    async def show_replay(self, playback):
        raise NotImplementedError

    async def save_record(self, text, game, suffix=".txt"):
        raise NotImplementedError

    def busy(self, text):
        pass

    def refresh(self):
        if isinstance(self.shown, LocalPlayers):
            self.shown.catch_up(self.ascii)
        self._changed.set()
        self._changed = trio.Event()

    async def _wait(self, shown):
        self.shown = shown
        self.refresh()
        try:
            while not self._answers:
                await self._changed.wait()
            return self._answers.pop()
        finally:
            self.shown = None

    # What the test calls

    async def until(self, condition):
        with trio.move_on_after(PATIENCE):
            while not (found := condition()):
                await self._changed.wait()
            return found
        raise AssertionError(f"{self.name} waited in vain at:\n{self.text}")

    async def sees(self, text):
        await self.until(lambda: text in self.text)

    async def take(self, *labels):
        """Choose items by the start of their labels, or a room's commands by their words."""
        for label in labels:
            choice = await self.until(lambda label=label: self._find(label))
            if getattr(choice, "step", None):
                choice.step(1)
            else:
                self.answer(getattr(choice, "result", choice))

    async def type(self, text):
        await self.until(lambda: isinstance(self.shown, Question))
        self.answer(text)

    async def answer_alert(self, word):
        def find():
            return (
                next((a for a in alert.actions if a.word == word), None)
                if (alert := self.alert())
                else None
            )

        (await self.until(find)).run()

    async def play(self, move):
        await self.until(lambda: isinstance(self.shown, LocalPlayers) and self.shown.room.my_turn)
        room = self.shown.room
        await room.move(room.begin_move(), move)

    def answer(self, result):
        self._answers.append(result)
        self.shown = None
        self.refresh()

    @property
    def labels(self):
        if isinstance(self.shown, LocalPlayers):
            return [command.word for command in commands(self, self.shown)]
        return [item.label for item in self.shown.items()] if isinstance(self.shown, Menu) else []

    @property
    def text(self):
        shown, alert = self.shown, self.alert()
        lines = [alert.text] if alert else []
        if isinstance(shown, Menu):
            lines += [shown.title, shown.corner(), *shown.intro(), shown.notice]
            lines += [f"{item.label}: {item.detail}" for item in shown.items()]
            if shown.panel:
                lines += [f"{name} is {doing}" for name, doing in shown.panel.people()]
                lines += [f"{name}: {text}" for _, name, text in shown.panel.chat()]
        elif isinstance(shown, Question):
            lines += [shown.title, shown.text, shown.notice]
        elif shown:
            lines += [shown.title, shown.status(), shown.news(), shown.score()]
            lines += [f"{name}: {text}" for _, name, text in shown.room.chat]
        return "\n".join(lines)

    def _find(self, label):
        if isinstance(self.shown, LocalPlayers):
            return next((c for c in commands(self, self.shown) if c.word == label), None)
        items = self.shown.items() if isinstance(self.shown, Menu) else ()
        return next((item for item in items if item.label.startswith(label)), None)


@asynccontextmanager
async def in_lobby(address, name, folder, profile=None):
    """A person who is coming to a server's lobby, on a device whose memory is in `folder`."""
    ui = ScriptedInterface(Memory(folder), name)
    ui.profile = profile

    async def visit():
        async with connect(ui, Login(read_addresses(address), name, numbered=True)) as client:
            await Lobby(ui, client, [address]).run()

    async with open_tasks() as nursery:
        nursery.start_soon(visit)
        await ui.until(lambda: ui.shown)
        yield ui
