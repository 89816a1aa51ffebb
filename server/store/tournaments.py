"""Tournaments in the store. Every change raises a version from the one that its writer saw.

A tournament is stored in parts, one for each round and one for the rest, so that a change writes
and another server reads only what differs. A game's end does not touch them: it leaves a row in
`endings`, which the next change takes in and deletes.
"""

from collections.abc import Sequence
from functools import partial
from itertools import count

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from pencilgames.protocol import tournaments as pure
from pencilgames.protocol.errors import Refused
from pencilgames.protocol.games import find_game
from pencilgames.protocol.messages import TournamentChanged, TournamentListing, Tournaments
from pencilgames.protocol.wire import frame
from pencilgames.server.model.codes import new_tournament_code
from pencilgames.server.model.events import Delivery, LobbyChanged, TournamentStored
from pencilgames.server.model.room import Occupant, Terms
from pencilgames.server.model.tournament import (
    BoardGame,
    Competition,
    GameEnding,
    RoundRecords,
    ending_of,
)
from pencilgames.server.store import lobby, players, rooms
from pencilgames.server.store.sql import Sql, emit

PAGE = 50
_MOST_BOARDS = pure.MOST_ENTRANTS // 2

#: The number of the part that holds all but the rounds.
_HEAD = -1

_encode = msgspec.msgpack.Encoder().encode
_decode_head = msgspec.msgpack.Decoder(Competition).decode
_decode_round = msgspec.msgpack.Decoder(tuple[pure.Round, RoundRecords]).decode
_decode_ending = msgspec.msgpack.Decoder(GameEnding).decode
_decode_listing = msgspec.msgpack.Decoder(TournamentListing).decode


class Versioned(Struct, frozen=True):
    cup: Competition
    version: int


class TournamentChange(Struct, frozen=True):
    """`after` has taken in `endings`. Each of `to_open` gets a room in the same transaction."""

    before: Versioned
    after: Competition
    endings: Sequence[GameEnding]
    to_open: Sequence[BoardGame] = ()
    winner: str | None = None


def create(db: Sql, cup: Competition, most: int, most_each: int) -> Versioned:
    _check_player(db, cup.organiser.id, most_each)
    if db.rows("SELECT count(*) FROM tournaments WHERE finished = 0")[0][0] >= most:
        raise Refused("limit", f"This server has {most} unfinished tournaments. Enter one of them.")
    for collisions in count():
        cup = replace(cup, code=new_tournament_code(collisions))
        statement = "INSERT INTO tournaments VALUES (?, 1, 0, 0, NULL, ?, ?, ?)"
        values = cup.code, cup.created, cup.created, _listing(cup, None)
        if db.run(f"{statement} ON CONFLICT DO NOTHING", *values):
            break
    db.insert("tournament_parts", [(cup.code, _HEAD, 1, _encode(cup))])
    db.insert("entrants", [(cup.organiser.id, cup.code, 1)])
    emit(db, LobbyChanged([], rooms=True))
    return Versioned(cup, 1)


def _check_player(db: Sql, player: int, most: int) -> None:
    query = "SELECT count(*) FROM entrants WHERE player = ? AND held = 1"
    if db.rows(query, player)[0][0] >= most:
        raise Refused(
            "limit",
            f"One player can be in or organise {most} unfinished tournaments. Leave or cancel one.",
        )


def load(db: Sql, code: str, known: Versioned | None) -> tuple[Versioned, list[GameEnding]]:
    """A tournament, and the endings that it has yet to take in."""
    query = """SELECT part, version, data FROM tournament_parts
        WHERE tournament = ? AND (version > ? OR part = ?) ORDER BY part"""
    if not (rows := db.rows(query, code, known.version if known else 0, _HEAD)):
        raise Refused("not_found", "No tournament has that code. Check it, or list them.")
    if not known or known.version != rows[0][1]:
        cup = _decode_head(rows[0][2])
        parts = dict(enumerate(_parts(known.cup))) if known else {}
        parts |= {part: _decode_round(data) for part, _, data in rows[1:]}
        state = replace(cup.state, rounds=tuple(pairings for pairings, _ in parts.values()))
        records = tuple(played for _, played in parts.values())
        known = Versioned(replace(cup, state=state, records=records), rows[0][1])
    query = "SELECT ending FROM endings WHERE tournament = ? ORDER BY room"
    return known, [_decode_ending(data) for (data,) in db.rows(query, code)]


