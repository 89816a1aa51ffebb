"""psycopg's pool, used from worker threads so that trio never waits for the database."""

import logging
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import psycopg
import trio
from psycopg.errors import InsufficientPrivilege, ReadOnlySqlTransaction
from psycopg_pool import ConnectionPool

from pencilgames.server.store.base import StoreError
from pencilgames.server.store.postgres.setup import explain

T = TypeVar("T")

logging.getLogger("psycopg.pool").setLevel(logging.ERROR)  # or it warns of each retry in an outage

#: The statement is at fault in these, and not the database.
_BUGS = psycopg.IntegrityError, psycopg.DataError, psycopg.ProgrammingError
_READERS = 4
_DEADLINE_SECONDS = 5
#: How long to wait for a connection when the last try failed, so that refusals are quick.
_HASTY_SECONDS = 0.25
# Rooms' tables swell and shrink faster than their statistics follow, and every query has an index.
_SETTINGS = """
    SET idle_in_transaction_session_timeout = '1s'; SET statement_timeout = '4s';
    SET default_transaction_isolation = 'read committed'; SET enable_seqscan = off; SET jit = off;
"""
_DURABLE = """SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'"""


class Pool:
    def __init__(self, arguments: dict[str, Any], durable: bool) -> None:
        settings = _SETTINGS + (_DURABLE if durable else "SET synchronous_commit = off")

        def configure(connection: psycopg.Connection) -> None:
            connection.execute(settings.encode())

        self._pool = ConnectionPool(
            kwargs=arguments,
            min_size=2,
            max_size=_READERS + 1,
            configure=configure,
            reconnect_timeout=0.5,  # it starts again on demand, where it would back off for minutes
            open=True,
        )
        self._readers = trio.CapacityLimiter(_READERS)
        self._writer = trio.CapacityLimiter(1)
        self._broken = False

    async def run(self, work: Callable[[psycopg.Connection], T], *, writing: bool = False) -> T:
        """Call `work` with a connection, or raise `StoreError`."""
        call = _Call()
        async with self._writer if writing else self._readers:
            try:
                with trio.move_on_after(_DEADLINE_SECONDS):
                    return await trio.to_thread.run_sync(
                        self._run, work, call, abandon_on_cancel=True
                    )
            finally:
                call.cut()
        self._fail()
        raise StoreError(f"PostgreSQL gave no answer in {_DEADLINE_SECONDS} seconds")

    def _run(self, work: Callable[[psycopg.Connection], T], call: "_Call") -> T:
        try:
            patience = _HASTY_SECONDS if self._broken else _DEADLINE_SECONDS
            with self._pool.connection(patience) as connection:
                call.use(connection)
                try:
                    result = work(connection)
                except ReadOnlySqlTransaction:  # after a failover, the primary is another host
                    self._fail()
                    raise
                finally:
                    call.use(None)
                    if connection.broken:
                        self._fail()
        except psycopg.Error as error:
            if isinstance(error, _BUGS) and not isinstance(error, InsufficientPrivilege):
                raise
            raise StoreError(explain(error)) from None
        self._broken = False
        return result

    def _fail(self) -> None:
        """The idle connections have probably gone the same way."""
        self._broken = True
        self._pool.drain()

    def close(self) -> None:
        self._pool.close(timeout=0)


class _Call:
    """Lets trio break off a call in a thread, which a frozen database would hold for good."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._descriptor: int | None = None
        self._is_cut = False

    def use(self, connection: psycopg.Connection | None) -> None:
        with self._lock:
            if connection and self._is_cut:
                raise StoreError("the call was given up")
            self._descriptor = connection.fileno() if connection else None

    def cut(self) -> None:
        with self._lock, suppress(OSError):
            self._is_cut = True
            if self._descriptor is not None:
                with socket.socket(fileno=os.dup(self._descriptor)) as sock:
                    sock.shutdown(socket.SHUT_RDWR)
