"""What an operator may look up: every room, private or not, and who is connected from where."""

import msgspec
from msgspec import Struct

from pencilgames.protocol.messages import Listing
from pencilgames.protocol.text import name_key
from pencilgames.server.store.sql import Sql

PAGE = 500

_decode_listing = msgspec.msgpack.Decoder(Listing).decode


class RoomLine(Struct, frozen=True):
    room: str
    game: str
    status: str
    private: bool
    rated: bool
    players: tuple[str | None, ...]


class PlayerLine(Struct, frozen=True):
    """`since` is when they came, or when they went. `rooms` are where they hold seats."""

    id: int
    name: str
    bot: bool
    connected: bool
    since: float
    address: str
    rooms: list[str]


def rooms(db: Sql, after: str) -> list[RoomLine]:
    query = "SELECT status, private, listing FROM rooms WHERE code > ? ORDER BY code LIMIT ?"
    lines = []
    for status, private, data in db.rows(query, after, PAGE):
        room = _decode_listing(data)
        lines.append(
            RoomLine(room.room, room.game, status, bool(private), room.rated, room.players)
        )
    return lines


def connected(db: Sql) -> list[PlayerLine]:
    return _players(db, "server IS NOT NULL")


def connected_from(db: Sql, address: str) -> list[PlayerLine]:
    return _players(db, "server IS NOT NULL AND address = ?", address)


def named(db: Sql, name: str) -> list[PlayerLine]:
    return _players(db, "claim = ?", name_key(name))


def count_connected(db: Sql) -> int:
    return int(db.rows("SELECT count(*) FROM players WHERE server IS NOT NULL")[0][0])


def _players(db: Sql, condition: str, *args: object) -> list[PlayerLine]:
    query = f"""SELECT id, name, bot, server, seen, address, room
        FROM players LEFT JOIN seats ON seats.player = players.id WHERE {condition}"""
    lines: dict[int, PlayerLine] = {}
    for player, name, bot, server, seen, address, room in db.rows(query, *args):
        if player not in lines:
            here = server is not None
            lines[player] = PlayerLine(player, name, bool(bot), here, seen, address, [])
        if room:
            lines[player].rooms.append(room)
    return sorted(lines.values(), key=lambda line: line.name.casefold())
