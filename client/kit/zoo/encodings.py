"""Each game's actions and observations. An observation starts from its own seat, and is 0 to 1.

`parts` holds the actions taken so far towards a move that needs several.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pencilgames.protocol.games import fleet
from pencilgames.protocol.games.battleship import BattleshipView
from pencilgames.protocol.games.boxes import BoxesView, grid
from pencilgames.protocol.games.morris import MEN, POINTS, QUIET_LIMIT, MorrisView
from pencilgames.protocol.games.tictactoe import SPACES, TickTackToeView
from pencilgames.protocol.games.tiptaptoe import TipTapToeView

Array = NDArray[np.float32]


class Encoding(ABC):
    """By default an action is a whole move, and the opening view lists them all."""

    def __init__(self, opening: Any) -> None:
        self.actions: tuple[str, ...] = opening.legal

    def choices(self, view: Any, parts: Sequence[str]) -> Iterable[str]:
        return tuple(view.legal)

    def move(self, view: Any, parts: Sequence[str]) -> str | None:
        """The move that the parts make, once they are complete."""
        return parts[0]

    @abstractmethod
    def observe(self, view: Any, seat: int, parts: Sequence[str]) -> Array: ...


def _from(seat: int, seats: int) -> list[int]:
    return [(seat + step) % seats for step in range(seats)]


class TickTackToeEncoding(Encoding):
    def observe(self, view: TickTackToeView, seat: int, parts: Sequence[str]) -> Array:
        marks = [[view.board.get(space) == s for s in (seat, 1 - seat, None)] for space in SPACES]
        return np.array(marks, np.float32).reshape(3, 3, 3)


class BoxesEncoding(Encoding):
    def observe(self, view: BoxesView, seat: int, parts: Sequence[str]) -> Array:
        drawn, boxes = set(view.lines), grid(view.rows, view.cols).sides
        owned = [view.boxes.get(box) == s for s in _from(seat, len(view.scores)) for box in boxes]
        return np.array([line not in drawn for line in self.actions] + owned, np.float32)


class TipTapToeEncoding(Encoding):
    def observe(self, view: TipTapToeView, seat: int, parts: Sequence[str]) -> Array:
        seats = len(view.scores)
        scores = [view.scores[s] / sum(view.wedges) for s in _from(seat, seats)]
        progress = [
            view.round / view.rounds if view.rounds else 0,
            (seat - view.first) % seats / seats,
        ]
        return np.array([owner is None for owner in view.owners] + scores + progress, np.float32)


class MorrisEncoding(Encoding):
    """An action is a point: where a man comes from, where it goes, and whom it takes."""

    def _ways(self, view: MorrisView, parts: Sequence[str]) -> dict[str, list[str]]:
        """The legal moves that begin with the parts, and the points that each still needs."""
        points = {move: re.split("[-x]", move) for move in view.legal}
        return {m: p[len(parts) :] for m, p in points.items() if p[: len(parts)] == list(parts)}

    def choices(self, view: MorrisView, parts: Sequence[str]) -> Iterable[str]:
        return {rest[0] for rest in self._ways(view, parts).values()}

    def move(self, view: MorrisView, parts: Sequence[str]) -> str | None:
        return next((move for move, rest in self._ways(view, parts).items() if not rest), None)

    def observe(self, view: MorrisView, seat: int, parts: Sequence[str]) -> Array:
        counts = view.in_hand[seat] / MEN, view.in_hand[1 - seat] / MEN
        rows = [
            [view.board.get(point) == s for s in (seat, 1 - seat)]
            + [point in parts[:1], point in parts[1:], *counts, len(view.quiet) / QUIET_LIMIT]
            for point in POINTS
        ]
        return np.array(rows, np.float32)


class BattleshipEncoding(Encoding):
    """The first hundred actions fire at a square, or lay the next ship across from it.

    The second hundred lay it downwards. Ships are laid largest first.
    """

    def __init__(self, opening: BattleshipView) -> None:
        self.actions = (*fleet.SQUARES, *(f"{square} down" for square in fleet.SQUARES))

    def _ships(self, parts: Sequence[str]) -> list[fleet.Ship]:
        ships = []
        for part, length in zip(parts, fleet.LENGTHS, strict=False):
            square, _, down = part.partition(" ")
            start, step = fleet.INDEX[square], fleet.SIZE if down else 1
            ships.append(tuple(range(start, start + length * step, step)))
        return ships

    def choices(self, view: BattleshipView, parts: Sequence[str]) -> Iterable[str]:
        if view.phase != "placing":
            return set(view.unfired).difference(parts)
        taken = set[int]().union(*(fleet.waters(s, view.corner_touch) for s in self._ships(parts)))
        return [
            fleet.SQUARES[ship[0]] + " down" * (ship[1] - ship[0] > 1)
            for ship in filter(taken.isdisjoint, fleet.berths(fleet.LENGTHS[len(parts)]))
        ]

    def move(self, view: BattleshipView, parts: Sequence[str]) -> str | None:
        if view.phase != "placing":
            return " ".join(parts) if len(parts) == view.shots else None
        return fleet.spell_fleet(self._ships(parts)) if len(parts) == len(fleet.LENGTHS) else None

    def observe(self, view: BattleshipView, seat: int, parts: Sequence[str]) -> Array:
        planes = np.zeros((len(fleet.SQUARES), 15), np.float32)

        def mark(plane: int, squares: Iterable[str], value: float = 1) -> None:
            planes[[fleet.INDEX[square] for square in squares], plane] = value

        for ship in view.fleets[seat] or ():
            mark(0, ship.squares, len(ship.squares) / 4)
        if view.phase == "placing":
            for squares in self._ships(parts):
                planes[list(squares), 0] = len(squares) / 4
        else:
            mark(2, parts)
        for salvo in view.salvos[1 - seat]:
            mark(1, salvo.squares)
        for number, salvo in enumerate(view.salvos[seat], 1):
            mark(3, salvo.squares)
            mark(4, salvo.squares, number / 100)
            for at, kind in enumerate(fleet.KINDS.values()):
                mark(5 + at, salvo.squares, salvo.hits[kind] / 4)
                mark(8 + at, salvo.squares, salvo.sunk.count(kind) / 2)
            mark(11, salvo.hit_squares or ())
        afloat = (len(view.afloat[s]) / 4 for s in (seat, 1 - seat))
        planes[:, 12:] = view.fleets[seat] is None, *afloat
        return planes.reshape(fleet.SIZE, fleet.SIZE, -1)
