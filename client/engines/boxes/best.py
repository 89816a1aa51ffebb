"""The strongest level of Boxes: the search of `Hard`, compiled, and given all the time there is."""

from functools import cache
from types import FunctionType
from typing import Any, cast

import numpy as np

from pencilgames.client.engines.boxes import exact, playouts, space
from pencilgames.client.engines.boxes.engine import Loops, lengths
from pencilgames.client.engines.boxes.hard import Hard
from pencilgames.client.engines.boxes.space import Space
from pencilgames.client.engines.level import Progress
from pencilgames.client.engines.native import compiled
from pencilgames.protocol.options import Options


@cache
def _compiled_loops() -> Loops:
    """Compiled twins of the inner loops, which share a namespace so as to call each other."""
    names = vars(space) | vars(exact) | vars(playouts)
    for name, value in names.items():
        if isinstance(value, FunctionType):
            names[name] = compiled(FunctionType(value.__code__, names))
    return Loops(*(names[name] for name in Loops._fields))


def _record() -> Space:
    """A `Space` that numba passes as one pointer. Its pages cost nothing until they are used."""
    shapes = lengths(table=1 << 22, tree=1 << 18)
    fields: list[Any] = [
        (name, float if kind == list[float] else np.int64, shapes.get(name, ()))
        for name, kind in Space.__annotations__.items()
    ]
    return cast(Space, np.zeros(1, fields).view(np.recarray)[0])


class Best(Hard):
    """Solves the default board from about its tenth line on, and plays games out before that."""

    fuel = 1 << 40
    tangle = 36
    horizon = 48

    @classmethod
    def prepare(cls, options: Options, progress: Progress) -> None:
        loops, empty = _compiled_loops(), _record()
        progress("Compiling the Boxes engine", 0)
        loops.reaches(empty, 0, 0, 0, 0)
        progress("Compiling the Boxes engine", 0.5)
        empty.seats = empty.scores[0] = 1
        loops.play_out(empty, 1, 0)
        loops.grow(empty, 1)

    def equipment(self) -> tuple[Space, Loops]:
        return _record(), _compiled_loops()
