"""What someone who listens must be told, once each, since they cannot glance at the screen."""

import math

from pencilgames.client.boards.text import counted
from pencilgames.client.state.room_news import CONNECTION_BACK
from pencilgames.client.state.rooms import ClientRoom, PlayerClient

CONNECTION_LOST = "The connection is lost. Trying to get it back."
#: How often to call `Announcer.low_clock` in a room that has a clock.
CLOCK_CHECK_SECONDS = 0.2

_WARNING_SECONDS = (60.0, 30.0, 10.0)


class Announcer:
    """Each method returns a sentence when one has become due, and otherwise an empty string."""

    def __init__(self) -> None:
        self._lost: PlayerClient | None = None
        self._warned: dict[tuple[str, int], float] = {}

    def connection(self, client: PlayerClient | None) -> str:
        before, self._lost = self._lost, client if client and client.lost else None
        if self._lost:
            return CONNECTION_LOST if before is not client else ""
        return CONNECTION_BACK if client and before is client else ""

    def low_clock(self, room: ClientRoom) -> str:
        """Warns at each mark in the second half of the time allowed, or else at half time."""
        update, clock, clocks = room.update, room.info.clock, room.clocks()
        if not (update and clock and clocks and room.my_turn) or update.seat is None:
            return ""
        half, left = (clock.total or clock.per_move or 0) / 2, clocks[update.seat]
        marks: list[float] = [mark for mark in _WARNING_SECONDS if mark <= half] or [half]
        passed = min((mark for mark in marks if left <= mark), default=math.inf)
        seat = room.code, update.seat
        before, self._warned[seat] = self._warned.get(seat, math.inf), passed
        if passed >= before or not left:
            return ""
        return f"Low on time: {counted(math.ceil(left), 'second')} left."
