"""Players: their tokens and names, and which server they are connected to."""

import secrets
from collections.abc import Callable, Mapping

from msgspec import Struct

from pencilgames.protocol.errors import Refused, quote
from pencilgames.protocol.identity import token_hash
from pencilgames.protocol.messages import Hello, Invited
from pencilgames.protocol.text import name_key, printable
from pencilgames.server.model.events import LobbyChanged, VisitChanged
from pencilgames.server.model.room import Occupant
from pencilgames.server.store import bans, codes, invitations, lobby
from pencilgames.server.store.sql import Sql, emit

_IS_ENTRANT = "EXISTS (SELECT 1 FROM entrants WHERE entrants.player = players.id AND held = 1)"
#: Whether a player keeps their name while they are away. One who does not is a guest.
_HAS_STAKE = f"""(pinned <> 0 OR EXISTS (SELECT 1 FROM seats WHERE seats.player = players.id)
    OR EXISTS (SELECT 1 FROM ratings WHERE ratings.player = players.id) OR {_IS_ENTRANT})"""
_TABLES_BY_PLAYER = (
    *("seats", "ratings", "meetings", "codes"),
    *("blocks", "invitations", "chat", "entrants"),
)


class Visit(Struct, frozen=True):
    """An accepted hello. `number` counts the player's visits."""

    who: Occupant
    number: int
    token: str
    rooms: list[str] = []
    blocked: dict[int, str] = {}
    muted_until: float = 0
    invitations: list[Invited] = []
    is_entrant: bool = False


def sign_in(
    db: Sql, hello: Hello, address: str, roster_only: bool, now: float, gone: Callable[[], bool]
) -> Visit:
    """Let a player in. One with a seat or a rating keeps their name, and a bot stays a bot."""
    known = f"""SELECT id, name, bot, visit, server, pinned, muted_until, {_HAS_STAKE},
        {_IS_ENTRANT} FROM players"""
    token = secrets.token_urlsafe(24)
    if hello.code is not None:
        rows = db.rows(f"{known} WHERE id = ?{db.for_update}", codes.owner_of(db, hello.code, now))
    elif hello.token is not None:
        token = hello.token
        rows = db.rows(f"{known} WHERE token = ?{db.for_update}", token_hash(token))
    else:
        _check_admitted(db, 0, address, roster_only, now)
        _claim(db, hello.name, None)
        who = Occupant(_insert(db, token, hello.name, now), hello.name, hello.bot)
        return _begin(db, Visit(who, 1, token), address, now)
    if not rows:
        raise Refused("bad_token", "This server does not know that token. Say hello afresh.")
    player, name, was_bot, visits, server, pinned, muted_until, has_stake, is_entrant = rows[0]
    # A server that was frozen finds hellos whose senders gave up and have gone elsewhere.
    if server is not None and gone():
        raise Refused("replaced", "You are connected from somewhere else.")
    _check_admitted(db, player, address, roster_only, now)
    if hello.code is not None:
        _claim(db, name, player)
        codes.use_up(db, player)
    elif not pinned:
        _claim(db, hello.name, player, only_check=has_stake)
        if not has_stake and hello.name != name:
            emit(db, LobbyChanged([player], [name] * (server is not None)))
            name = hello.name
    who = Occupant(player, name, hello.bot or bool(has_stake and was_bot))
    rooms = rooms_of(db, player) if has_stake else []
    blocked, invited = lobby.blocked_by(db, player), invitations.open_for(db, player, now)
    visit = Visit(who, visits + 1, token, rooms, blocked, muted_until, invited, bool(is_entrant))
    return _begin(db, visit, address, now)


def _check_admitted(db: Sql, player: int, address: str, roster_only: bool, now: float) -> None:
    bans.check(db, player, address, now)
    if roster_only and not codes.is_on_roster(db, player):
        raise Refused("code_needed", "This server is for its roster. Ask its owner for your code.")


def _claim(db: Sql, name: str, player: int | None, only_check: bool = False) -> None:
    """Take a name from a guest who has gone, or refuse because it is another player's."""
    query = f"SELECT id, server IS NOT NULL OR {_HAS_STAKE} FROM players WHERE claim = ?"
    for holder, holds_on in db.rows(query + db.for_update, name_key(name)):
        if holder != player and holds_on:
            raise Refused("name_taken", f"Someone here is called {name}. Choose another name.")
        if holder != player and not only_check:
            db.run("UPDATE players SET claim = NULL WHERE id = ?", holder)


def _insert(db: Sql, token: str, name: str, now: float) -> int:
    player = secrets.randbits(62) + 1
    db.run(
        """INSERT INTO players (id, token, name, claim, bot, visit, seen, address)
        VALUES (?, ?, ?, ?, 0, 0, ?, '')""",
        *(player, token_hash(token), name, name_key(name), now),
    )
    return player


def _begin(db: Sql, visit: Visit, address: str, now: float) -> Visit:
    who = visit.who
    db.run(
        """UPDATE players SET token = ?, name = ?, claim = ?, bot = ?, server = ?, visit = ?,
        seen = ?, address = ?, watching = NULL WHERE id = ?""",
        *(token_hash(visit.token), who.name, name_key(who.name), int(who.bot), db.server),
        *(visit.number, now, address, who.id),
    )
    db.post(VisitChanged(who.id, visit.number, True, visit.rooms))
    return visit


