"""The abstract user interface. Menus, forms and the lobby are written once, against it."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import trio
from msgspec import Struct

from pencilgames.client.boards.board import Board
from pencilgames.client.runner.computer import Computer
from pencilgames.client.state.chat import ChatLine
from pencilgames.client.state.memory import Memory
from pencilgames.client.state.profile import Profile
from pencilgames.client.state.rooms import PlayerClient
from pencilgames.client.ui.local_players import LocalPlayers
from pencilgames.client.ui.playback import Playback
from pencilgames.protocol.text import check_name

if TYPE_CHECKING:
    from pencilgames.client.ui.text_table import TextTable

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Item(Struct, Generic[T_co], frozen=True):
    """A line of a menu. `help` shows while it is selected.

    In a setting, `detail` is one of `values`, and `step` moves so many places along them.
    """

    label: str
    result: T_co
    detail: str = ""
    help: str = ""
    step: Callable[[int], None] | None = None
    values: Sequence[str] = ()


class SidePanel(Struct, frozen=True):
    """Who is here and what they say, shown beside a menu with a line for typing chat.

    `people` gives each name with what they are doing. `say` returns at once; if the line cannot be
    sent, the chat says so.
    """

    heading: Callable[[], str]
    people: Callable[[], Sequence[tuple[str, str]]]
    chat: Callable[[], Sequence[ChatLine]]
    say: Callable[[str], None]


class AlertAction(Struct, frozen=True):
    """An answer to an alert: a button's `label`, and a `word` to type. `run` returns at once."""

    word: str
    label: str
    run: Callable[[], None]


class Alert(Struct, frozen=True):
    """A line shown on every screen until it is answered or lapses, such as an invitation.

    It takes no key from the screen under it. Answering may cancel the `choose`, `ask`, `show_room`
    or `show_replay` in progress, so each of those must be safe to cancel.
    """

    text: str
    accept: AlertAction | None = None
    decline: AlertAction | None = None

    @property
    def actions(self) -> list[AlertAction]:
        return [action for action in (self.accept, self.decline) if action]


class Menu(Struct, Generic[T], eq=False):
    """`items` and `intro` are called afresh on each change. An indented `intro` line stands out."""

    title: str
    items: Callable[[], Sequence[Item[T]]] = tuple
    intro: Callable[[], Sequence[str]] = tuple
    corner: Callable[[], str] = str
    back: str = "back"
    #: Lines to show exactly as they are, and which line of the `intro` they belong beside.
    example: Sequence[str] = ()
    example_at: int = 0
    #: The board that the example is a diagram of, for an interface that draws shapes.
    example_board: Board[Any] | None = None
    #: Gives the result of typing, in a menu that takes text. Others take an item's number.
    #: The text is either begun, or a whole line with its newline.
    typed: Callable[[str], T] | None = None
    #: What came of the last choice.
    notice: str = ""
    #: The selected item's place and label. It is followed if the list changes.
    selected: tuple[int, str] | None = None
    #: A link to show as a QR code, where the interface can.
    link: str = ""
    panel: SidePanel | None = None
    #: Gives a table to show beside the items, or alone. It is called afresh on each change.
    table: Callable[[], "TextTable"] | None = None


@dataclass
class Question:
    title: str
    text: str
    label: str
    answer: str = ""
    secret: bool = False
    notice: str = ""
    #: In a browser, the label of a button under the form that gives no answer.
    instead: str = ""


@dataclass
class UserInterface(ABC):
    """One person's interface, with all of that person's state."""

    memory: Memory
    name: str
    ascii: bool
    #: Whether a person is typing, as against a pipe.
    interactive: bool
    #: Whether the person chose the name, so that it must not become `Ada 2` where it is in use.
    exact_name: bool = False
    #: Whether the person is in a browser, and this machine is someone else's. A guest is offered
    #: no files, hosting, bots from files or other servers, and is told no path or address of ours.
    guest: bool = False
    #: Cancelled to end the program.
    running: trio.CancelScope = field(default_factory=trio.CancelScope)
    #: Returns the warning to confirm before quitting, or an empty string.
    warning: Callable[[], str] = str
    #: Returns the alert to show now, if any. It is called afresh on each change.
    alert: Callable[[], Alert | None] = field(default_factory=lambda: lambda: None)
    #: Shown when the interface has closed: a player's bot's output, and plug-in failures.
    exit_messages: deque[str] = field(default_factory=lambda: deque(maxlen=1000))
    #: Gives hints, and plays on any server that this client starts.
    computer: Computer = field(default_factory=Computer)
    #: Where the person's games and settings are kept. A guest has none, and nothing is kept.
    profile: Profile | None = None
    #: The latest lobby's connection, whose loss is announced whatever is on show.
    client: PlayerClient | None = None

    @abstractmethod
    async def choose(self, menu: Menu[T]) -> T | None:
        """The chosen item's result, or None for going back."""

    @abstractmethod
    async def ask(self, question: Question) -> str | None:
        """A line of text, or None for going back."""

    @abstractmethod
    async def show_room(self, local: LocalPlayers) -> None:
        """Play or watch in a room, until `local.showing` is false."""

    @abstractmethod
    async def show_replay(self, playback: Playback) -> None:
        """Show a finished game, a move at a time."""

    @abstractmethod
    async def save_record(self, text: str, game: str, suffix: str = ".txt") -> str:
        """Give the person a game's record, or another file, to keep. Returns a notice."""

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
        if not warning or not self.interactive:
            return True
        return await self.confirm("Stop hosting", warning, "Yes, stop", "No, carry on")

    async def quit(self) -> None:
        if await self.may_stop():
            self.running.cancel()

    async def confirm(self, title: str, question: str, yes: str, no: str) -> bool:
        """The safe answer, `no`, comes first."""
        return bool(await self.pick(title, [Item(no, False), Item(yes, True)], question))

    async def pick(self, title: str, items: Sequence[Item[T]], *intro: str) -> T | None:
        """`choose` from a menu that does not change."""
        return await self.choose(Menu(title, lambda: items, lambda: intro))
