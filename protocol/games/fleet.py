"""Battleship's grid and the rules for placing a fleet. A square is 10 * row + column, from 0."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from random import Random

from pencilgames.protocol.errors import IllegalMove

SIZE = 10
SQUARES = tuple(f"{row + 1}-{column}" for row in range(SIZE) for column in "ABCDEFGHIJ")
INDEX = {name: square for square, name in enumerate(SQUARES)}
KINDS = {4: "battleship", 3: "cruiser", 2: "destroyer"}
LENGTHS = (4, 3, 2, 2)

#: A ship is its squares in reading order, and a fleet is its ships, largest first.
Ship = tuple[int, ...]
Fleet = tuple[Ship, ...]


def between(one: int, other: int) -> Ship:
    """The ship with these two ends."""
    one, other = sorted((one, other))
    if one // SIZE == other // SIZE:
        return tuple(range(one, other + 1))
    if one % SIZE == other % SIZE:
        return tuple(range(one, other + 1, SIZE))
    raise IllegalMove(f"A ship lies across or down, and {spell_ship((one, other))} does not.")


def spell_ship(ship: Sequence[int]) -> str:
    return f"{SQUARES[ship[0]]}:{SQUARES[ship[-1]]}"


def in_order(ships: Iterable[Ship]) -> Fleet:
    return tuple(sorted(ships, key=lambda ship: (-len(ship), ship)))


def spell_fleet(ships: Iterable[Ship]) -> str:
    return " ".join(map(spell_ship, in_order(ships)))


@cache
def berths(length: int) -> tuple[Ship, ...]:
    """Everywhere a ship of this length can lie."""
    return tuple(
        tuple(range(square, square + length * step, step))
        for square in range(SIZE * SIZE)
        for step, room in ((1, SIZE - square % SIZE), (SIZE, SIZE - square // SIZE))
        if room >= length
    )


@cache
def waters(ship: Ship, corner_touch: bool) -> frozenset[int]:
    """A ship's squares and those around it that no other ship may use."""
    return frozenset(
        SIZE * (row + down) + column + across
        for row, column in (divmod(square, SIZE) for square in ship)
        for down in (-1, 0, 1)
        for across in (-1, 0, 1)
        if 0 <= row + down < SIZE and 0 <= column + across < SIZE
        if not (corner_touch and down and across)
    )


def touching(ships: Iterable[Ship], corner_touch: bool) -> tuple[Ship, Ship] | None:
    """Two ships that lie too close, if any do."""
    for one, other in combinations(ships, 2):
        if not waters(one, corner_touch).isdisjoint(other):
            return one, other
    return None


def check_fleet(fleet: Fleet, corner_touch: bool) -> None:
    if tuple(map(len, fleet)) != LENGTHS:
        raise IllegalMove("A fleet is four ships, of 4, 3, 2 and 2 squares.")
    if pair := touching(fleet, corner_touch):
        rule = (
            "Ships meet only at corners" if corner_touch else "Ships never touch, even at corners"
        )
        raise IllegalMove(f"{rule}: {spell_ship(pair[0])} and {spell_ship(pair[1])} are too close.")


def random_fleet(rng: Random, corner_touch: bool = False) -> Fleet:
    """Any legal fleet, each as likely as the next."""
    while True:
        ships = [rng.choice(berths(length)) for length in LENGTHS]
        if not touching(ships, corner_touch):
            return in_order(ships)
