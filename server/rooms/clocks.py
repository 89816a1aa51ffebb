"""Making a flag fall when nobody sends anything."""

from functools import partial

from pencilgames.server.model import commands
from pencilgames.server.rooms.live import LiveRoom, ignore
from pencilgames.server.rooms.registry import RoomRegistry

#: An alarm cannot be cancelled, so none is set further ahead.
_LONGEST_ALARM = 30
_SHORTEST_ALARM = 0.01


class ClockAlarms:
    def __init__(self, rooms: RoomRegistry) -> None:
        self._rooms = rooms
        self._scheduler = rooms.scheduler
        #: When each room's clocks will next be looked at.
        self._alarms: dict[str, float] = {}
        rooms.watchers.append(self._set_alarm)

    def _set_alarm(self, live: LiveRoom) -> None:
        play, code = live.room.play, live.room.table.code
        if play and play.times and (deadline := play.deadline()) is not None:
            now = self._scheduler.now()
            when = min(max(deadline, now + _SHORTEST_ALARM), now + _LONGEST_ALARM)
            if code not in self._alarms or when < self._alarms[code]:
                self._alarms[code] = when
                self._scheduler.at(when, partial(self._check_flag, code, when))

    def _check_flag(self, code: str, when: float) -> None:
        if self._alarms.get(code) == when:
            del self._alarms[code]
            if live := self._rooms.live.get(code):
                live.submit(commands.flag, ignore)
                self._scheduler.at(when + 10 * _SHORTEST_ALARM, partial(self._set_alarm, live))
