"""Finished games: each player's history, and records."""

import time
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct

from pencilgames.protocol.errors import Refused, quote
from pencilgames.protocol.game import Outcome
from pencilgames.protocol.games import find_game
from pencilgames.protocol.messages import History, PastGame, RecordText
from pencilgames.protocol.record import Act, Record, write_record
from pencilgames.protocol.text import name_key, printable
from pencilgames.server.model.room import Deal, Occupant, Room
from pencilgames.server.store.sql import Sql

PAGE = 50

_SHOWN = """(private = 0 OR EXISTS (
    SELECT 1 FROM history AS own WHERE own.player = ? AND own.game = games.id))"""


class StoredGame(Struct, frozen=True, array_like=True, gc=False):
    game: str
    options: dict[str, Any]
    deal: Deal
    acts: tuple[Act, ...]
    outcome: Outcome
    ended: float


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(StoredGame).decode


def add(db: Sql, rooms: Sequence[Room]) -> None:
    """Keep the game that each of `rooms` has just finished."""
    games, history, now = [], [], time.time()
    for number, room in zip(db.game_ids(len(rooms)), rooms, strict=True):
        table, play = room.table, room.play
        assert play and play.state.outcome
        outcome = play.state.outcome
        game = StoredGame(table.game, table.options, play.deal, play.acts, outcome, now)
        games.append((number, int(table.private), _encode(game)))
        history += [(who.id, number) for who in play.deal.players if not who.level]
    db.insert("games", games)
    db.insert("history", history)


def history(db: Sql, asker: Occupant, name: str | None, before: int | None) -> History:
    """A page of someone's games. Those from private rooms show only to their own players."""
    player, shown_name = asker.id, asker.name
    if name is not None:
        found = db.rows("SELECT id, name FROM players WHERE claim = ?", name_key(printable(name)))
        if not found:
            raise Refused("not_found", f"No player is called {quote(name)}. Check the spelling.")
        player, shown_name = found[0]
    rows = db.rows(
        f"""SELECT id, games.game FROM history JOIN games ON games.id = history.game
        WHERE player = ? AND history.game < ? AND {_SHOWN} ORDER BY history.game DESC LIMIT ?""",
        *(player, 2**63 - 1 if before is None else before, asker.id, PAGE + 1),
    )
    games = tuple(_summary(number, _decode(data)) for number, data in rows[:PAGE])
    return History(shown_name, games, games[-1].record if len(rows) > PAGE else None)


def _summary(number: int, game: StoredGame) -> PastGame:
    names = tuple(who.name for who in game.deal.players)
    bots = tuple(seat for seat, who in enumerate(game.deal.players) if who.bot)
    return PastGame(number, game.game, names, bots, game.outcome, game.deal.rated, game.ended)


def record(db: Sql, asker: Occupant, number: int) -> RecordText:
    rows = db.rows(f"SELECT game FROM games WHERE id = ? AND {_SHOWN}", number, asker.id)
    if not rows:
        raise Refused("not_found", f"There is no record {number}. Pick one from a history.")
    game = _decode(rows[0][0])
    whole = Record(
        game.game,
        game.options,
        tuple(who.name for who in game.deal.players),
        game.deal.first,
        game.deal.seed,
        game.acts,
        game.outcome,
        find_game(game.game).commitment(game.deal.seed),
        time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(game.ended)),
    )
    return RecordText(write_record(whole))