def named(db: Sql, name: str) -> Occupant:
    query = "SELECT id, name, bot FROM players WHERE claim = ?"
    if not (found := db.rows(query, name_key(printable(name)))):
        raise Refused("not_found", f"No player is called {quote(name)}. Check the spelling.")
    return Occupant(found[0][0], found[0][1], bool(found[0][2]))


def with_token(db: Sql, token: str) -> int | None:
    rows = db.rows("SELECT id FROM players WHERE token = ?", token_hash(token))
    return rows[0][0] if rows else None


def token_hashes(db: Sql, hints: list[bytes]) -> list[bytes | None]:
    """For each hint, the stored hash that begins with it."""
    query = "SELECT token FROM players WHERE token >= ? AND token <= ? LIMIT 1"
    found = [db.rows(query, hint, hint.ljust(32, b"\xff")) for hint in hints]
    return [bytes(rows[0][0]) if rows else None for rows in found]


def service_name(db: Sql) -> str:
    """A random name for all the servers on this database, made when it is first asked for."""
    db.run("INSERT INTO facts VALUES ('name', ?) ON CONFLICT DO NOTHING", secrets.token_hex(8))
    return str(db.rows("SELECT value FROM facts WHERE name = 'name'")[0][0])


def set_watching(db: Sql, player: int, visit: int, room: str | None) -> None:
    db.run("UPDATE players SET watching = ? WHERE id = ? AND visit = ?", room, player, visit)
    emit(db, LobbyChanged([player]))


def rooms_of(db: Sql, player: int) -> list[str]:
    rows = db.rows("SELECT room FROM seats WHERE player = ? ORDER BY room", player)
    return [room for (room,) in rows]


def entrants_seats(db: Sql, player: int | None) -> list[tuple[str, int]]:
    """The rooms of one entrant in a tournament, or with None of all who are connected here."""
    query = f"""SELECT room, id FROM players JOIN seats ON seats.player = id
        WHERE {"id" if player else "server"} = ? AND {_IS_ENTRANT}"""
    return db.rows(query, player or db.server)


def seats_of(db: Sql, players: list[int]) -> dict[int, list[str]]:
    return {player: rooms_of(db, player) for player in players}


def sign_out(db: Sql, player: int, visit: int, now: float) -> bool:
    """False if another server is signing the player in, which may yet fail: then ask again.

    Waiting for that server would deadlock whenever a crowd moves from here to there.
    """
    visiting = "SELECT id FROM players WHERE id = ? AND visit = ?"
    statement = "UPDATE players SET server = NULL, seen = ?"
    if not db.run(f"{statement} WHERE id = ({visiting}{db.unless_locked})", now, player, visit):
        return not db.rows(visiting, player, visit)
    rooms = rooms_of(db, player)
    db.post(VisitChanged(player, visit, False, rooms))
    db.emitted.append(LobbyChanged([player], rooms=bool(rooms)))  # the lobby is read from here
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
            db.post(VisitChanged(player, here[player], True, rooms_of(db, player)))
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
    query = f"SELECT 1 FROM players WHERE id = ? AND seen < ?{db.for_update}"
    if is_expired := bool(db.rows(query, guest, cutoff)):
        delete(db, guest)
    return is_expired


def delete(db: Sql, player: int) -> None:
    query = "SELECT name FROM players WHERE id = ? AND claim IS NOT NULL"
    emit(db, LobbyChanged([], [name for (name,) in db.rows(query, player)]))
    db.run("DELETE FROM players WHERE id = ?", player)
    for table in _TABLES_BY_PLAYER:
        db.run(f"DELETE FROM {table} WHERE player = ?", player)
    db.run("DELETE FROM blocks WHERE other = ?", player)
    db.run("DELETE FROM bans WHERE target = ?", bans.of_player(player))


def revoke_token(db: Sql, player: int) -> None:
    db.run("UPDATE players SET token = ? WHERE id = ?", secrets.token_bytes(32), player)
    db.run("DELETE FROM codes WHERE player = ?", player)


def rename(db: Sql, player: int, name: str) -> None:
    _claim(db, name, player)
    ((old,),) = db.rows("SELECT name FROM players WHERE id = ?", player)
    statement = "UPDATE players SET name = ?, claim = ?, pinned = 1 WHERE id = ?"
    db.run(statement, name, name_key(name), player)
    db.run("UPDATE chat SET name = ? WHERE player = ?", name, player)
    db.run("UPDATE bans SET name = ? WHERE target = ?", name, bans.of_player(player))
    emit(db, LobbyChanged([player], [old]))


def reserve(db: Sql, name: str, now: float) -> int:
    """The player with this name, made if there is none. The name is theirs from now on."""
    found = db.rows("SELECT id FROM players WHERE claim = ?", name_key(name))
    player: int = found[0][0] if found else _insert(db, secrets.token_urlsafe(24), name, now)
    db.run("UPDATE players SET pinned = 1 WHERE id = ?", player)
    return player


def mute(db: Sql, player: int, until: float) -> None:
    db.run("UPDATE players SET muted_until = ? WHERE id = ?", until, player)


def sanctions(db: Sql, player: int) -> dict[str, float]:
    (row,) = db.rows("SELECT muted_until, leaves, left_at FROM players WHERE id = ?", player)
    return dict(zip(("muted_until", "quick_matches_left", "last_left_at"), row, strict=True))
