"""Rooms' logs, and the tables that follow from them in the same transaction."""

from collections.abc import Sequence

import msgspec

from pencilgames.protocol.messages import Listing, Rooms
from pencilgames.server.model import log
from pencilgames.server.model.events import Entries
from pencilgames.server.model.room import Room
from pencilgames.server.store import games
from pencilgames.server.store.sql import Sql

PAGE = 100

_encode = msgspec.msgpack.Encoder().encode
_decode_listing = msgspec.msgpack.Decoder(Listing).decode


def add(db: Sql, room: Room) -> bool:
    """Store a new room. False if its code, or its place in the queue, is taken."""
    table = room.table
    added = db.run(
        "INSERT INTO rooms VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        *(table.code, room.seq, room.status, int(table.private), _queue(room), _listing(room)),
    )
    if added:
        db.insert("log", [log.row(room)])
        _reseat(db, room)
    return bool(added)


def append(db: Sql, changes: Sequence[tuple[Room, Room]]) -> set[str]:
    """Log each room's change from before to after. Returns the rooms that another server won."""
    rows = [log.row(after) for _, after in changes]
    if lost := db.overtaken(rows):
        rows = [row for row in rows if row[0] not in lost]
        changes = [change for change in changes if change[1].table.code not in lost]
    compacted, finished, closed = [], [], []
    restated: dict[str, list[str]] = {}
    for before, after in changes:
        table = after.table
        if not after.moved:
            compacted.append(table.code)
        if table is before.table:
            continue
        was, status = before.status, after.status
        if was == "playing" and status != "playing":
            finished.append(after)
        if table.closed:
            closed.append(table.code)
        elif table.players != before.table.players:
            _reseat(db, after)
            db.run(
                "UPDATE rooms SET status = ?, queue = ?, listing = ? WHERE code = ?",
                *(status, _queue(after), _listing(after), table.code),
            )
        elif status != was:
            restated.setdefault(status, []).append(table.code)
    db.each("DELETE FROM log WHERE room = ANY(?)", keys=compacted)
    db.insert("log", rows)
    for name, codes in restated.items():
        db.each("UPDATE rooms SET status = ? WHERE code = ANY(?)", name, keys=codes)
    if finished:
        games.add(db, finished)
    if closed:
        db.each("DELETE FROM log WHERE room = ANY(?)", keys=closed)
        db.each("DELETE FROM seats WHERE room = ANY(?)", keys=closed)
        db.each("DELETE FROM rooms WHERE code = ANY(?)", keys=closed)
    if rows:
        db.post(Entries(rows))
    return lost


def _queue(room: Room) -> str | None:
    return room.table.game if room.queueing else None


def _listing(room: Room) -> bytes:
    table = room.table
    names = tuple(who.name if who else None for who in table.players)
    bots = tuple(seat for seat, who in enumerate(table.players) if who and who.bot)
    listing = Listing(table.code, table.game, room.status, names, bots, table.rated, table.clock)
    return _encode(listing)


def _reseat(db: Sql, room: Room) -> None:
    db.run("DELETE FROM seats WHERE room = ?", room.table.code)
    db.insert("seats", [(who.id, room.table.code) for who in room.people().values()])


def logs(db: Sql, codes: Sequence[str]) -> dict[str, list[log.Row]]:
    query = "SELECT room, seq, entry FROM log WHERE room = ? ORDER BY seq"
    return {code: db.rows(query, code) for code in codes}


def page(db: Sql, after: str) -> Rooms:
    query = "SELECT status, listing FROM rooms WHERE code > ? AND private = 0 ORDER BY code LIMIT ?"
    rows = db.rows(query, after, PAGE + 1)
    rooms = tuple(
        msgspec.structs.replace(_decode_listing(listing), status=status)
        for status, listing in rows[:PAGE]
    )
    return Rooms(rooms, rooms[-1].room if len(rows) > PAGE else None)


def queueing(db: Sql, game: str) -> str | None:
    rows = db.rows("SELECT code FROM rooms WHERE queue = ?", game)
    return rows[0][0] if rows else None


def unqueue(db: Sql, code: str) -> None:
    db.run("UPDATE rooms SET queue = NULL WHERE code = ?", code)


def count(db: Sql) -> dict[str, int]:
    """How many rooms there are of each status."""
    return dict(db.rows("SELECT status, count(*) FROM rooms GROUP BY status"))


def abandoned(db: Sql, game_cutoff: float, room_cutoff: float) -> list[str]:
    """Rooms whose players were all last seen before the cutoff for a room of that status."""
    rows = db.rows(
        """SELECT code FROM rooms WHERE NOT EXISTS (
            SELECT 1 FROM seats JOIN players ON players.id = seats.player
            WHERE seats.room = rooms.code AND (server IS NOT NULL
                OR seen > CASE status WHEN 'playing' THEN ? ELSE ? END))""",
        *(game_cutoff, room_cutoff),
    )
    return [code for (code,) in rows]
