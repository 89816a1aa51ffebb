"""The full-screen interface: one screen at a time. Input is queued, so a change loses no key."""

import math
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

import trio

from pencilgames.client.boards.board import Gesture
from pencilgames.client.boards.text import in_ascii
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.memory import Memory
from pencilgames.client.terminal.base import TerminalInterface
from pencilgames.client.terminal.fullscreen.alert_bar import ALERT_KEYS, draw_alert
from pencilgames.client.terminal.fullscreen.frame import MIN_COLUMNS, MIN_ROWS, TOP, too_small
from pencilgames.client.terminal.fullscreen.game_screen import CONFIRMED_COMMANDS, GameScreen
from pencilgames.client.terminal.fullscreen.pages import BusyScreen, MenuScreen, QuestionScreen
from pencilgames.client.terminal.fullscreen.panel_screen import PanelScreen
from pencilgames.client.terminal.fullscreen.screen import Picture, Screen
from pencilgames.client.terminal.fullscreen.terminal import Terminal
from pencilgames.client.ui.commands import Command, commands
from pencilgames.client.ui.interface import Alert, Item, Menu, Question
from pencilgames.client.ui.local_players import LocalPlayers
from pencilgames.client.ui.playback import Playback

T = TypeVar("T")

#: Applies one key or click to a screen. False means that nothing needs repainting.
Input = Callable[[Screen[Any]], bool | None]

_LONGEST_HOLD = 1


