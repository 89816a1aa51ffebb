"""Where every request goes.

A request about a room that the connection is in goes straight to that room. Any other gets a task,
since it has to ask the store.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from pencilgames.protocol import messages as m
from pencilgames.protocol.errors import Refused
from pencilgames.protocol.games import find_game
from pencilgames.protocol.text import printable
from pencilgames.protocol.wire import frame
from pencilgames.server.config import Config
from pencilgames.server.handlers.rooms import Usher
from pencilgames.server.model import commands, events, seating
from pencilgames.server.model.computer import Computer
from pencilgames.server.model.room import Occupant, Room
from pencilgames.server.net.connection import NOBODY, Connection
from pencilgames.server.presence import Roster
from pencilgames.server.rate_limits import Guard
from pencilgames.server.rooms import pushes
from pencilgames.server.rooms.live import LiveRoom
from pencilgames.server.rooms.registry import Rooms, read_code
from pencilgames.server.scheduler import Agenda
from pencilgames.server.store import games, ratings
from pencilgames.server.store import rooms as stored
from pencilgames.server.store.base import Store

_COMMANDS: dict[type, Callable[[Occupant, Any, Room, float], Room]] = {
    m.Resign: commands.resign,
    m.Rematch: commands.rematch,
    m.Offer: commands.offer,
    m.Answer: commands.answer,
}
#: What a look-up in the store counts for against the rate limit.
_LOOK_UP = 10


class Lobby:
    def __init__(
        self, config: Config, agenda: Agenda, store: Store, computer: Computer | None
    ) -> None:
        self.config = config
        self.limits = config.limits
        self.agenda = agenda
        self.store = store
        self.connections: set[Connection] = set()
        #: What to do when another server's operator asks for a reload.
        self.reload: Callable[[], None] = lambda: None
        self.guard = Guard()
        self.rooms = Rooms(agenda, store, computer, lambda: self.limits.game_moves)
        levels = computer.levels if computer else ()
        self.roster = Roster(self.rooms, self.guard, levels)
        self._usher = Usher(self.rooms, self.guard, levels, lambda: self.config)

    def handle(self, connection: Connection, request: m.AnyRequest) -> None:
        if isinstance(request, m.InRoom):
            code: str | None = request.room
            if code in connection.rooms or (code := read_code(request.room)) in connection.rooms:
                return self._in_room(connection, request, self.rooms.live[code])
        if (connection.who is NOBODY) != isinstance(request, m.Hello):
            raise Refused("bad_message", "Send one hello, ahead of every other request.")
        if isinstance(request, m.Ping):
            return connection.finish(None)
        return self.agenda.spawn(self._in_task, connection, request)

    def _in_room(self, connection: Connection, request: m.AnyRequest, live: LiveRoom) -> None:
        who = connection.who
        if type(request) is m.Move:
            move = partial(commands.move, who, request, self.limits.game_moves)
            live.submit(move, connection.finish)
        elif command := _COMMANDS.get(type(request)):
            live.submit(partial(command, who, request), connection.finish)
        elif isinstance(request, m.Say):
            self._chat(connection, request.text, live)
        elif isinstance(request, m.GetMoves):
            moves = pushes.moves(live.room, live.members[connection])
            connection.charge(len(moves.moves) // 4)
            connection.reply(frame(replace(moves, id=connection.asked)))
        elif isinstance(request, m.Start):
            live.submit(partial(seating.start, who), connection.finish)
        elif isinstance(request, m.AddBot):
            self._usher.add_bot(connection, request.level, live)
        elif isinstance(request, m.Leave):
            self._usher.leave(connection, live)
        else:
            self.agenda.spawn(self._in_task, connection, request)

    async def _in_task(self, connection: Connection, request: m.AnyRequest) -> None:
        if connection.closed:
            return
        try:
            match request:
                case m.Hello():
                    await self.roster.hello(connection, request, self.config)
                case m.Create():
                    await self._usher.create(connection, request)
                case m.QuickMatch():
                    await self._usher.quick_match(connection, request.game)
                case m.InRoom():
                    await self._usher.visit(connection, request)
                case _:
                    connection.charge(_LOOK_UP)
                    reply = await self._look_up(connection.who, request)
                    connection.reply(frame(replace(reply, id=connection.asked)))
        except Refused as refusal:
            connection.finish(refusal)
        except Exception:
            connection.crash()

    async def _look_up(self, who: Occupant, request: m.AnyRequest) -> m.AnyReply:
        read = self.store.read
        match request:
            case m.List():
                return await read(stored.page, printable(request.after or ""))
            case m.GetHistory():
                return await read(games.history, who, request.name, request.before)
            case m.GetRecord():
                return await read(games.record, who, request.record)
            case m.GetLeaderboard():
                return await read(ratings.leaderboard, who, find_game(request.game).name)
        raise TypeError(f"nothing answers {type(request).__name__}")

    def _chat(self, connection: Connection, text: str, live: LiveRoom) -> None:
        limits, now = self.limits, self.agenda.now()
        if len(text) > limits.chat_length:
            raise Refused("limit", f"Keep a line of chat to {limits.chat_length} characters.")
        if not (text := printable(text).strip()):
            raise Refused("bad_message", "Write something to say.")
        self.guard.count_chat(connection.who.id, limits, now)
        connection.finish(None)
        self.proclaim(events.Said(live.room.table.code, connection.who.name, text))

    def proclaim(self, bulletin: events.AnyBulletin) -> None:
        """Act on a bulletin here and on every other server."""
        self.store.post(bulletin)
        self.hear(bulletin)

    def hear(self, bulletin: events.AnyBulletin) -> None:
        match bulletin:
            case events.Entries(rows):
                self.rooms.hear(rows)
            case events.Presence():
                self.roster.hear(bulletin)
            case events.Said(room, name, text) if room in self.rooms.live:
                data = frame(m.Chat(room, name, text))
                for connection in self.rooms.live[room].members:
                    connection.send_if_room(data)
            case events.Announced(text):
                data = frame(m.Notice(text))
                for connection in self.roster.online.values():
                    connection.send(data)
            case events.Expelled(player, address, code, message):
                for connection in list(self.connections):
                    if connection.who.id == player or connection.address == address:
                        connection.expel(code, message)
            case events.Reload():
                self.reload()

    def recover(self) -> None:
        if self.store.shared:
            for live in list(self.rooms.live.values()):
                live.hear(None)
        self.agenda.spawn(self.roster.reconcile)

    def dropped(self, connection: Connection) -> None:
        self.roster.leave(connection)

    def released(self, connection: Connection) -> None:
        self.connections.remove(connection)
        self.guard.closed(connection.address)
