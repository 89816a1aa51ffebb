"""Opponents for Tick-Tack-Toe."""

from pencilgames.client.bots.level import Level
from pencilgames.protocol.games.tictactoe import ROWS, SPACES, TickTackToeView


def _winning_spaces(view: TickTackToeView, seat: int) -> list[str]:
    return [
        SPACES[space]
        for row in ROWS
        if sum(view.board.get(SPACES[space]) == seat for space in row) == 2
        for space in row
        if SPACES[space] in view.legal
    ]


class Easy(Level[TickTackToeView]):
    """Takes a win, notices a threat two times in three, and plans nothing."""

    def choose(self, view: TickTackToeView, seconds: float) -> str:
        blocks = _winning_spaces(view, 1 - self.seat) if self.rng.random() < 2 / 3 else []
        return self.rng.choice(_winning_spaces(view, self.seat) or blocks or view.legal)


LEVELS = {"easy": Easy}
