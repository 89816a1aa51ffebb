"""The line-by-line interface, for screen readers and pipes. It only ever adds lines."""

import signal
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext
from typing import TypeVar

import trio

from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.terminal.base import TerminalInterface
from pencilgames.client.terminal.plain.console import Console
from pencilgames.client.terminal.plain.echo import unechoed
from pencilgames.client.terminal.plain.numbering import Numbering
from pencilgames.client.terminal.plain.panel import PlainPanel
from pencilgames.client.terminal.plain.replay import PlainReplay
from pencilgames.client.terminal.plain.room import PlainRoom
from pencilgames.client.ui.announcements import Announcer
from pencilgames.client.ui.interface import Item, Menu, Question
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

                    async def listen() -> None:
                        async for number in signals:
                            if number == signal.SIGINT and self.interactive and self.warning():
                                self.console.write(self.warning(), "Ctrl-C again quits.")
                                self.warning = str
                            else:
                                self.running.cancel()

                    nursery.start_soon(listen)
                    await main()

        trio.run(supervise)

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
        numbering = Numbering[T]()
        items: dict[int, Item[T]] = {}
        shown: list[str] = []
        if menu.panel and not (self._panel and self._panel.panel is menu.panel):
            self._panel = PlainPanel(menu.panel)
        panel = self._panel if menu.panel else None
        while True:
            before, items = items, numbering.update(menu.items())
            page = _page(menu, items)
            if not shown:  # the corner is said only here, since it counts tries to reconnect
                who = panel.who() if panel else ""
                self.console.write("", *filter(None, [menu.title, menu.corner(), who]))
            self.console.write(
                *(f"Gone: {n}. {item.label}." for n, item in before.items() if n not in items),
                *(line for line in page if line not in shown),
                *(panel.changes() if panel else ()),
            )
            shown = page
            if menu.notice:
                self.console.write(menu.notice)
                menu.notice = ""
            if not items:
                return None
            if not (received := await self.console.unless_woken(self.console.read_or_quit)):
                continue
            word, _, value = received[0].strip().lower().partition(" ")
            if word == "back":
                return None
            number = int(word) if word.isdecimal() and len(word) < 9 else 0 if word else 1
            if word == "quit":
                await self.quit()
            elif word == "list":
                shown = []
            elif word == "hash":
                self.console.write_hashes()
            elif panel and word == "who":
                self.console.write(panel.who(everyone=True))
            elif panel and word in ("say", "/say") and value.strip():
                panel.panel.say(received[0].strip().partition(" ")[2].strip())
            elif menu.typed and word and (len(word) > 3 or not word.isdecimal()):
                return menu.typed(received[0] + "\n")
            elif number not in numbering.announced:
                menu.notice = f"Type a number from 1 to {max(items)}, list, back or quit."
            elif not (item := numbering.update(menu.items()).get(number)):
                gone = numbering.announced[number].label
                menu.notice = f"{gone} is no longer there. Type list to hear what is."
            elif item.step:
                menu.notice = _set(item, value.strip()) or menu.notice
            else:
                return item.result

    async def confirm(self, title: str, question: str, yes: str, no: str) -> bool:
        self.console.write(f"{question} Type yes or no.")
        agreed = (await self.console.read_or_quit()).strip().lower() in ("y", "yes")
        if not agreed:
            self.console.write("Nothing was done.")
        return agreed

    async def ask(self, question: Question) -> str | None:
        kept = question.answer if not question.notice else ""
        with unechoed() if question.secret else nullcontext():
            self.console.write(*filter(None, [question.notice or question.text]))
            self.console.write(
                f"{question.label}? An empty line {f'is {kept}' if kept else 'goes back'}."
            )
            line = await self.console.read_or_quit()
        return (line if question.secret else line.strip()) or kept or None

    async def show_room(self, local: LocalPlayers) -> None:
        await PlainRoom(self, self.console, local, self._announcer).run()

    async def show_replay(self, playback: Playback) -> None:
        await PlainReplay(self.console, playback, self.ascii).run(self.interactive)


def _page(menu: Menu[T], items: Mapping[int, Item[T]]) -> list[str]:
    lines = [*(line.strip() for line in menu.intro()), *menu.example]
    lines += menu.table().spoken if menu.table else ()
    for number, item in items.items():
        detail = f": {' '.join(item.detail.split())}" if item.detail else ""
        lines.append(f"{number}. {item.label}{detail.rstrip('.')}. {item.help}".strip())
    if items:
        settings = any(item.step for item in items.values())
        setting = " For a setting, add its new value." if settings else ""
        lines.append(f"Type a number, back or quit.{setting}")
    if menu.panel:
        lines.append("Type say and a line to chat, or who to hear who is here.")
    return list(filter(None, lines))


def _set(item: Item[T], value: str) -> str:
    """Change a setting to the value that `value` picks out, or else say what there is."""
    assert item.step
    values = list(item.values)
    whole = [v for v in values if value in (v, v.rpartition(", ")[2])]
    found = whole or [v for v in values if value and value in v]
    if len(found) == 1:
        item.step(values.index(found[0]) - values.index(item.detail))
        return ""
    choices = (
        "; ".join(values)
        if len(values) < 12 or not values[0].isdecimal()
        else f"{values[0]} to {values[-1]}"
    )
    return f"After the number, give one of these: {choices}."
