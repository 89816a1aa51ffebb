"""Commands that fill and free a room's seats. They work like those of `commands`."""

from collections.abc import Callable
from itertools import count

from msgspec.structs import replace

from pencilgames.protocol.errors import Refused
from pencilgames.protocol.messages import Start
from pencilgames.server.model.commands import retire, seat_of
from pencilgames.server.model.room import Occupant, Room, afresh, put, start_game


def look(room: Room, now: float) -> Room:
    return room


def join(who: Occupant, room: Room, now: float) -> Room:
    return room if room.seat_of(who.id) is not None else _seat(who, room, now)


def _seat(who: Occupant, room: Room, now: float) -> Room:
    if room.status != "waiting":
        raise Refused("room_full", f"Room {room.table.code} is full. Watch it, or join another.")
    seat = room.table.players.index(None)
    room = room.amend(players=put(room.table.players, seat, who))
    room = replace(room, play=None, latest=put(room.latest, seat, None))
    return start_game(room, now) if all(room.table.players) else room


def match(who: Occupant, connected: Callable[[int], bool], room: Room, now: float) -> Room:
    """Meet whoever waits for a quick match, or wait in the place of one who has gone."""
    if not room.queueing:
        raise Refused("room_full", "Someone else was quicker.")
    if not any(other.id == who.id or connected(other.id) for other in room.people().values()):
        room = room.amend(players=(None,) * len(room.turns))
    return join(who, room, now)


def add_bot(who: Occupant, level: str, room: Room, now: float) -> Room:
    _check_host(who, room)
    taken = {other.name for other in room.table.players if other}
    names = (level if number == 1 else f"{level} {number}" for number in count(1))
    name = next(name for name in names if name not in taken)
    return _seat(Occupant(0, name, True, level), room, now)


def start(who: Occupant, request: Start, room: Room, now: float) -> Room:
    """Close up the seats and begin. Options that the host left open follow the new number."""
    _check_host(who, room)
    table = room.table
    seats = [seat for seat, other in enumerate(table.players) if other]
    if room.status != "waiting":
        raise Refused("not_allowed", "This room has started already.")
    if len(seats) < 2:
        raise Refused("not_allowed", "A game needs two. Wait for someone, or add the computer.")
    asked = dict(table.asked)
    if isinstance(first := asked.get("first"), int):
        asked["first"] = seats.index(first) if first in seats else 0
    room = room.amend(
        asked=asked,
        options=room.game.resolve(asked, len(seats)),
        players=tuple(table.players[seat] for seat in seats),
        wins=(0,) * len(seats),
    )
    turns, latest = tuple(room.turns[s] for s in seats), tuple(room.latest[s] for s in seats)
    return start_game(replace(room, turns=turns, latest=latest), now)


def _check_host(who: Occupant, room: Room) -> None:
    if seat_of(who, room) != room.host:
        raise Refused("not_allowed", "Only the room's host can do that. Ask them.")
    if room.table.queued:
        raise Refused("not_allowed", "A quick match finds its own players. Create a room instead.")


def leave(who: Occupant, room: Room, now: float) -> Room:
    return _free(seat_of(who, room), "resigned", room, now)


def count_out(who: Occupant, absent: int, room: Room, now: float) -> Room:
    """Free the seat of the player `absent`, whom the caller has found to be long gone."""
    seat_of(who, room)
    seat = room.seat_of(absent)
    return room if seat is None else _free(seat, "abandoned", room, now)


def _free(seat: int, reason: str, room: Room, now: float) -> Room:
    room = retire(seat, reason, room.amend(players=put(room.table.players, seat, None)), now)
    if room.host is None:
        return close("The last player has left.", room, now)
    return room if room.status == "playing" else replace(room, table=afresh(room.table))


def close(why: str, room: Room, now: float) -> Room:
    return room.amend(closed=why)
