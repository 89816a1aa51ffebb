"""What happens in a room without anyone asking: flags fall, and the computer moves."""

import logging
from collections.abc import Callable
from functools import partial

import trio

from pencilgames.protocol.errors import BadMove, Refused
from pencilgames.protocol.messages import Move
from pencilgames.server.model import commands
from pencilgames.server.model.computer import Computer
from pencilgames.server.model.room import Play, Room
from pencilgames.server.rooms import pushes
from pencilgames.server.rooms.live import LiveRoom, ignore
from pencilgames.server.scheduler import Agenda

logger = logging.getLogger(__name__)

#: An alarm cannot be cancelled and keeps its room in memory, so none is set further ahead.
_LONGEST_ALARM = 30
_SHORTEST_ALARM = 0.01
_RETRY_SECONDS = 0.5


class Referee:
    def __init__(
        self,
        agenda: Agenda,
        computer: Computer | None,
        is_ours: Callable[[LiveRoom], bool],
        longest: Callable[[], int],
    ) -> None:
        """`is_ours` says whether this server is the one to run a room's computer."""
        self._agenda = agenda
        self._computer = computer
        self._is_ours = is_ours
        self._longest = longest

    def attend(self, live: LiveRoom) -> None:
        """Call this whenever a room has changed or gained a member."""
        play = live.room.play
        if play is None:
            return
        if play.times and (deadline := play.deadline()) is not None:
            now = self._agenda.now()
            when = min(max(deadline, now + _SHORTEST_ALARM), now + _LONGEST_ALARM)
            if live.alarm is None or when < live.alarm:
                live.alarm = when
                self._agenda.at(when, partial(self._ring, live, when))
        for seat in play.state.to_move:
            if play.deal.players[seat].level and not live.thinking and self._computer:
                live.thinking = True
                self._agenda.spawn(self._think, self._computer, live, play, seat)

    def _ring(self, live: LiveRoom, when: float) -> None:
        if live.alarm == when:
            live.alarm = None
            if live.members:
                live.submit(commands.flag, ignore)
                self._agenda.at(when + 10 * _SHORTEST_ALARM, partial(self.attend, live))

    async def _think(self, computer: Computer, live: LiveRoom, play: Play, seat: int) -> None:
        try:
            if not self._is_ours(live):
                return
            command = await self._decide(computer, live.room, play, seat)
            if live.members:  # or else the room may have been unloaded, and loaded anew
                await live.carry_out(partial(_unless_moved_on, play, command))
        except Refused:
            await trio.sleep(_RETRY_SECONDS)
        finally:
            live.thinking = False
        self.attend(live)

    async def _decide(
        self, computer: Computer, room: Room, play: Play, seat: int
    ) -> commands.Command:
        level = play.deal.players[seat].level or ""
        if level not in computer.levels:  # the room was made by a server with more installed
            level = computer.levels[-1]
        update = pushes.update(
            room, play, seat, room.game.view(play.state, seat), self._agenda.now()
        )
        try:
            move = await computer.choose(level, update, room.table.options)
            room.game.play(play.state, seat, move)
        except Exception as error:
            code, bug = room.table.code, not isinstance(error, BadMove)
            logger.error("The computer forfeits in room %s", code, exc_info=bug)
            return partial(commands.retire, seat, "forfeit")
        request = Move(room.table.code, room.turns[seat], move)
        return partial(commands.move_for, seat, request, self._longest())


def _unless_moved_on(play: Play, command: commands.Command, room: Room, now: float) -> Room:
    same = room.play and (room.play.deal, room.play.acts) == (play.deal, play.acts)
    return command(room, now) if same else room
