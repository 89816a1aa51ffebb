"""Open invitations by player. The table follows the rooms, and each change is pushed."""

import msgspec

from pencilgames.protocol.messages import InvitationEnd, Invited, Uninvited
from pencilgames.protocol.wire import frame
from pencilgames.server.model.events import Delivery
from pencilgames.server.model.invitations import has_lapsed
from pencilgames.server.model.room import Invitation, Room
from pencilgames.server.store.sql import Sql, emit

_MOST_SENT_AT_HELLO = 50


def update(db: Sql, before: list[Invitation], room: Room, now: float) -> None:
    """An invitation from someone whom the player has blocked holds its seat, but is not sent."""
    table, after = room.table, [] if room.table.closed else room.invitations()
    for ended in before:
        if ended not in after:
            who = ended.who
            db.run("DELETE FROM invitations WHERE player = ? AND room = ?", who.id, table.code)
            if room.seat_of(who.id) is None:
                why: InvitationEnd = "lapsed" if has_lapsed(ended, now) else "withdrawn"
                push = Uninvited(
                    table.code, who.name, "declined" if table.declined == who.id else why
                )
                told = [other.id for other in room.people().values()] + [who.id] * ended.is_sent
                emit(db, Delivery(told, frame(push)))
    everyone = [who for who in table.players if who] + [each.who for each in after]
    for new in after:
        if new not in before and new.is_sent:
            others = tuple(who.name for who in everyone if who.id != new.who.id)
            terms = table.game, table.options, table.clock
            invited = Invited(table.code, new.by, *terms, others, round(new.until - now, 1))
            data = msgspec.msgpack.encode(invited)
            db.insert("invitations", [(new.who.id, table.code, new.until, data)])
            emit(db, Delivery([new.who.id], frame(invited)))


def open_for(db: Sql, player: int, now: float) -> list[Invited]:
    query = "SELECT until, push FROM invitations WHERE player = ? AND until > ? LIMIT ?"
    return [
        msgspec.structs.replace(msgspec.msgpack.decode(push, type=Invited), seconds=until - now)
        for until, push in db.rows(query, player, now, _MOST_SENT_AT_HELLO)
    ]
