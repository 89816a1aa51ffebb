"""The few things that can be put before a person. The full screen and `--plain` each do them all,
so the menus and the lobby are written once."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import trio

from pencilgames.client.runner.computer import Computer
from pencilgames.client.state.memory import Memory
from pencilgames.client.ui.party import Party
from pencilgames.client.ui.playback import Playback
from pencilgames.protocol.text import check_name

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Item(Generic[T_co]):
    """A line of a menu. `help` shows while it is selected.

    In a setting, `detail` is one of `values`, and `step` moves so many places along them.
    """

    label: str
    result: T_co
    detail: str = ""
    help: str = ""
    step: Callable[[int], None] | None = None
    values: Sequence[str] = ()


@dataclass
class Menu(Generic[T]):
    """`items` and `intro` are called afresh on each change. An indented `intro` line stands out."""

    title: str
    items: Callable[[], Sequence[Item[T]]] = tuple
    intro: Callable[[], Sequence[str]] = tuple
    corner: Callable[[], str] = str
    back: str = "back"
    #: Lines to show exactly as they are, and which line of the `intro` they belong beside.
    example: Sequence[str] = ()
    example_at: int = 0
    #: Gives the result of typing, in a menu that takes text. Others take an item's number.
    typed: Callable[[str], T] | None = None
    #: What came of the last choice.
    notice: str = ""
    #: The selected item's place and label. It is followed if the list changes.
    selected: tuple[int, str] | None = None


@dataclass
class Question:
    title: str
    text: str
    label: str
    answer: str = ""
    secret: bool = False
    notice: str = ""


@dataclass
class Front(ABC):
    memory: Memory
    name: str
    ascii: bool
    #: Whether a person is typing, as against a pipe.
    attended: bool
    #: Whether the name was asked for, and so must not give way to `Ada 2` where it is in use.
    insists: bool = False
    #: Cancelled to end the program.
    running: trio.CancelScope = field(default_factory=trio.CancelScope)
    #: Gives a reason to think twice before quitting, if there is one.
    warning: Callable[[], str] = str
    #: The last of what a player's bot has had to say, to print when the screen is gone.
    afterword: deque[str] = field(default_factory=lambda: deque(maxlen=1000))
    #: Gives hints, and plays on any server that this client starts.
    computer: Computer = field(default_factory=Computer)

    @abstractmethod
    def run(self, main: Callable[[], Awaitable[None]]) -> None:
        """Run a trio function on this front, until it returns or `running` is cancelled."""

    @abstractmethod
    async def choose(self, menu: Menu[T]) -> T | None:
        """The chosen item's result, or None for going back."""

    @abstractmethod
    async def ask(self, question: Question) -> str | None:
        """A line of text, or None for going back."""

    @abstractmethod
    async def sit(self, party: Party) -> None:
        """Play or watch in a room, until the person gets up."""

    @abstractmethod
    async def step_through(self, playback: Playback) -> None:
        """Show a finished game, a move at a time."""

    @abstractmethod
    def busy(self, text: str) -> None:
        """Say what is being waited for, until the next thing is shown."""

    @abstractmethod
    def refresh(self) -> None:
        """Something on show may have changed."""

    def rename(self, name: str) -> None:
        self.name = check_name(name)
        with self.memory.change() as remembered:
            remembered.name = self.name

    async def may_stop(self) -> bool:
        warning = self.warning()
        if not warning or not self.attended:
            return True
        return await self.confirm("Stop hosting", warning, "Yes, stop", "No, carry on")

    async def quit(self) -> None:
        if await self.may_stop():
            self.running.cancel()

    async def confirm(self, title: str, question: str, yes: str, no: str) -> bool:
        """The safe answer, `no`, comes first."""
        items = [Item(no, False), Item(yes, True)]
        return bool(await self.choose(Menu(title, lambda: items, lambda: [question])))
