"""Timed bans of players and addresses."""

import time

from msgspec import Struct

from pencilgames.protocol.errors import Refused
from pencilgames.server.store.sql import Sql


class Ban(Struct, frozen=True):
    """`target` is `player ID` or `address ADDRESS`. `name` is the player's, or the address."""

    target: str
    name: str
    until: float
    reason: str

    @property
    def kind(self) -> str:
        return self.target.partition(" ")[0]


def of_player(player: int) -> str:
    return f"player {player}"


def of_address(address: str) -> str:
    return f"address {address}"


def check(db: Sql, player: int, address: str, now: float) -> None:
    query = "SELECT until, reason FROM bans WHERE target IN (?, ?) AND until > ?"
    if bans := db.rows(query, of_player(player), of_address(address), now):
        raise Refused("banned", describe(*max(bans)))


def spell_time(when: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(when))


def describe(until: float, reason: str) -> str:
    when = spell_time(until)
    return f"You are banned from this server until {when}." + (reason and f" Reason: {reason}")


def impose(db: Sql, ban: Ban) -> None:
    """A new ban takes the place of the target's old one."""
    db.run(
        """INSERT INTO bans VALUES (?, ?, ?, ?) ON CONFLICT (target) DO UPDATE
        SET name = excluded.name, until = excluded.until, reason = excluded.reason""",
        *(ban.target, ban.name, ban.until, ban.reason),
    )


def lift(db: Sql, bans: list[Ban]) -> None:
    db.each("DELETE FROM bans WHERE target = ANY(?)", keys=[ban.target for ban in bans])


def in_force(db: Sql, now: float) -> list[Ban]:
    query = "SELECT target, name, until, reason FROM bans WHERE until > ? ORDER BY until"
    return [Ban(*row) for row in db.rows(query, now)]
