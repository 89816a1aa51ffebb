"""How servers hear of one another's commits.

Each commit adds one numbered row of bulletins. A server commits one transaction at a time, so its
numbers appear in order and a reader needs only the last that it has seen of each. NOTIFY says when
to look; without it, looking once a second is merely slower.
"""

from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

import msgspec
import psycopg
import trio

from pencilgames.protocol.errors import Refused
from pencilgames.server.model.events import AnyBulletin, Entries
from pencilgames.server.store.base import Listener, Store, unavailable
from pencilgames.server.store.postgres.transaction import PostgresSql
from pencilgames.server.store.sql import Sql

CHANNEL = "pencilgames"

_POLL_SECONDS = 1
_POST = """
    WITH me AS (
        INSERT INTO servers AS old VALUES (?, ?, clock_timestamp(), ?)
        ON CONFLICT (id) DO UPDATE SET posted = old.posted + excluded.posted,
            seen = excluded.seen, resumed = excluded.resumed, alive = true
        RETURNING id, posted, seen, buried
    ), row AS (INSERT INTO bulletins SELECT id, posted, seen, ? FROM me WHERE ?)
    SELECT posted, buried FROM me"""
_FETCH = """
    SELECT id, posted, data FROM servers
    LEFT JOIN unnest(?::bigint[], ?::bigint[]) AS known (id, heard) USING (id)
    LEFT JOIN LATERAL (
        SELECT made, data FROM bulletins WHERE server = id AND number > coalesce(heard, 0) OFFSET 0
    ) AS new ON true
    ORDER BY made"""

_encode = msgspec.msgpack.Encoder().encode
_split = msgspec.msgpack.Decoder(list[msgspec.Raw]).decode
_decode = msgspec.msgpack.Decoder(AnyBulletin).decode


def post(db: PostgresSql, resumed: float) -> tuple[int, int]:
    """End a transaction with its bulletins and a sign of life. Returns `posted` and `buried`."""
    has_news = bool(db.posted)
    posted, buried = db.rows(
        _POST, db.server, int(has_news), resumed, _encode(db.posted), has_news
    )[0]
    return posted, buried


def _fetch(db: Sql, heard: dict[int, int]) -> list[Any]:
    return db.rows(_FETCH, list(heard), list(heard.values()))


class News:
    def __init__(self, server: int, heard: dict[int, int]) -> None:
        """`heard` holds the number of the last bulletin that is known of each server."""
        self._server = server
        self._heard = heard
        self._wanted = trio.Event()
        self._next = _Round()

    def sent(self, number: int) -> None:
        """Skip our own bulletin. One whose commit seemed to fail is read like anyone else's."""
        if self._heard.get(self._server) == number - 1:
            self._heard[self._server] = number

    async def catch_up(self) -> None:
        self._wanted.set()
        awaited = self._next
        await awaited.over.wait()
        if awaited.failed:
            raise unavailable()

    async def follow(self, store: Store, listener: Listener) -> None:
        while True:
            with trio.move_on_after(_POLL_SECONDS):
                await self._wanted.wait()
            self._wanted, current, self._next = trio.Event(), self._next, _Round()
            heard = dict(self._heard)
            try:
                rows = await store.read(_fetch, heard)
            except Refused:
                current.failed = True
            else:
                self._deliver(rows, heard, listener)
            current.over.set()

    def _deliver(self, rows: list[Any], heard: dict[int, int], listener: Listener) -> None:
        posted = {server: number for server, number, _ in rows}
        for server, _, data in rows:
            if data is not None:
                heard[server] = heard.get(server, 0) + 1
                for part in _split(data):
                    with suppress(msgspec.ValidationError):  # a newer release's, in an upgrade
                        bulletin = _decode(part)
                        if server != self._server or isinstance(bulletin, Entries):
                            listener.hear(bulletin)
        missed = any(heard.get(server, 0) != number for server, number in posted.items())
        if missed:
            listener.recover()
        elif self._server in posted:
            posted[self._server] = max(posted[self._server], self._heard.get(self._server, 0))
        self._heard = posted

    async def take_hints(self, connect: Callable[[], psycopg.Connection]) -> None:
        def listen() -> psycopg.Connection:
            connection = connect()
            connection.execute(f"LISTEN {CHANNEL}")
            return connection

        own = str(self._server).encode()
        while True:
            with suppress(psycopg.Error):
                connection = await trio.to_thread.run_sync(listen, abandon_on_cancel=True)
                with closing(connection):
                    line = connection.pgconn
                    self._wanted.set()
                    while True:
                        await trio.lowlevel.wait_readable(line.socket)
                        line.consume_input()
                        while hint := line.notifies():
                            if hint.extra != own:
                                self._wanted.set()
            await trio.sleep(_POLL_SECONDS)


class _Round:
    """One reading of the news."""

    def __init__(self) -> None:
        self.over = trio.Event()
        self.failed = False
