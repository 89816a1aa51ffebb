"""Timed bans of players and addresses."""

import time

from pencilgames.protocol.errors import Refused
from pencilgames.server.store.sql import Sql


def check(db: Sql, player: int, address: str, now: float) -> None:
    query = "SELECT until, reason FROM bans WHERE target IN (?, ?) AND until > ?"
    if bans := db.rows(query, f"player {player}", f"address {address}", now):
        raise Refused("banned", describe(*max(bans)))


def describe(until: float, reason: str) -> str:
    when = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(until))
    return f"You are banned from this server until {when}." + (reason and f" Reason: {reason}")
