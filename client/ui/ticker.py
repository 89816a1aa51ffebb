"""What changes on a room's screen with time alone: the board's animation and the clocks."""

import time
from collections.abc import Callable
from typing import Any

from pencilgames.client.boards.board import Action, Board
from pencilgames.client.state.rooms import ClientRoom


class Ticker:
    """An animation moves on every `interval` seconds, and `act` is given what comes of it."""

    def __init__(self, interval: float, act: Callable[[Action | None], None]) -> None:
        self._interval, self._act = interval, act
        #: When the animation last moved on, while there is one.
        self._ticked: float | None = None

    def advance(self, room: ClientRoom, board: Board[Any] | None) -> list[float]:
        """Returns the seconds until the next frame, and until each running clock next changes."""
        now, waits = time.monotonic(), []
        if board and board.animating and self._ticked and now >= self._ticked + self._interval:
            self._act(board.tick(now - self._ticked))
            self._ticked = now
        if board and board.animating:
            self._ticked = self._ticked or now
            waits.append(self._ticked + self._interval - now)
        else:
            self._ticked = None
        if room.update and room.playing and not room.client.lost and (clocks := room.clocks()):
            waits += [clocks[seat] % 1 + 0.01 for seat in room.update.to_move if clocks[seat]]
        return waits
