"""The interface of one guest: one screen at a time, whichever of their tabs are open."""

import math
from collections import deque
from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple, TypeVar

import trio

from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.runner.computer import Computer
from pencilgames.client.state.memory import Memory
from pencilgames.client.ui.interface import Menu, Question, UserInterface
from pencilgames.client.ui.local_players import LocalPlayers
from pencilgames.client.ui.playback import Playback
from pencilgames.client.web.elements import Child, Element, element
from pencilgames.client.web.screens.base import BACK, BrowserScreen
from pencilgames.client.web.screens.forms import BusyPage, MenuPage, QuestionPage
from pencilgames.client.web.screens.pictures import icon_sprites
from pencilgames.client.web.screens.replay import ReplayPage
from pencilgames.client.web.screens.room import RoomPage

T = TypeVar("T")

_MOST_WAITING_INPUTS = 64
_UNSEEN_WAIT_SECONDS = 0.1
_SPRITES = icon_sprites()


class PageState(NamedTuple):
    """All that a tab shows. `nested` is whether the browser's Back leads to another screen."""

    title: str = "pencilgames"
    path: str = ""
    nested: bool = False
    body: Element = ("div", {})
    #: The number, name and text of the latest file for the guest to keep.
    download: tuple[int, str, str] | None = None


class UsedControl(NamedTuple):
    """A control that was used. `done` is called once its effect is shown and safe."""

    control: str
    text: str
    done: Callable[[], None]


class BrowserInterface(UserInterface):
    """`pace` gives the seconds to wait after an answer to a question, which may be a guess."""

    def __init__(self, memory: Memory, computer: Computer, pace: Callable[[], float]) -> None:
        name = memory.read().name or ""
        super().__init__(memory, name, False, True, exact_name=True, guest=True, computer=computer)
        self.page = PageState()
        #: Called when `page` has changed.
        self.on_change: Callable[[], None] = lambda: None
        #: The menu or question from which the browser's Back leaves the site.
        self.home: object = None
        #: The code of the room that is open, even under a menu or the rules.
        self.room = ""
        #: The latest answer to a secret question, so that another try needs no second typing.
        self.password: str | None = None
        self._pace = pace
        self._inputs: deque[UsedControl] = deque()
        self._handled: list[Callable[[], None]] = []
        self._wake, self._stale = trio.Event(), False
        self._spoken: deque[Element] = deque(maxlen=12)
        self._numbers = count(1)
        self._alert = ""

    async def choose(self, menu: Menu[T]) -> T | None:
        return await self._show(MenuPage(menu), menu is not self.home)

    async def ask(self, question: Question) -> str | None:
        nested = question is not self.home
        answer = await self._show(QuestionPage(question, nested), nested)
        if question.secret:
            self.password = answer
        await trio.sleep(self._pace())
        return answer

    async def show_room(self, local: LocalPlayers) -> None:
        outer = self.room
        self.room = outer if local.solo else local.room.code
        try:
            async with open_tasks() as nursery:
                page = RoomPage(self, local, nursery)
                while local.showing:
                    if command := await self._show(page):
                        await page.attempt(command.run)
        finally:
            self.room = outer
            local.keep_marks()

    async def show_replay(self, playback: Playback) -> None:
        async with open_tasks() as nursery:
            page = ReplayPage(playback, nursery, self.refresh)
            while await self._show(page):
                page.begin_review()

    async def save_record(self, text: str, game: str, suffix: str = ".txt") -> str:
        self.page = self.page._replace(download=(next(self._numbers), game + suffix, text))
        return f"Your browser is saving {game}{suffix}."

    def busy(self, text: str) -> None:
        self._draw(BusyPage(text), nested=self.page.nested, path=self.page.path)

    def refresh(self) -> None:
        self._stale = True
        self._wake.set()

    def take(self, used: UsedControl) -> None:
        if len(self._inputs) < _MOST_WAITING_INPUTS:
            self._inputs.append(used)
            self._wake.set()

    async def _show(self, screen: BrowserScreen[T], nested: bool = True) -> T | None:
        screen.finished, number = False, next(self._numbers)
        while not screen.finished:
            self._stale = False
            seconds = screen.advance()
            self._draw(screen, nested, f"/{self.room}", number)
            while self._handled and not screen.sending:
                self._handled.pop(0)()
            with trio.move_on_after(math.inf if seconds is None else seconds):
                await self._until(lambda: self._stale or self._inputs)
            if self._inputs:
                if self._stale:  # the input is held against the controls as they are now
                    screen.advance()
                    self._draw(screen, nested, f"/{self.room}", number)
                await self._handle(screen, self._inputs.popleft())
        return screen.result

    async def _handle(self, screen: BrowserScreen[Any], used: UsedControl) -> None:
        self._handled.append(used.done)
        if run := screen.controls.get(used.control):
            run(used.text)
        # A move's answer mostly comes too soon for the wait to be worth drawing.
        with trio.move_on_after(_UNSEEN_WAIT_SECONDS):
            await self._until(lambda: not screen.sending)
        await trio.lowlevel.checkpoint()

    async def _until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self._wake = trio.Event()
            await self._wake.wait()

    def _draw(self, screen: BrowserScreen[Any], nested: bool, path: str, number: int = 0) -> None:
        screen.controls = {}
        drawing, alert, back = screen.draw(), self._draw_alert(screen), None
        if screen.back_label:
            selector = "button.back" if nested else "button.more"
            back = screen.button(selector, BACK, screen.go_back, screen.back_label)
        for text in filter(None, screen.spoken):
            self._spoken.append(element("p", text, key=next(self._numbers)))
        screen.spoken.clear()
        heading = element("h1", drawing.title, tabindex=-1)
        corner = element("p.corner", drawing.corner) if drawing.corner else None
        header = element("header", back, element("div", heading, corner))
        body = element(
            "div",
            element("div.screen", header, drawing.main, key=number),
            element("aside", alert, aria_label="Notices", key="alert"),
            element("div.spoken", *self._spoken, role="log", key="spoken"),
            _SPRITES,
        )
        status = drawing.status or self._turn_elsewhere()
        parts = dict.fromkeys([status, self._alert, drawing.title, "pencilgames"])
        title = " - ".join(filter(None, parts))
        self.page = PageState(title, path, nested, body, self.page.download)
        self.on_change()

    def _turn_elsewhere(self) -> str:
        rooms = self.client.rooms.values() if self.client else ()
        return next((LocalPlayers([room]).status() for room in rooms if room.my_turn), "")

    def _draw_alert(self, screen: BrowserScreen[Any]) -> Child:
        before, alert = self._alert, self.alert()
        self._alert = alert.text if alert else ""
        if not alert:
            return None
        if alert.text != before:
            screen.spoken.append(alert.text)
        buttons = (
            screen.button("button", f"{each.word} {alert.text}", each.run, each.label)
            for each in alert.actions
        )
        return element("div.alert", element("p", alert.text), element("div.buttons", *buttons))
