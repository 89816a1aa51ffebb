"""The store's interface, on PostgreSQL."""

import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from itertools import count
from typing import Any, TypeVar

import psycopg
import trio

from pencilgames.protocol.errors import Refused
from pencilgames.server.model.events import Resync
from pencilgames.server.scheduler import Scheduler, payer
from pencilgames.server.store.base import Store
from pencilgames.server.store.postgres import feed, servers, setup
from pencilgames.server.store.postgres.pool import Pool
from pencilgames.server.store.postgres.transaction import PostgresSql
from pencilgames.server.store.sql import Sql

T = TypeVar("T")

_TRIES = 5
_BEAT_SECONDS = 1
_BEATS_BETWEEN_PRUNES = 15


class PostgresStore(Store):
    shared = True

    def __init__(self, url: str, durable: bool, scheduler: Scheduler) -> None:
        """Connects and migrates, which blocks: call it on a thread."""
        self._server = secrets.randbits(62)
        name = servers.session_name(self._server)
        self._arguments: dict[str, Any] = setup.read_url(url) | {"application_name": name}
        with setup.prepared(self._arguments) as (connection, self._columns):
            db = self._sql(connection)
            scheduler.set_time(servers.shared_time(db))
            super().__init__(scheduler)
            self.resumed = servers.join(db, self.now())
            last_read = dict(db.rows("SELECT id, posted FROM servers"))
        self._feed = feed.EventFeed(self._server, last_read)
        self._buried = 0
        self._pool = Pool(self._arguments, durable)

    def _sql(self, connection: psycopg.Connection) -> PostgresSql:
        return PostgresSql(connection, self._server, self._columns)

    def _transact(self, work: Callable[[Sql], T], done: Callable[[T | Exception], None]) -> None:
        async def commit() -> None:
            attempt = partial(self._attempt, work, _TRIES)
            try:
                result, number, self._buried = await self._pool.run(attempt, writing=True)
            except Exception as error:
                return done(error)
            if number:
                self._feed.sent(number)
            return done(result)

        self.scheduler.spawn(commit)

    def _attempt(
        self, work: Callable[[Sql], T], tries: int, connection: psycopg.Connection
    ) -> tuple[T, int | None, int]:
        db = self._sql(connection)
        connection.execute("BEGIN")
        try:
            result = work(db)
            number, buried = feed.post(db, self.resumed, self.now())
        except (psycopg.errors.UniqueViolation, psycopg.errors.DeadlockDetected):
            if tries == 1:
                raise
            connection.rollback()  # another server was first, and a second try will see that
            return self._attempt(work, tries - 1, connection)
        # Inside the transaction, NOTIFY would make all servers' commits queue for one lock.
        hint = f"; NOTIFY {feed.CHANNEL}, '{self._server}'" if db.posted else ""
        connection.execute(f"COMMIT{hint}".encode(), prepare=False)
        return result, number if db.posted else None, buried

    async def _query(self, work: Callable[[Sql], T], is_long: bool) -> T:
        client = payer.get()

        def timed(connection: psycopg.Connection) -> tuple[T, float]:
            began = time.perf_counter()
            return work(self._sql(connection)), time.perf_counter() - began

        result, seconds = await self._pool.run(timed)
        if client:
            client.charge(seconds)
        return result

    async def catch_up(self) -> None:
        await self._feed.catch_up()

    async def run(self) -> None:
        self.events.dispatch(Resync())
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._feed.follow, self)
            nursery.start_soon(self._feed.listen, partial(psycopg.connect, **self._arguments))
            await self._beat()

    async def _beat(self) -> None:
        """Commit once a second to show that this server is alive, and tidy up in that commit."""
        buried, started = 0, self.resumed
        for beat in count(1):
            # After an outage, the others need time to come back too.
            since_outage = self.now() - self.resumed
            settled = self.resumed == started or since_outage > servers.SILENCE_SECONDS
            with suppress(Refused):
                if settled and not self.failing and beat % _BEATS_BETWEEN_PRUNES:
                    for departure in await self.write(servers.sign_out_dead, self.now()):
                        self.events.dispatch(departure)
                else:
                    await self.write(servers.prune)
            if buried != self._buried:  # the others took this server for dead
                buried = self._buried
                self.events.dispatch(Resync())
            await trio.sleep(_BEAT_SECONDS)

    def close(self) -> None:
        self._pool.close()


@asynccontextmanager
async def open_postgres(
    url: str, durable: bool, scheduler: Scheduler
) -> AsyncIterator[PostgresStore]:
    with closing(await trio.to_thread.run_sync(PostgresStore, url, durable, scheduler)) as store:
        yield store
