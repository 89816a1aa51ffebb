"""The base class of screens, and the picture that one draws."""

from typing import Generic, TypeVar

from msgspec import Struct

from pencilgames.client.boards.board import Gesture
from pencilgames.client.boards.text import Line

T = TypeVar("T")


class Picture(Struct):
    """A whole screen. `title` is the window's, and `buttons` maps key bar columns to keys."""

    lines: list[Line]
    title: str = "pencilgames"
    cursor: tuple[int, int] | None = None
    buttons: dict[int, str] = {}


class Screen(Generic[T]):
    """Draws itself and takes input until it has a result. It knows nothing of the terminal."""

    finished = False
    result: T | None = None

    def finish(self, result: T | None = None) -> None:
        self.finished, self.result = True, result

    def draw(self, width: int, height: int) -> Picture:
        raise NotImplementedError

    def press(self, key: str) -> None:
        """A key that has a name, such as `up`, `space` or `f1`."""

    def click_button(self, key: str) -> None:
        """A click on the key bar's entry for `key`."""
        self.press(key)

    def type(self, text: str) -> None:
        """A printable character, or pasted text."""

    def mouse(self, gesture: Gesture, x: int, y: int) -> bool:
        """`y` counts from the top of the body. Returns whether anything changed."""
        return False

    def advance(self) -> float | None:
        """Catch up with events and with time. Returns the seconds until that is next needed."""
        return None

    def ready(self) -> bool:
        """False while keys should wait a moment for the last one to take effect."""
        return True
