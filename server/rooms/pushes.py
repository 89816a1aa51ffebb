"""What a room looks like from a seat. Everything sent about a room in play is made here."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from pencilgames.protocol import messages as m
from pencilgames.protocol.game import AnyGame
from pencilgames.protocol.wire import encode_view, frame
from pencilgames.server.model.room import Play, Room, positions


def room_frame(room: Room, connected: Callable[[int], bool]) -> bytes:
    table = room.table
    players = [
        m.Player(who.name, bool(who.level) or connected(who.id), who.bot, bool(who.level))
        if who
        else None
        for who in table.players
    ]
    return frame(
        m.RoomInfo(
            table.code,
            table.game,
            table.options,
            room.status,
            tuple(players),
            m.Tally(table.wins, table.ties),
            table.rematch,
            room.host,
            table.private,
            table.rated,
            table.clock,
            table.offer,
        )
    )


def update(room: Room, play: Play, seat: int | None, view: object, now: float) -> m.Update:
    table, state, last = room.table, play.state, play.last
    return m.Update(
        table.code,
        table.game,
        table.number,
        seat,
        None if seat is None else room.turns[seat],
        state.to_move,
        view,
        _as_told(room.game, last, seat) if last and room.game.private_views else last,
        state.outcome,
        play.ply,
        play.clocks(now) if play.times else None,
    )


def update_frames(
    room: Room, play: Play, seats: Iterable[int | None], now: float
) -> dict[int | None, bytes]:
    """The update for each of `seats`. One frame serves all spectators, under None."""
    game, state = room.game, play.state
    common = None if game.private_views else encode_view(game, state, None)
    frames = {}
    for seat in set(seats):
        view = encode_view(game, state, seat) if common is None else common
        frames[seat] = frame(update(room, play, seat, view, now))
    return frames


def moves(room: Room, seat: int | None) -> m.Moves:
    game, table, play = room.game, room.table, room.play
    history = positions(game, table, play.deal, play.acts) if play else ()
    told = tuple(_as_told(game, last, seat) for _, last in history if last)
    return m.Moves(table.code, table.game, table.number, told)


def _as_told(game: AnyGame, last: m.Last, seat: int | None) -> m.Last:
    if last.seat != seat and last.move is not None and game.is_secret(last.move):
        return replace(last, move=None)
    return last
