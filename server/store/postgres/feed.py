"""How servers hear of one another's commits.

Each commit adds one numbered row of events. A server commits one transaction at a time, so its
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
from pencilgames.server.model.events import AnyEvent, Entries, EventBus, Resync
from pencilgames.server.store.base import Store, unavailable
from pencilgames.server.store.postgres.transaction import PostgresSql
from pencilgames.server.store.sql import Sql

CHANNEL = "pencilgames"

_POLL_SECONDS = 1
_POST = """
    WITH me AS (
        INSERT INTO servers AS old (id, posted, seen, resumed, own_time)
        VALUES (?, ?, clock_timestamp(), ?, ?)
        ON CONFLICT (id) DO UPDATE SET posted = old.posted + excluded.posted,
            seen = excluded.seen, resumed = excluded.resumed, own_time = excluded.own_time,
            alive = true
        RETURNING id, posted, seen, buried
    ), row AS (INSERT INTO bulletins SELECT id, posted, seen, ? FROM me WHERE ?)
    SELECT posted, buried FROM me"""
_FETCH = """
    SELECT id, posted, data FROM servers
    LEFT JOIN unnest(?::bigint[], ?::bigint[]) AS known (id, last) USING (id)
    LEFT JOIN LATERAL (
        SELECT made, data FROM bulletins WHERE server = id AND number > coalesce(last, 0) OFFSET 0
    ) AS new ON true
    ORDER BY made"""

_encode = msgspec.msgpack.Encoder().encode
_split = msgspec.msgpack.Decoder(list[msgspec.Raw]).decode
_decode = msgspec.msgpack.Decoder(AnyEvent).decode


def post(db: PostgresSql, resumed: float, now: float) -> tuple[int, int]:
    """End a transaction with its events and a sign of life. Returns `posted` and `buried`."""
    has_events = bool(db.posted)
    posted, buried = db.rows(
        _POST, db.server, int(has_events), resumed, now, _encode(db.posted), has_events
    )[0]
    return posted, buried


def _fetch(db: Sql, last_read: dict[int, int]) -> list[Any]:
    return db.rows(_FETCH, list(last_read), list(last_read.values()))


class EventFeed:
    def __init__(self, server: int, last_read: dict[int, int]) -> None:
        """`last_read` holds the number of the last event that is known of each server."""
        self._server = server
        self._last_read = last_read
        self._wanted = trio.Event()
        self._next = _Round()

    def sent(self, number: int) -> None:
        """Skip our own event. One whose commit seemed to fail is read like anyone else's."""
        if self._last_read.get(self._server) == number - 1:
            self._last_read[self._server] = number

    async def catch_up(self) -> None:
        self._wanted.set()
        awaited = self._next
        await awaited.over.wait()
        if awaited.failed:
            raise unavailable()

    async def follow(self, store: Store) -> None:
        while True:
            with trio.move_on_after(_POLL_SECONDS):
                await self._wanted.wait()
            self._wanted, current, self._next = trio.Event(), self._next, _Round()
            last_read = dict(self._last_read)
            try:
                rows = await store.read(_fetch, last_read)
            except Refused:
                current.failed = True
            else:
                self._deliver(rows, last_read, store.events)
            current.over.set()

    def _deliver(self, rows: list[Any], last_read: dict[int, int], events: EventBus) -> None:
        posted = {server: number for server, number, _ in rows}
        for server, _, data in rows:
            if data is not None:
                last_read[server] = last_read.get(server, 0) + 1
                for part in _split(data):
                    with suppress(msgspec.ValidationError):  # a newer release's, in an upgrade
                        event = _decode(part)
                        if server != self._server or isinstance(event, Entries):
                            events.dispatch(event)
        missed = any(last_read.get(server, 0) != number for server, number in posted.items())
        if missed:
            events.dispatch(Resync())
        elif self._server in posted:
            posted[self._server] = max(posted[self._server], self._last_read.get(self._server, 0))
        self._last_read = posted

    async def listen(self, connect: Callable[[], psycopg.Connection]) -> None:
        def subscribe() -> psycopg.Connection:
            connection = connect()
            connection.execute(f"LISTEN {CHANNEL}")
            return connection

        own = str(self._server).encode()
        while True:
            with suppress(psycopg.Error):
                connection = await trio.to_thread.run_sync(subscribe, abandon_on_cancel=True)
                with closing(connection):
                    pgconn = connection.pgconn
                    self._wanted.set()
                    while True:
                        await trio.lowlevel.wait_readable(pgconn.socket)
                        pgconn.consume_input()
                        while hint := pgconn.notifies():
                            if hint.extra != own:
                                self._wanted.set()
            await trio.sleep(_POLL_SECONDS)


class _Round:
    """One reading of the feed."""

    def __init__(self) -> None:
        self.over = trio.Event()
        self.failed = False
