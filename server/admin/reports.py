"""What the admin commands print."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import msgspec
from wcwidth import wcswidth

from pencilgames.protocol.messages import TournamentListing
from pencilgames.protocol.text import printable
from pencilgames.server.admin.durations import spell_span
from pencilgames.server.admin.messages import ServerStatus
from pencilgames.server.store.bans import Ban, spell_time
from pencilgames.server.store.inspection import PlayerLine, RoomLine
from pencilgames.server.store.lobby import KeptChat

_ROOMS_SHOWN = 5


def as_json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value)).decode()


def status(server: ServerStatus) -> str:
    def switch(on: bool) -> str:
        return "on" if on else "off"

    up, totals = spell_span(server.uptime), server.totals
    players = f"{server.players} connected"
    if totals and totals.players != server.players:
        players += f" here, {totals.players} on all servers"
    rows = [
        ("server", f"pencilgames {server.version}, process {server.pid}, up {up}"),
        (
            "address",
            f"{server.address}, TLS {switch(server.tls)}, password {switch(server.password)}",
        ),
        ("config", server.config or "no file"),
        ("store", f"{server.store}, {'working' if server.healthy else 'FAILING'}"),
        ("connections", f"{server.connections} of {server.capacity}"),
        ("players", players),
        ("games", f"{server.games} in play with someone connected"),
    ]
    if totals:
        rows.append(("rooms", ", ".join(f"{count} {kind}" for kind, count in totals.rooms.items())))
        rows.append(("bans", str(totals.bans)))
    logged = f"warnings {server.warnings}, errors {server.errors}"
    rows.append(("since start", f"moves {server.moves}, {logged}"))
    if server.needs_restart:
        rows.append(("restart for", ", ".join(server.needs_restart)))
    return _columns(rows)


def rooms(lines: Sequence[RoomLine]) -> str:
    rows = [
        (
            *(line.room, line.game, line.status),
            "private" if line.private else "rated" if line.rated else "public",
            ", ".join(name or "(empty)" for name in line.players),
        )
        for line in lines
    ]
    return _table("ROOM GAME STATUS KIND PLAYERS", rows, "There are no rooms.")


def tournaments(lines: Sequence[TournamentListing]) -> str:
    rows = [
        (t.tournament, ",".join(t.games), t.format, t.status, str(t.entrants), t.organiser, t.title)
        for t in lines
    ]
    headings = "TOURNAMENT GAME FORMAT STATUS ENTRANTS ORGANISER TITLE"
    return _table(headings, rows, "There is no unfinished tournament.")


def players(lines: Sequence[PlayerLine]) -> str:
    def stay(line: PlayerLine) -> str:
        if not line.address:  # they have only been enrolled
            return "never"
        span = spell_span(time.time() - line.since)
        return span if line.connected else f"left {span} ago"

    def seats(line: PlayerLine) -> str:
        more = len(line.rooms) - _ROOMS_SHOWN
        return " ".join(line.rooms[:_ROOMS_SHOWN]) + (f" and {more} more" if more > 0 else "")

    rows = [
        (line.name, "bot" if line.bot else "person", line.address, stay(line), seats(line))
        for line in lines
    ]
    return _table("NAME KIND ADDRESS CONNECTED ROOMS", rows, "Nobody is connected.")


def bans(lines: Sequence[Ban]) -> str:
    rows = [(ban.name, ban.kind, spell_time(ban.until), ban.reason) for ban in lines]
    return _table("WHO KIND UNTIL REASON", rows, "Nobody is banned.")


def chat(lines: Sequence[KeptChat]) -> str:
    rows = [(spell_time(line.time), line.room or "lobby", line.name, line.text) for line in lines]
    return _table("TIME ROOM NAME TEXT", rows, "No such chat is kept.")


def roster(names: Sequence[str]) -> str:
    return "\n".join(names) or "The roster is empty."


#: For each command that answers with a list, the list's type and its report.
LISTS: dict[str, tuple[type, Callable[[Any], str]]] = {
    "ListRooms": (list[RoomLine], rooms),
    "ListTournaments": (list[TournamentListing], tournaments),
    "ListPlayers": (list[PlayerLine], players),
    "ListBans": (list[Ban], bans),
    "ListChat": (list[KeptChat], chat),
    "ListRoster": (list[str], roster),
}


def entry_codes(codes: dict[str, str]) -> str:
    return _table("NAME CODE", list(codes.items()), "")


def _table(headings: str, rows: Sequence[Sequence[str]], if_empty: str) -> str:
    return _columns([headings.split(), *rows]) if rows else if_empty


def _columns(rows: Iterable[Sequence[str]]) -> str:
    """One line for each row, never wrapped or cut, so that grep works on it."""
    cells = [[(text, wcswidth(text)) for text in map(printable, row)] for row in rows]
    widths = [max(width for _, width in column) + 2 for column in zip(*cells, strict=True)]
    lines = (
        "".join(
            text + " " * (room - width) for (text, width), room in zip(row, widths, strict=True)
        )
        for row in cells
    )
    return "\n".join(line.rstrip() for line in lines)
