"""Opponents for Boxes."""

from pencilgames.client.bots.level import Level
from pencilgames.protocol.games.boxes import BoxesView, grid


class Easy(Level[BoxesView]):
    """Takes every box on offer, and three times in four takes care not to offer one."""

    def choose(self, view: BoxesView, seconds: float) -> str:
        board, free = grid(view.rows, view.cols), set(view.legal)
        missing = {box: len(sides & free) for box, sides in board.sides.items()}
        fewest = {line: min(missing[box] for box in board.beside[line]) for line in view.legal}
        closing = [line for line in view.legal if fewest[line] == 1]
        safe = [line for line in view.legal if fewest[line] > 2] if self.rng.random() < 0.75 else []
        return self.rng.choice(closing or safe or view.legal)


LEVELS = {"easy": Easy}