def _parts(cup: Competition) -> list[tuple[pure.Round, RoundRecords]]:
    return list(zip(cup.state.rounds, cup.records, strict=True))


def save(db: Sql, change: TournamentChange, most_each: int, now: float) -> Versioned | None:
    """None if another change was first, or a game has ended that this one would stop."""
    before, cup, version = change.before.cup, change.after, change.before.version + 1
    code, counted = cup.code, [ending.room for ending in change.endings]
    query = f"SELECT 1 FROM tournaments WHERE code = ? AND version = ?{db.unless_locked}"
    if not db.rows(query, code, version - 1):
        return None
    if stopped := before.under_way.keys() - cup.under_way.keys() - set(counted):
        ended = db.rows("SELECT room FROM endings WHERE tournament = ?", code)
        if not stopped.isdisjoint(room for (room,) in ended):
            return None
    to_open = [(game, _room_terms(cup)) for game in change.to_open]  # refusals precede writes
    if before.entrants is not cup.entrants or before.status != cup.status:
        _update_players(db, before, cup, most_each)
        emit(db, LobbyChanged([], rooms=True))
    db.each("DELETE FROM endings WHERE tournament = ? AND room = ANY(?)", code, keys=counted)
    for game, terms in to_open:
        room = rooms.open_room(db, terms, [cup.entrants[each] for each in cup.seated(game)], now)
        assert room
        to_close = {other: when for other, when in cup.to_close.items() if other != room}
        cup = replace(cup, under_way=cup.under_way | {room: game}, to_close=to_close)
    head = replace(cup, state=replace(cup.state, rounds=()), records=())
    parts: list[tuple[int, object]] = [(_HEAD, head)]
    old = _parts(before)
    parts += [(at, part) for at, part in enumerate(_parts(cup)) if [part] != old[at : at + 1]]
    for number, part in parts:
        db.run(
            """INSERT INTO tournament_parts VALUES (?, ?, ?, ?) ON CONFLICT (tournament, part)
            DO UPDATE SET version = excluded.version, data = excluded.data""",
            *(code, number, version, _encode(part)),
        )
    db.run(
        """UPDATE tournaments SET version = ?, finished = ?, active = ?, changed = ?, listing = ?
        WHERE code = ?""",
        *(version, int(cup.status == "over"), int(cup.is_active), now),
        *(_listing(cup, change.winner), code),
    )
    emit(db, TournamentStored(code, changed=True, active=cup.is_active))
    return Versioned(cup, version)


def _update_players(db: Sql, before: Competition, cup: Competition, most_each: int) -> None:
    new, gone = cup.players() - before.players(), before.players() - cup.players()
    for player in new:
        _check_player(db, player, most_each)
    db.insert("entrants", [(player, cup.code, 1) for player in new])
    db.each("DELETE FROM entrants WHERE tournament = ? AND player = ANY(?)", cup.code, keys=[*gone])
    if cup.status == "over":
        db.run("UPDATE entrants SET held = 0 WHERE tournament = ?", cup.code)
        emit(db, Delivery([*cup.players()], frame(TournamentChanged(cup.code))))


def of_player(db: Sql, player: int) -> list[str]:
    return [code for (code,) in db.rows("SELECT tournament FROM entrants WHERE player = ?", player)]


def entrant_named(db: Sql, name: str, organiser: int) -> Occupant:
    who = players.named(db, name)
    if lobby.has_blocked(db, who.id, organiser):
        raise Refused("not_allowed", f"{who.name} cannot be added. Ask them to enter.")
    return who


def _room_terms(cup: Competition) -> Terms:
    """Raises `Refused` if the game's plug-in has gone or changed."""
    name, options = cup.terms.game_of(len(cup.state.rounds) - 1)
    game = find_game(name)
    game.resolve(options, 2)
    return Terms(game, 2, options, cup.terms.clock, tournament=cup.code)


def note_endings(db: Sql, games: Sequence[rooms.EndedGame]) -> None:
    """For `Store.on_games_ended`. It only adds rows, so it never waits for another server."""
    rows = []
    for game in games:
        table, play = game.room.table, game.room.play
        if table.tournament and play and play.state.outcome:
            ending = ending_of(table.code, play, game.record, partial(_is_connected, db))
            rows.append((table.tournament, table.code, _encode(ending)))
    if rows:
        db.insert("endings", rows)
        db.each("UPDATE rooms SET private = 1 WHERE code = ANY(?)", keys=[row[1] for row in rows])
        for code in {row[0] for row in rows}:
            emit(db, TournamentStored(code, changed=False, active=True))


