"""What the lobby shows of people, whom they have blocked, and the chat that is kept."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from pencilgames.protocol.errors import Refused
from pencilgames.protocol.messages import Activity, Listing, Person, Players
from pencilgames.server.store.sql import Sql

PAGE = 100
_DELETED_AT_ONCE = 500

_PEOPLE = """SELECT server, claim, name, bot, playing, private, listing FROM (
        SELECT server, claim, name, bot, watching, (
            SELECT room FROM seats JOIN rooms ON code = room
            WHERE player = players.id AND status = 'playing' LIMIT 1) AS playing
        FROM players WHERE {}) AS found
    LEFT JOIN rooms ON code = coalesce(playing, watching) ORDER BY claim"""

_decode_listing = msgspec.msgpack.Decoder(Listing).decode


class KeptChat(Struct, frozen=True):
    """`room` is empty for the lobby."""

    time: float
    room: str
    name: str
    text: str


def _person(row: Sequence[Any]) -> Person:
    _, _, name, bot, playing, private, listing = row
    if listing is None:
        return Person(name, bool(bot))
    room = _decode_listing(listing)
    activity: Activity = "playing" if playing else "watching"
    return Person(name, bool(bot), activity, room.game, None if private else room.room)


def page(db: Sql, after: str) -> Players:
    connected = "server IS NOT NULL AND claim > ? ORDER BY claim LIMIT ?"
    rows = db.rows(_PEOPLE.format(connected), after, PAGE + 1)
    last_claim = rows[PAGE - 1][1] if len(rows) > PAGE else None
    return Players(tuple(map(_person, rows[:PAGE])), last_claim)


def people(db: Sql, players: Sequence[int]) -> tuple[list[Person], list[str]]:
    """Those of the players who are connected, and the names of the rest."""
    rows = db.rows(_PEOPLE.format(f"id IN (?{', ?' * (len(players) - 1)})"), *players)
    gone = [row[2] for row in rows if row[0] is None and row[1] is not None]
    return [_person(row) for row in rows if row[0] is not None], gone


def blocked_by(db: Sql, player: int) -> dict[int, str]:
    query = "SELECT other, name FROM blocks JOIN players ON id = other WHERE player = ?"
    return dict(db.rows(query, player))


def has_blocked(db: Sql, player: int, other: int) -> bool:
    return bool(db.rows("SELECT 1 FROM blocks WHERE player = ? AND other = ?", player, other))


def block(db: Sql, player: int, other: int, on: bool, most: int) -> frozenset[int]:
    """Returns all whom the player now blocks."""
    if not on:
        db.run("DELETE FROM blocks WHERE player = ? AND other = ?", player, other)
    elif len(blocked_by(db, player).keys() - {other}) >= most:
        raise Refused("limit", f"You block {most} players already. Unblock one first.")
    else:
        db.run("INSERT INTO blocks VALUES (?, ?) ON CONFLICT DO NOTHING", player, other)
    return frozenset(blocked_by(db, player))


def keep_chat(db: Sql, player: int, line: KeptChat) -> None:
    db.insert("chat", [(line.time, line.room, player, line.name, line.text)])


def recent_chat(db: Sql, most: int, player: int | None, room: str | None) -> list[KeptChat]:
    wanted = {"player": player, "room": room}
    given = {column: value for column, value in wanted.items() if value is not None}
    where = "".join(f" AND {column} = ?" for column in given)
    query = f"SELECT said, room, name, line FROM chat WHERE 1 = 1{where} ORDER BY said DESC LIMIT ?"
    return [KeptChat(*row) for row in reversed(db.rows(query, *given.values(), most))]


def delete_some_chat(db: Sql, cutoff: float) -> bool:
    oldest = "SELECT said FROM chat WHERE said < ? ORDER BY said LIMIT ?"
    return bool(db.run(f"DELETE FROM chat WHERE said IN ({oldest})", cutoff, _DELETED_AT_ONCE))
