"""The numbers of a menu that changes while someone is listening to it."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from pencilgames.client.ui.interface import Item

T = TypeVar("T")


class Numbering(Generic[T]):
    """An item keeps its number for good. A new one takes the next, and none is used twice."""

    def __init__(self) -> None:
        #: Every item so far, as it last was.
        self.announced: dict[int, Item[T]] = {}

    def update(self, items: Sequence[Item[T]]) -> dict[int, Item[T]]:
        """The items by number. They are known by their labels, and then by their details."""
        numbers: dict[int, int] = {}
        keys: list[Callable[[Item[T]], object]] = [lambda i: (i.label, i.detail), lambda i: i.label]
        for key in keys:
            free: dict[object, list[int]] = {}
            for number in sorted(self.announced.keys() - numbers.values()):
                free.setdefault(key(self.announced[number]), []).append(number)
            for at, item in enumerate(items):
                if at not in numbers and free.get(key(item)):
                    numbers[at] = free[key(item)].pop(0)
        for at, item in enumerate(items):
            self.announced[numbers.setdefault(at, len(self.announced) + 1)] = item
        return {number: self.announced[number] for number in sorted(numbers.values())}
