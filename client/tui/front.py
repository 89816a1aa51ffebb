"""The few things that can be put before a person. The full screen and `--plain` each do them all,
so the menus and the lobby are written once."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import trio

from pencilgames.client.memory import Memory
from pencilgames.client.tui.party import Party
from pencilgames.protocol.text import check_name

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Item(Generic[T_co]):
    """A line of a menu. `help` shows while it is selected. `step` changes its setting by ±1."""

    label: str
    result: T_co
    detail: str = ""
    help: str = ""
    step: Callable[[int], None] | None = None


@dataclass
class Menu(Generic[T]):
    """`items` and `intro` are called afresh on each change. An indented `intro` line stands out."""

    title: str
    items: Callable[[], Sequence[Item[T]]] = tuple
    intro: Callable[[], Sequence[str]] = tuple
    corner: Callable[[], str] = str
    back: str = "back"
    #: What came of the last choice.
    notice: str = ""
    #: The label of the selected item.
    selected: str | None = None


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
    #: Whether the name was asked for, and so must not give way to `Ada 2` where it is in use.
    insists: bool = False
    #: Cancelled to end the program.
    running: trio.CancelScope = field(default_factory=trio.CancelScope)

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
    def busy(self, text: str) -> None:
        """Say what is being waited for, until the next thing is shown."""

    @abstractmethod
    def refresh(self) -> None:
        """Something on show may have changed."""

    def rename(self, name: str) -> None:
        self.name = check_name(name)
        with self.memory.change() as remembered:
            remembered.name = self.name

    async def confirm(self, title: str, question: str, yes: str, no: str) -> bool:
        """The safe answer, `no`, comes first."""
        items = [Item(no, False), Item(yes, True)]
        return bool(await self.choose(Menu(title, lambda: items, lambda: [question])))
