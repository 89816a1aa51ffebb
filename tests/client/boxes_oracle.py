"""Boxes by brute force, sharing nothing with the engine. The benchmark uses it too."""

import numpy as np


class Oracle:
    """The margin under perfect play of every position that can follow from a state."""

    def __init__(self, state):
        self._bits = {line: 1 << i for i, line in enumerate(state.free)}
        board = state.grid
        self._boxes = {
            line: [self._mask(board.sides[box]) for box in board.beside[line]]
            for line in state.free
        }
        self._margins = np.zeros(1 << len(state.free), np.int8)
        sizes = np.bitwise_count(np.arange(len(self._margins), dtype=np.int32))
        for size in range(1, len(state.free) + 1):
            sets = np.flatnonzero(sizes == size).astype(np.int32)
            self._margins[sets] = -127
            for line, bit in self._bits.items():
                free = sets[sets & bit != 0]
                self._margins[free] = np.maximum(self._margins[free], self._after(free, line))

    def _mask(self, lines):
        return sum(self._bits.get(line, 0) for line in lines)

    def _after(self, free, line):
        rest = free ^ self._bits[line]
        closed = sum(np.int8(rest & box == 0) for box in self._boxes[line])
        return np.where(closed, closed + self._margins[rest], -self._margins[rest])

    def margin(self, state, line=None):
        """What the mover gains on the other from here on, at best or by drawing `line`."""
        free = self._mask(state.free)
        return int(self._after(free, line) if line else self._margins[free])
