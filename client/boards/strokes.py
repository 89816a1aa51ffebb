"""Curves and slanting lines on a canvas: in Braille dots, or in ASCII by their slope.

A point is a column and a row with fractions, and a cell is twice as tall as it is wide.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from pencilgames.client.boards.canvas import Canvas

Point = tuple[float, float]
Path = tuple[Point, ...]

_BRAILLE = 0x2800
_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


def ring(centre: Point, radius: float) -> Path:
    """A circle with a radius in rows."""
    sides = 8 * max(3, math.ceil(radius))
    turns = (math.tau * side / sides for side in range(sides + 1))
    return tuple(
        (centre[0] + 2 * radius * math.sin(turn), centre[1] - radius * math.cos(turn))
        for turn in turns
    )


def stroke(canvas: Canvas, paths: Iterable[Path], style: str, weight: float = 0) -> None:
    """Draw paths with a pencil that reaches `weight` dots to either side."""
    cells = _slopes(tuple(paths)) if canvas.ascii else _dots(tuple(paths), weight)
    for (x, y), glyph in cells.items():
        canvas.put(x, y, glyph, style)


def _along(one: Point, other: Point, steps: int) -> Iterable[Point]:
    for step in range(steps + 1):
        part = step / max(steps, 1)
        yield one[0] + (other[0] - one[0]) * part, one[1] + (other[1] - one[1]) * part


@lru_cache(maxsize=64)
def _dots(paths: tuple[Path, ...], weight: float) -> dict[tuple[int, int], str]:
    dots: set[tuple[int, int]] = set()
    reach = range(-math.ceil(weight), math.ceil(weight) + 1)
    for path in paths:
        for one, other in pairwise((2 * x, 4 * y) for x, y in path):
            length = max(abs(other[0] - one[0]), abs(other[1] - one[1]))
            for x, y in _along(one, other, math.ceil(length * (2 if weight else 1))):
                # The nudge keeps a line that runs between two rows of dots to one of them.
                near = math.floor(x + 1e-6), math.floor(y + 1e-6)
                dots.update(
                    (near[0] + dx, near[1] + dy)
                    for dx in reach
                    for dy in reach
                    if not weight
                    or math.dist((near[0] + dx + 0.5, near[1] + dy + 0.5), (x, y)) <= weight
                )
    cells: dict[tuple[int, int], int] = {}
    for x, y in dots:
        cell = x // 2, y // 4
        cells[cell] = cells.get(cell, _BRAILLE) | _BITS[y % 4][x % 2]
    return {cell: chr(bits) for cell, bits in cells.items()}


@lru_cache(maxsize=64)
def _slopes(paths: tuple[Path, ...]) -> dict[tuple[int, int], str]:
    """A flat line gets a glyph in each column that it crosses, and a steep one in each row."""
    cells = {}
    for path in paths:
        for (x0, y0), (x1, y1) in pairwise(path):
            dx, dy = x1 - x0, y1 - y0
            if abs(dx) > 3 * abs(dy):
                for x in _middles(x0, x1):
                    y = y0 + dy * (x + 0.5 - x0) / dx
                    cells[x, math.floor(y)] = "'--."[int(y % 1 * 4)]
            else:
                glyph = "|" if abs(dx) < 0.6 * abs(dy) else "\\" if dx * dy > 0 else "/"
                for row in _middles(y0, y1):
                    cells[math.floor(x0 + dx * (row + 0.5 - y0) / dy + 1e-6), row] = glyph
    return cells


def _middles(one: float, other: float) -> range:
    """The cells whose middles lie between two positions on an axis."""
    if one == other:
        return range(0)
    return range(math.ceil(min(one, other) - 0.5), math.floor(max(one, other) - 0.5) + 1)
