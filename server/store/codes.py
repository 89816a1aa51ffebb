"""Codes that stand in for a token: one-time device codes, and the roster's entry codes.

Only their hashes are stored. An entry code has no `until`, and having one is being on the roster.
"""

import secrets

from pencilgames.protocol.errors import Refused
from pencilgames.protocol.identity import token_hash
from pencilgames.server.model.codes import ALPHABET
from pencilgames.server.store.sql import Sql

_DEVICE_LENGTH, _ENTRY_LENGTH = 8, 12


def _hashed(code: str) -> bytes:
    return token_hash("".join(filter(str.isalnum, code)).upper())


def issue(db: Sql, player: int, until: float | None) -> str:
    """A new code, which ends the player's last one of its kind."""
    length, kind = (_DEVICE_LENGTH, "NOT NULL") if until else (_ENTRY_LENGTH, "NULL")
    code = "-".join("".join(secrets.choice(ALPHABET) for _ in range(4)) for _ in range(length // 4))
    db.run(f"DELETE FROM codes WHERE player = ? AND until IS {kind}", player)
    db.insert("codes", [(_hashed(code), player, until)])
    return code


def owner_of(db: Sql, code: str, now: float) -> int:
    query = (
        f"SELECT player FROM codes WHERE code = ? AND (until IS NULL OR until > ?){db.for_update}"
    )
    if not (rows := db.rows(query, _hashed(code), now)):
        raise Refused("bad_code", "That code is wrong, used or too old. Check it, or get another.")
    return int(rows[0][0])


def use_up(db: Sql, player: int) -> None:
    db.run("DELETE FROM codes WHERE player = ? AND until IS NOT NULL", player)


def is_on_roster(db: Sql, player: int) -> bool:
    return bool(db.rows("SELECT 1 FROM codes WHERE player = ? AND until IS NULL", player))


def take_off_roster(db: Sql, player: int) -> bool:
    return bool(db.run("DELETE FROM codes WHERE player = ? AND until IS NULL", player))


def roster(db: Sql) -> list[str]:
    query = "SELECT name FROM codes JOIN players ON id = player WHERE until IS NULL ORDER BY claim"
    return [name for (name,) in db.rows(query)]