class FullScreen(TerminalInterface):
    def __init__(self, memory: Memory, name: str, ascii: bool, interactive: bool) -> None:
        super().__init__(memory, name, ascii, interactive)
        self._terminal = Terminal(self)
        self._screen: Screen[Any] = BusyScreen("")
        #: The screen of the open room, even while a menu or the rules are shown instead.
        self._game_screen: GameScreen | None = None
        self._picture = Picture([])
        #: The alert in the latest drawing, and the keys that clicks on it stand for.
        self._alert: Alert | None = None
        self._alert_clicks: dict[tuple[int, int], str] = {}
        self._fits = True
        self._queue, self._inputs = trio.open_memory_channel[Input](math.inf)
        self._waiting = trio.CancelScope()
        #: Ctrl-C has been pressed, and its warning is due or on show.
        self._interrupted = self._warning = False

    def run(self, main: Callable[[], Awaitable[None]]) -> None:
        self._terminal.run(main)

    async def choose(self, menu: Menu[T]) -> T | None:
        if self.ascii:
            menu.link = ""  # a QR code needs half blocks
        if menu.table:
            from pencilgames.client.terminal.fullscreen.table_screen import TableScreen

            return await self._show(TableScreen(menu, menu.table))
        return await self._show(PanelScreen(menu, menu.panel) if menu.panel else MenuScreen(menu))

    async def confirm(self, title: str, question: str, yes: str, no: str) -> bool:
        """Without numbers, so that a move typed blind cannot say yes."""
        menu = Menu(title, lambda: [Item(no, False), Item(yes, True)], lambda: [question])
        return bool(await self._show(MenuScreen[bool](menu, numbered=False)))

    async def ask(self, question: Question) -> str | None:
        return await self._show(QuestionScreen(question))

    async def show_room(self, local: LocalPlayers) -> None:
        def items() -> list[Item[Command | None]]:
            found = commands(self, local)
            listed = [Item(c.label, c, f"/{c.word:10} {c.key.title()}") for c in found]
            return [Item("Back to the board", None), *listed]

        async with open_tasks() as nursery:
            screen = self._game_screen = GameScreen(self, local, nursery, self._terminal.ring)
            try:
                while local.showing:
                    menu = Menu(local.title, items, corner=local.status)
                    if command := await self._show(screen) or await self._choose_command(menu):
                        await screen.run_command(command)
            finally:
                self._game_screen = None

    async def _choose_command(self, menu: Menu[Command | None]) -> Command | None:
        """Esc may have been a slip, and the keys after it meant for the board."""
        command = await self.choose(menu)
        if command and command.word in CONFIRMED_COMMANDS:
            sure = await self.confirm(menu.title, f"{command.label}?", "Yes", "No, play on")
            return command if sure else None
        return command

    async def show_replay(self, playback: Playback) -> None:
        from pencilgames.client.terminal.fullscreen.replay_screen import ReplayScreen

        async with open_tasks() as nursery:
            review = partial(nursery.start_soon, playback.review, self.refresh)
            await self._show(ReplayScreen(playback, self.ascii, review))

    def busy(self, text: str) -> None:
        self._screen = BusyScreen(text)
        self._terminal.repaint()

    def refresh(self) -> None:
        self._waiting.cancel()
        if not isinstance(self._screen, BusyScreen):  # which shows nothing that can change
            self._terminal.repaint()

    async def _show(self, screen: Screen[T]) -> T | None:
        self._screen, screen.finished = screen, False
        self._terminal.repaint()
        held_until = math.inf
        while not screen.finished:
            if self._interrupted and not self._warning:
                self._warning = True
                try:
                    await self.quit()
                finally:
                    self._screen, self._interrupted, self._warning = screen, False, False
                self._terminal.repaint()
            seconds = screen.advance()
            held_until = min(held_until, trio.current_time() + _LONGEST_HOLD)
            changed: bool | None = True
            with trio.move_on_after(math.inf if seconds is None else seconds) as self._waiting:
                if screen.ready():
                    held_until = math.inf
                else:
                    await trio.sleep_until(held_until)
                changed = (await self._inputs.receive())(self._screen)
            if changed is not False:
                self._terminal.repaint()
        return screen.result

    # What the terminal calls

    def draw(self, width: int, height: int) -> Picture:
        if self._game_screen:
            self._game_screen.catch_up()
        picture = self._screen.draw(max(width, MIN_COLUMNS), max(height, MIN_ROWS))
        if self._game_screen:
            picture.title = f"{self._game_screen.local.status()} - {picture.title}"
        before, self._alert = self._alert, (alert := self.alert())
        self._alert_clicks = draw_alert(picture, alert, max(width, MIN_COLUMNS)) if alert else {}
        if alert and alert.accept and (not before or before.text != alert.text):
            self._terminal.ring()
        self._fits = width >= MIN_COLUMNS and height >= MIN_ROWS
        if not self._fits:
            picture = Picture(too_small(width, height), picture.title)
        if self.ascii:
            picture.lines = [[(s, in_ascii(text)) for s, text in line] for line in picture.lines]
            picture.title = in_ascii(picture.title)
        self._picture = picture
        return picture

    def press(self, key: str) -> None:
        if key in ALERT_KEYS:
            self._take(partial(self._answer_alert, self._alert, key))
        elif key != "c-c":
            self._take(lambda screen: screen.press(key))
        elif self._interrupted or not self.warning():
            self.running.cancel()
        else:
            self._interrupted = True
            self.refresh()

    def type(self, text: str) -> None:
        self._take(lambda screen: screen.type(text))

    def mouse(self, gesture: Gesture, x: int, y: int) -> None:
        if gesture == "click" and (x, y) in self._alert_clicks:
            self.press(self._alert_clicks[x, y])
        elif y < len(self._picture.lines) - 1:
            self._take(lambda screen: screen.mouse(gesture, x, y - TOP))
        elif gesture == "click" and (key := self._picture.buttons.get(x)):
            self._take(lambda screen: screen.click_button(key))

    def _answer_alert(self, seen: Alert | None, key: str, _: Screen[Any]) -> None:
        alert = self.alert()
        action = alert and (alert.accept if key == "c-y" else alert.decline)
        if action and alert and seen and seen.text == alert.text:
            action.run()

    def _take(self, action: Input) -> None:
        if self._fits:  # nobody should move on a board that they cannot see
            self._queue.send_nowait(action)
