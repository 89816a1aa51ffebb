"""What an operator may look up: every room, private or not, and who is connected from where."""

import msgspec
from msgspec import Struct

from pencilgames.protocol.messages import Listing
from pencilgames.protocol.text import name_key
from pencilgames.server.model.room import Occupant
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


def rooms_naming(db: Sql, player: Occupant) -> list[str]:
    """The rooms that hold a player's id or name anywhere, and perhaps a few that only seem to.

    No table lists the games that a player has left or the invitations that they have sent. So this
    searches the first entry of each room's log, which is its snapshot.
    """
    marks = [msgspec.msgpack.encode(mark) for mark in (player.id, player.name)]
    query = "SELECT code, (SELECT entry FROM log WHERE room = code ORDER BY seq LIMIT 1) FROM rooms"
    return [code for code, entry in db.rows(query) if entry and any(m in entry for m in marks)]


def connected(db: Sql) -> list[PlayerLine]:
    return _players(db, "server IS NOT NULL")


def connected_from(db: Sql, address: str) -> list[PlayerLine]:
    return _players(db, "server IS NOT NULL AND address = ?", address)


def named(db: Sql, name: str) -> PlayerLine | None:
    return next(iter(_players(db, "claim = ?", name_key(name))), None)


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
