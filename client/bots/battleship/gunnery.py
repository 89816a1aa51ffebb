"""Choosing a salvo for what it will tell, as well as for what it will hit and sink."""

from math import log2
from typing import Any, NamedTuple

import numpy as np

from pencilgames.client.bots.battleship.posterior import GONE, Posterior
from pencilgames.client.bots.cache import compiled

#: What can be announced of one kind: 3 * hits + ships sunk.
_OUTCOMES = 15


class Aims(NamedTuple):
    """What things are worth. Each triple is for the battleship, the cruiser and the destroyers."""

    bit: tuple[float, float, float]
    hit: tuple[float, float, float]
    sinking: tuple[float, float, float]
    #: Sinking all that is left.
    victory: float
    #: A hit on a destroyer, on squares of one colour of a chessboard.
    colour: float


class Gunner:
    """Weighs salvos against a posterior."""

    def __init__(self, known: Posterior, unfired: list[int], aims: Aims) -> None:
        spent = np.full(GONE + 1, GONE)
        spent[unfired] = unfired
        self._unfired, self._aims = unfired, aims
        self._kinds, self._squares = known.kinds, spent[known.squares]
        self._chances = known.fleets / known.fleets[known.kinds == 0].sum()
        self._worth = np.array([aims.bit, aims.hit, aims.sinking])

    def with_each(self, salvo: list[int]) -> Any:
        """For each square, the worth of this salvo with that square added."""
        aimed = np.zeros(GONE + 1, np.int64)
        aimed[salvo] = 1
        odds, worth = np.zeros((3, GONE + 1, _OUTCOMES + 1)), np.zeros(GONE)
        _announce(self._kinds, self._squares, self._chances, aimed, odds)
        _weigh(odds, self._worth, self._aims.victory, worth)
        return worth

    def best_salvo(self, shots: int, bonus: Any) -> list[int]:
        """Add the best square until there are enough, then swap squares while that helps."""
        closed = np.full(GONE, -np.inf)
        closed[self._unfired] = bonus[self._unfired]
        salvo: list[int] = []
        settled = 0
        for _ in range(4 * shots):
            dropped = salvo.pop(0) if len(salvo) == shots else None
            worth = self.with_each(salvo) + closed
            worth[salvo] = -np.inf
            salvo.append(int(worth.argmax()))
            settled = settled + 1 if salvo[-1] == dropped else 1
            if settled == shots:
                break
        return salvo


@compiled
def _announce(kinds: Any, squares: Any, chances: Any, aimed: Any, odds: Any) -> None:
    """Fill in odds[kind, GONE] for the aimed squares, and how each further square changes them.

    After the outcomes comes the chance that no ship of the kind is left.
    """
    for row in range(len(kinds)):
        kind, chance = kinds[row], chances[row]
        hits = front = back = front_left = back_left = 0
        for place in range(4):
            square = squares[row, place]
            hit, whole = aimed[square], square != GONE
            hits += hit
            if kind < 2 or place < 2:
                front, front_left = front + whole, front_left + whole - hit
            else:
                back, back_left = back + whole, back_left + whole - hit
        outcome = 3 * hits + (front > 0 and front_left == 0) + (back > 0 and back_left == 0)
        odds[kind, GONE, outcome] += chance
        if front_left + back_left == 0:
            odds[kind, GONE, _OUTCOMES] += chance
        for place in range(4):
            square = squares[row, place]
            if square != GONE and not aimed[square]:
                left = front_left if kind < 2 or place < 2 else back_left
                odds[kind, square, outcome] -= chance
                odds[kind, square, outcome + 3 + (left == 1)] += chance
                if front_left + back_left == 1:
                    odds[kind, square, _OUTCOMES] += chance


@compiled
def _weigh(odds: Any, values: Any, victory: float, worth: Any) -> None:
    for square in range(GONE):
        finish = victory
        for kind in range(3):
            finish *= odds[kind, GONE, _OUTCOMES] + odds[kind, square, _OUTCOMES]
            for outcome in range(_OUTCOMES):
                chance = odds[kind, GONE, outcome] + odds[kind, square, outcome]
                if chance > 1e-12:
                    gain = values[1, kind] * (outcome // 3) + values[2, kind] * (outcome % 3)
                    worth[square] += chance * (gain - values[0, kind] * log2(chance))
        worth[square] += finish
