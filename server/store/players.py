"""Players: their tokens and names, and which server they are connected to."""

import hashlib
import secrets
from collections.abc import Callable, Mapping

from msgspec import Struct

from pencilgames.protocol.errors import Refused, quote
from pencilgames.protocol.messages import Hello
from pencilgames.protocol.text import name_key, printable
from pencilgames.server.model.events import VisitChanged
from pencilgames.server.model.room import Occupant
from pencilgames.server.store import bans
from pencilgames.server.store.sql import Sql

_HAS_STAKE = """(EXISTS (SELECT 1 FROM seats WHERE seats.player = players.id)
    OR EXISTS (SELECT 1 FROM ratings WHERE ratings.player = players.id))"""


class Visit(Struct, frozen=True):
    """An accepted hello. `number` counts the player's visits."""

    who: Occupant
    number: int
    token: str
    rooms: list[str]


def _hashed(token: str) -> bytes:
    # Tokens are 192 random bits, so there is nothing for a slow or salted hash to add.
    return hashlib.sha256(token.encode()).digest()


def sign_in(db: Sql, hello: Hello, address: str, now: float, gone: Callable[[], bool]) -> Visit:
    """Let a player in. One with a seat or a rating keeps their name, and a bot stays a bot."""
    player, name, bot, visit = secrets.randbits(62) + 1, hello.name, hello.bot, 1
    token, own_name = secrets.token_urlsafe(24), None
    if hello.token is not None:
        token = hello.token
        query = f"SELECT id, name, bot, visit, server, {_HAS_STAKE} FROM players WHERE token = ?"
        if not (known := db.rows(query + db.for_update, _hashed(token))):
            raise Refused("bad_token", "This server does not know that token. Say hello afresh.")
        player, old_name, was_bot, visits, server, has_stake = known[0]
        # A server that was frozen finds hellos whose senders gave up and have gone elsewhere.
        if server is not None and gone():
            raise Refused("replaced", "You are connected from somewhere else.")
        visit = visits + 1
        if has_stake:
            own_name, bot = old_name, bot or bool(was_bot)
    bans.check(db, player, address, now)

    query = f"SELECT id, server IS NOT NULL OR {_HAS_STAKE} FROM players WHERE claim = ?"
    for holder, holds_on in db.rows(query + db.for_update, name_key(name)):
        if holder != player and holds_on:
            raise Refused("name_taken", f"Someone here is called {name}. Choose another name.")
        if holder != player and own_name is None:
            db.run("UPDATE players SET claim = NULL WHERE id = ?", holder)
    name = own_name or name
    values = name, name_key(name), int(bot), db.server, visit, now, address
    if hello.token is None:
        db.insert("players", [(player, _hashed(token), *values, 0)])
    else:
        db.run(
            """UPDATE players SET name = ?, claim = ?, bot = ?, server = ?, visit = ?, seen = ?,
            address = ? WHERE id = ?""",
            *(*values, player),
        )
    rooms = _rooms(db, player) if own_name else []
    db.post(VisitChanged(player, visit, True, rooms))
    return Visit(Occupant(player, name, bot), visit, token, rooms)


def named(db: Sql, name: str) -> tuple[int, str]:
    """A player's id, and their name as they spell it."""
    query = "SELECT id, name FROM players WHERE claim = ?"
    if not (found := db.rows(query, name_key(printable(name)))):
        raise Refused("not_found", f"No player is called {quote(name)}. Check the spelling.")
    return found[0][0], found[0][1]


def _rooms(db: Sql, player: int) -> list[str]:
    rows = db.rows("SELECT room FROM seats WHERE player = ? ORDER BY room", player)
    return [room for (room,) in rows]


def seats_of(db: Sql, players: list[int]) -> dict[int, list[str]]:
    return {player: _rooms(db, player) for player in players}


def sign_out(db: Sql, player: int, visit: int, now: float) -> bool:
    """False if another server is signing the player in, which may yet fail: then ask again.

    Waiting for that server would deadlock whenever a crowd moves from here to there.
    """
    visiting = "SELECT id FROM players WHERE id = ? AND visit = ?"
    statement = "UPDATE players SET server = NULL, seen = ?"
    if not db.run(f"{statement} WHERE id = ({visiting}{db.unless_locked})", now, player, visit):
        return not db.rows(visiting, player, visit)
    db.post(VisitChanged(player, visit, False, _rooms(db, player)))
    return True


def _visits(db: Sql, server: int) -> dict[int, int]:
    return dict(db.rows("SELECT id, visit FROM players WHERE server = ?", server))


def reconcile(db: Sql, here: Mapping[int, int], now: float) -> list[int]:
    """Make the table agree with the visits going on `here`, after writes may have been missed.

    Returns those of the players who have since connected somewhere else.
    """
    listed = _visits(db, db.server)
    for player in listed.keys() - here.keys():
        sign_out(db, player, listed[player], now)
    replaced = []
    for player in here.keys() - listed.keys():
        statement = "UPDATE players SET server = ? WHERE id = ? AND visit = ?"
        if db.run(statement, db.server, player, here[player]):
            db.post(VisitChanged(player, here[player], True, _rooms(db, player)))
        else:
            replaced.append(player)
    return replaced


def elsewhere(db: Sql) -> dict[int, int]:
    """The visits going on at other servers."""
    query = "SELECT id, visit FROM players WHERE server IS NOT NULL AND server <> ?"
    return dict(db.rows(query, db.server))


def gone_since(db: Sql, player: int) -> float | None:
    rows = db.rows("SELECT seen FROM players WHERE id = ? AND server IS NULL", player)
    return rows[0][0] if rows else None


def expired_guests(db: Sql, cutoff: float) -> list[int]:
    query = f"SELECT id FROM players WHERE server IS NULL AND seen < ? AND NOT {_HAS_STAKE}"
    return [player for (player,) in db.rows(query, cutoff)]


def forget_guest(db: Sql, guest: int, cutoff: float) -> bool:
    """Delete a guest, unless they have just come back. Their games stay in others' histories."""
    return bool(db.run("DELETE FROM players WHERE id = ? AND seen < ?", guest, cutoff))