def _is_connected(db: Sql, player: int) -> bool:
    return bool(db.rows("SELECT 1 FROM players WHERE id = ? AND server IS NOT NULL", player))


def _listing(cup: Competition, winner: str | None) -> bytes:
    terms, state = cup.terms, cup.state
    return _encode(
        TournamentListing(
            *(cup.code, terms.title, terms.games, state.format, cup.status, cup.organiser.name),
            *(state.entrants, len(state.rounds), cup.created, winner),
        )
    )


def page(db: Sql, after: int) -> Tournaments:
    query = "SELECT listing FROM tournaments ORDER BY finished, created DESC LIMIT ? OFFSET ?"
    found = [_decode_listing(data) for (data,) in db.rows(query, PAGE + 1, after)]
    held = tuple(each for each in found[:PAGE] if each.status != "over" or each.round)
    return Tournaments(held, after + PAGE if len(found) > PAGE else None)


def unfinished(db: Sql) -> list[TournamentListing]:
    query = "SELECT listing FROM tournaments WHERE finished = 0 ORDER BY created"
    return [_decode_listing(data) for (data,) in db.rows(query)]


def active(db: Sql, shared: bool) -> list[tuple[str, bool | None]]:
    """The tournaments that need running, and whether this server runs each. None if none does."""
    ours = "(SELECT id = ? FROM servers WHERE id = server AND alive)" if shared else "? > 0"
    return db.rows(f"SELECT code, {ours} FROM tournaments WHERE active = 1", db.server)


def active_players(db: Sql) -> list[int]:
    query = "SELECT player FROM tournaments JOIN entrants ON tournament = code WHERE active = 1"
    return [player for (player,) in db.rows(query)]


def claim(db: Sql, code: str) -> bool:
    """Of several servers, become the one that runs a tournament, unless a live one is."""
    return bool(
        db.run(
            f"""UPDATE tournaments SET server = ? WHERE code = (
            SELECT code FROM tournaments WHERE code = ? AND NOT EXISTS (
                SELECT 1 FROM servers WHERE id = server AND alive){db.unless_locked})""",
            *(db.server, code),
        )
    )


def banned_players(db: Sql, code: str, now: float) -> list[int]:
    rows = db.rows(
        """SELECT player FROM entrants WHERE tournament = ? AND EXISTS (
            SELECT 1 FROM bans WHERE target = 'player ' || player AND until > ?)""",
        *(code, now),
    )
    return [player for (player,) in rows]


def ratings_of(db: Sql, code: str, game: str) -> dict[int, int]:
    query = """SELECT player, rating FROM entrants JOIN ratings USING (player)
        WHERE tournament = ? AND game = ?"""
    return dict(db.rows(query, code, game))


def without_deadline(db: Sql, codes: list[str]) -> list[str]:
    """Those of the rooms in which no flag will fall: they are gone, or no person is to move."""
    padded = codes + [""] * (_MOST_BOARDS - len(codes))  # so that one statement serves any count
    marks = ", ".join("?" * len(padded))
    query = f"SELECT code FROM rooms WHERE wake IS NOT NULL AND code IN ({marks})"
    found = {code for (code,) in db.rows(query, *padded)}
    return [code for code in codes if code not in found]


def neglected(db: Sql, cutoff: float) -> list[str]:
    """The unfinished tournaments that have waited for their organisers since before `cutoff`."""
    query = "SELECT code FROM tournaments WHERE finished = 0 AND active = 0 AND changed < ?"
    return [code for (code,) in db.rows(query, cutoff)]


def expired(db: Sql, cutoff: float, unplayed_cutoff: float) -> list[str]:
    """Finished tournaments to delete. Those that never began have their own cutoff."""
    rows = db.rows(
        """SELECT code FROM tournaments WHERE finished = 1 AND active = 0 AND (changed < ? OR
            changed < ? AND NOT EXISTS (
                SELECT 1 FROM tournament_parts WHERE tournament = code AND part = 0))""",
        *(cutoff, unplayed_cutoff),
    )
    return [code for (code,) in rows]


def delete(db: Sql, code: str) -> None:
    db.run("DELETE FROM tournaments WHERE code = ?", code)
    for table in "tournament_parts", "entrants", "endings":
        db.run(f"DELETE FROM {table} WHERE tournament = ?", code)
