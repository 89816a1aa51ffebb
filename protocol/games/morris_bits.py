"""The Morris board, and sets of its points as the bits of a number: bit i is `POINTS[i]`.

The tables are filled as they are used. Each is keyed by at most half of the board's bits, or by
one man's neighbours, so none grows beyond some thousands of entries.
"""

from functools import cache
from itertools import pairwise

_ACROSS = "a7 d7 g7, b6 d6 f6, c5 d5 e5, a4 b4 c4, e4 f4 g4, c3 d3 e3, b2 d2 f2, a1 d1 g1"
_DOWN = "a7 a4 a1, b6 b4 b2, c5 c4 c3, d7 d6 d5, d3 d2 d1, e5 e4 e3, f6 f4 f2, g7 g4 g1"

POINTS = tuple(_ACROSS.replace(",", "").split())
MILLS = tuple(tuple(line.split()) for line in f"{_ACROSS}, {_DOWN}".split(", "))
LINKS = tuple(link for mill in MILLS for link in pairwise(mill))
NEIGHBOURS = {p: tuple(q for q in POINTS if (p, q) in LINKS or (q, p) in LINKS) for p in POINTS}

BIT = {point: 1 << i for i, point in enumerate(POINTS)}
BOARD = (1 << 24) - 1
#: The points one step from each point.
REACH = {point: sum(BIT[each] for each in NEIGHBOURS[point]) for point in POINTS}
MILL_BITS = {sum(BIT[point] for point in mill): mill for mill in MILLS}

_LOW, _HIGH = 0x000FFF, 0xFFF000
#: The other points in a point's line across; and, 24 bits higher, those in its line down.
_PARTNERS = {
    point: across - bit | down - bit << 24
    for point, bit in BIT.items()
    for across, down in [[mill for mill in MILL_BITS if mill & bit]]
}


@cache
def _half(men: int) -> tuple[tuple[str, ...], int, int]:
    """The points of some men, the partners of any of them, and the partners of two of them."""
    points = tuple(point for point in POINTS if BIT[point] & men)
    once = twice = 0
    for point in points:
        twice |= once & _PARTNERS[point]
        once |= _PARTNERS[point]
    return points, once, twice


def points_of(bits: int) -> tuple[str, ...]:
    return _half(bits & _LOW)[0] + _half(bits & _HIGH)[0]


def mill_points(men: int) -> int:
    """The points, free or not, that are in a line with two of `men`."""
    _, low_once, low_twice = _half(men & _LOW)
    _, high_once, high_twice = _half(men & _HIGH)
    twice = low_twice | high_twice | low_once & high_once
    return (twice | twice >> 24) & BOARD


@cache
def _steps_to(source: str, targets: int) -> tuple[str, ...]:
    """A man's steps as text. `targets` are among its neighbours, or within one byte."""
    return tuple(f"{source}-{target}" for target in points_of(targets))


def flights_to(source: str, targets: int) -> tuple[str, ...]:
    low, middle, high = targets & 0xFF, targets & 0xFF00, targets & 0xFF0000
    return _steps_to(source, low) + _steps_to(source, middle) + _steps_to(source, high)


#: A man's bit, its neighbours, and its steps for each set of them that is free.
StepTable = tuple[int, int, dict[int, tuple[str, ...]]]


@cache
def _step_table(source: str) -> StepTable:
    subsets = [0]
    for neighbour in NEIGHBOURS[source]:
        subsets += [subset | BIT[neighbour] for subset in subsets]
    return BIT[source], REACH[source], {free: _steps_to(source, free) for free in subsets}


@cache
def _half_step_tables(men: int) -> tuple[StepTable, ...]:
    return tuple(map(_step_table, points_of(men)))


def step_tables(men: int) -> tuple[StepTable, ...]:
    return _half_step_tables(men & _LOW) + _half_step_tables(men & _HIGH)
