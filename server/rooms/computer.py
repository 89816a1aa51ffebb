"""Making the moves of the computer's seats."""

import logging
from functools import partial

import trio

from pencilgames.protocol.errors import BadMove, Refused
from pencilgames.protocol.messages import Move
from pencilgames.server.config import CurrentConfig
from pencilgames.server.model import commands
from pencilgames.server.model.commands import RoomCommand
from pencilgames.server.model.opponent import ComputerOpponent
from pencilgames.server.model.room import Play, Room
from pencilgames.server.presence import Presence
from pencilgames.server.rooms import pushes
from pencilgames.server.rooms.live import LiveRoom
from pencilgames.server.rooms.registry import RoomRegistry

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 0.5


class ComputerSeats:
    def __init__(
        self,
        computer: ComputerOpponent,
        rooms: RoomRegistry,
        presence: Presence,
        current: CurrentConfig,
    ) -> None:
        self._computer = computer
        self._scheduler = rooms.scheduler
        self._presence = presence
        self._current = current
        self._thinking: set[LiveRoom] = set()
        rooms.watchers.append(self._start_thinking)

    def _start_thinking(self, live: LiveRoom) -> None:
        if play := live.room.play:
            for seat in play.state.to_move:
                if play.deal.players[seat].level and live not in self._thinking:
                    self._thinking.add(live)
                    self._scheduler.spawn(self._think, live, play, seat)

    def _runs_here(self, live: LiveRoom) -> bool:
        """A room's computer runs where its first connected player is."""
        presence = self._presence
        connected = [who.id for who in live.room.people().values() if presence.is_connected(who.id)]
        return bool(live.members.seats) and (not connected or connected[0] in presence.here)

    async def _think(self, live: LiveRoom, play: Play, seat: int) -> None:
        try:
            if not self._runs_here(live):
                return
            command = await self._choose(live.room, play, seat)
            if live.members.seats:  # or else the room may have been unloaded, and loaded anew
                await live.run(partial(_unless_moved_on, play, command))
        except Refused:
            await trio.sleep(_RETRY_SECONDS)
        finally:
            self._thinking.remove(live)
        self._start_thinking(live)

    async def _choose(self, room: Room, play: Play, seat: int) -> RoomCommand:
        computer, level = self._computer, play.deal.players[seat].level or ""
        if level not in computer.levels:  # the room was made by a server with more installed
            level = computer.levels[-1]
        view = room.game.view(play.state, seat)
        update = pushes.update(room, play, seat, view, self._scheduler.now())
        try:
            move = await computer.choose(level, update, room.table.options)
            room.game.play(play.state, seat, move)
        except Exception as error:
            code, bug = room.table.code, not isinstance(error, BadMove)
            logger.error("The computer forfeits in room %s", code, exc_info=bug)
            return partial(commands.retire, seat, "forfeit")
        request = Move(room.table.code, room.turns[seat], move)
        return partial(commands.move_for, seat, request, self._current.config.limits.game_moves)


def _unless_moved_on(play: Play, command: RoomCommand, room: Room, now: float) -> Room:
    same = room.play and (room.play.deal, room.play.acts) == (play.deal, play.acts)
    return command(room, now) if same else room
