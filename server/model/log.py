"""A room's log. A move is one small entry; any other change is a snapshot of the whole room.

So there are two kinds of entry to keep readable for good, and all before a snapshot can go.
"""

from collections.abc import Iterable

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from pencilgames.protocol.games import find_game
from pencilgames.protocol.record import Act
from pencilgames.server.model.room import Clocks, Deal, Moved, Room, Table, after_move, replayed


class Snapshot(Struct, frozen=True, array_like=True, gc=False, tag=1):
    """Positions are not stored: the rules make them again from the deal and the acts."""

    table: Table
    turns: tuple[int, ...]
    latest: tuple[str | None, ...]
    deal: Deal | None = None
    acts: tuple[Act, ...] = ()
    times: tuple[Clocks, ...] = ()
    since: float = 0.0
    offered: tuple[int, ...] = ()


#: A room's code, the entry's place in its log, and the entry.
Row = tuple[str, int, bytes]

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Moved | Snapshot).decode


def row(room: Room) -> Row:
    """The entry that leads to `room` from the value before it."""
    entry: Moved | Snapshot
    play, seats = room.play, (room.table, room.turns, room.latest)
    if room.moved:
        entry = room.moved
    elif play:
        entry = Snapshot(*seats, play.deal, play.acts, play.times, play.since, play.offered)
    else:
        entry = Snapshot(*seats)
    return room.table.code, room.seq, _encode(entry)


def follow(room: Room | None, seq: int, data: bytes) -> Room:
    """The room after the entry `data`."""
    entry: Moved | Snapshot = _decode(data)
    if isinstance(entry, Snapshot):
        game, table = find_game(entry.table.game), entry.table
        story = entry.acts, entry.times, entry.since, entry.offered
        play = replayed(game, table, entry.deal, *story) if entry.deal else None
        return Room(game, table, play, entry.turns, entry.latest, seq)
    if room is None or room.play is None or seq != room.seq + 1:
        raise ValueError(f"entry {seq} is a move, but does not follow a game in play")
    played = room.game.play(room.play.state, entry.seat, entry.move)
    return replace(after_move(room, room.play, played, entry), seq=seq)


def restore(rows: Iterable[Row]) -> Room | None:
    room = None
    for _, seq, data in rows:
        room = follow(room, seq, data)
    return room
