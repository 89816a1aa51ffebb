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
    expected = [who for who in table.players if who] + [each.who for each in after]
    if before:  # all are written again, since each has the names of the others
        db.run("DELETE FROM invitations WHERE room = ?", table.code)
    for old in before:
        if all(who.id != old.who.id for who in expected):
            emit(db, _ending(old, room, now))
    for invitation in after:
        if invitation.is_sent:
            player, until = invitation.who.id, invitation.until
            others = tuple(who.name for who in expected if who.id != player)
            terms = table.game, table.options, table.clock
            push = Invited(table.code, invitation.by, *terms, others, round(until - now, 1))
            db.insert("invitations", [(player, table.code, until, msgspec.msgpack.encode(push))])
            if invitation not in before:
                emit(db, Delivery([player], frame(push)))


def _ending(invitation: Invitation, room: Room, now: float) -> Delivery:
    who = invitation.who
    why: InvitationEnd = "lapsed" if has_lapsed(invitation, now) else "withdrawn"
    if room.table.declined == who.id:
        why = "declined"
    push = Uninvited(room.table.code, who.name, why)
    told = [other.id for other in room.people().values()]
    return Delivery([*told, who.id] if invitation.is_sent else told, frame(push))


def open_for(db: Sql, player: int, now: float) -> list[Invited]:
    query = "SELECT until, push FROM invitations WHERE player = ? AND until > ? LIMIT ?"
    return [
        msgspec.structs.replace(msgspec.msgpack.decode(push, type=Invited), seconds=until - now)
        for until, push in db.rows(query, player, now, _MOST_SENT_AT_HELLO)
    ]
