"""The line-by-line interface, for screen readers and pipes. It only ever adds lines."""

import signal
from collections.abc import AsyncIterable, Awaitable, Callable
from contextlib import nullcontext
from typing import TypeVar

import trio

from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.terminal.base import TerminalInterface
from pencilgames.client.terminal.plain.console import Console
from pencilgames.client.terminal.plain.echo import unechoed
from pencilgames.client.terminal.plain.menu import PlainMenu
from pencilgames.client.terminal.plain.panel import PlainPanel
from pencilgames.client.terminal.plain.replay import PlainReplay
from pencilgames.client.terminal.plain.room import PlainRoom
from pencilgames.client.ui.announcements import Announcer
from pencilgames.client.ui.interface import Menu, Question
from pencilgames.client.ui.local_players import LocalPlayers
from pencilgames.client.ui.playback import Playback

T = TypeVar("T")


class Plain(TerminalInterface):
    console: Console
    _announcer: Announcer
    _alert_text = ""
    _panel: PlainPanel | None = None

    def run(self, main: Callable[[], Awaitable[None]]) -> None:
        async def supervise() -> None:
            self.console = Console(self.ascii, self.running)
            self.console.intercept = self._answer_alert
            self._announcer = Announcer()
            with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals, self.running:
                async with open_tasks() as nursery:
                    nursery.start_soon(self._stop_on, signals)
                    await main()

        trio.run(supervise)

    async def _stop_on(self, signals: AsyncIterable[int]) -> None:
        async for number in signals:
            if number == signal.SIGINT and self.interactive and self.warning():
                self.console.write(self.warning(), "Ctrl-C again quits.")
                self.warning = str
            else:
                self.running.cancel()

    def busy(self, text: str) -> None:
        self.console.write(text)

    def refresh(self) -> None:
        self.console.write(*filter(None, [self._announcer.connection(self.client)]))
        alert = self.alert()
        if alert and alert.text != self._alert_text:
            words = " or ".join(action.word for action in alert.actions)
            self.console.write(alert.text + f" Type {words}." * bool(words))
            self.console.control("\a" * bool(words))
        self._alert_text = alert.text if alert else ""
        self.console.wake()

    def _answer_alert(self, line: str) -> bool:
        alert, word = self.alert(), line.strip().lower().removeprefix("/")
        for action in alert.actions if alert else ():
            if action.word == word:
                action.run()
                return True
        return False

    async def choose(self, menu: Menu[T]) -> T | None:
        if menu.panel and not (self._panel and self._panel.panel is menu.panel):
            self._panel = PlainPanel(menu.panel)
        return await PlainMenu(self, self.console, menu, self._panel if menu.panel else None).run()

    async def confirm(self, title: str, question: str, yes: str, no: str) -> bool:
        self.console.write(f"{question} Type yes or no.")
        agreed = (await self.console.read_or_quit()).strip().lower() in ("y", "yes")
        if not agreed:
            self.console.write("Nothing was done.")
        return agreed

    async def ask(self, question: Question) -> str | None:
        kept = question.answer if not question.notice else ""
        empty = f"is {kept}" if kept else "goes back"
        with unechoed() if question.secret else nullcontext():
            self.console.write(*filter(None, [question.notice or question.text]))
            self.console.write(f"{question.label}? An empty line {empty}.")
            line = await self.console.read_or_quit()
        return (line if question.secret else line.strip()) or kept or None

    async def show_room(self, local: LocalPlayers) -> None:
        await PlainRoom(self, self.console, local, self._announcer).run()

    async def show_replay(self, playback: Playback) -> None:
        await PlainReplay(self.console, playback, self.ascii).run(self.interactive)
