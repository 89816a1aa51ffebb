"""Requests that only read."""

from pencilgames.protocol import messages as m
from pencilgames.protocol.games import find_game
from pencilgames.protocol.text import printable
from pencilgames.server.net.connection import ClientConnection
from pencilgames.server.rooms.registry import RoomRegistry
from pencilgames.server.store import games, ratings
from pencilgames.server.store import rooms as stored


class QueryHandlers:
    def __init__(self, rooms: RoomRegistry) -> None:
        self._rooms = rooms
        self._store = rooms.store

    def moves(self, player: ClientConnection, request: m.GetMoves) -> m.Moves:
        live = self._rooms.live[request.room]
        game, table, play = live.room.game, live.room.table, live.room.play
        told, seat = tuple(play.moves()) if play else (), live.members.seats[player]
        if game.private_views:
            told = tuple(m.hide_secret_move(game, last, seat) for last in told)
        return m.Moves(table.code, table.game, table.number, told)

    async def rooms(self, player: ClientConnection, request: m.List) -> m.Rooms:
        return await self._store.read(stored.page, printable(request.after or ""))

    async def history(self, player: ClientConnection, request: m.GetHistory) -> m.History:
        return await self._store.read(games.history, player.who, request.name, request.before)

    async def record(self, player: ClientConnection, request: m.GetRecord) -> m.RecordText:
        return await self._store.read(games.record, player.who, request.record)

    async def leaderboard(
        self, player: ClientConnection, request: m.GetLeaderboard
    ) -> m.Leaderboard:
        game = find_game(request.game).name
        return await self._store.read(ratings.leaderboard, player.who, game, self._store.now())
