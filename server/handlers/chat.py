"""Chat. It is passed on, and not stored."""

from pencilgames.protocol import messages as m
from pencilgames.protocol.errors import Refused
from pencilgames.protocol.text import printable
from pencilgames.protocol.wire import frame
from pencilgames.server.config import CurrentConfig
from pencilgames.server.model.events import Said
from pencilgames.server.net.connection import ClientConnection
from pencilgames.server.rate_limits import RateLimiter
from pencilgames.server.rooms.registry import RoomRegistry


class ChatHandlers:
    def __init__(self, current: CurrentConfig, limiter: RateLimiter, rooms: RoomRegistry) -> None:
        self._current = current
        self._limiter = limiter
        self._rooms = rooms
        rooms.store.events.subscribe(Said, self._on_said)

    def say(self, player: ClientConnection, request: m.Say) -> m.Ok:
        if len(request.text) > (longest := self._current.config.limits.chat_length):
            raise Refused("limit", f"Keep a line of chat to {longest} characters.")
        if not (text := printable(request.text).strip()):
            raise Refused("bad_message", "Write something to say.")
        self._limiter.use_chat(player.who.id)
        player.hold_pushes()
        self._rooms.store.publish(Said(request.room, player.who.name, text))
        return m.Ok()

    def _on_said(self, said: Said) -> None:
        if live := self._rooms.live.get(said.room):
            data = frame(m.Chat(said.room, said.name, said.text))
            for connection, seat in live.members.seats.items():
                connection.send_unless_behind(data, seat is None and live.members.is_crowded)
