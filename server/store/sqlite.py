"""The embedded store: one SQLite file that one server owns.

Commits are made on the server's own thread. Every move waits for the disk in any case, and
handing each commit to another thread costs more than the commit does.
"""

import logging
import os
import sqlite3
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import trio

from pencilgames.protocol.errors import Failure
from pencilgames.server.model.events import AnyEvent
from pencilgames.server.model.log import Row
from pencilgames.server.scheduler import Scheduler
from pencilgames.server.store import rooms, schema
from pencilgames.server.store.base import Store, StoreError
from pencilgames.server.store.sql import Sql

logger = logging.getLogger(__name__)

T = TypeVar("T")

FILE_NAME = "pencilgames.db"

_APPLICATION_ID = int.from_bytes(b"pncl")
_WORDS = {
    "id": "INTEGER PRIMARY KEY",
    "bytes": "BLOB",
    "real": "REAL",
    "clustered": "WITHOUT ROWID",
}
#: Past this size only the tables of rooms are checked, so that history does not slow a start.
_CHECK_ALL_BYTES = 32 * 2**20
_HEADER_BYTES = 100
# Everyone waits for a checkpoint, so they come often enough to be short. Under heavy load commits
# are few and large, so checkpoints are far apart, and write each page once for many changes.
_CHECKPOINT_COMMITS, _CHECKPOINT_PAGES = 100, 4000
_CACHE_KIB = 8192


class SqliteSql:
    server = 1
    for_update = unless_locked = ""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.emitted: list[AnyEvent] = []
        self._cursor = connection.cursor()

    def rows(self, query: str, *args: object) -> list[Any]:
        return self._cursor.execute(query, args).fetchall()

    def run(self, statement: str, *args: object) -> int:
        return self._cursor.execute(statement, args).rowcount

    def each(self, statement: str, *args: object, keys: Sequence[object]) -> None:
        if keys:
            rows = [(*args, key) for key in keys]
            self._cursor.executemany(statement.replace("ANY(?)", "?"), rows)

    def insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        if rows:
            places = ", ?" * (len(rows[0]) - 1)
            self._cursor.executemany(f"INSERT INTO {table} VALUES (?{places})", rows)

    def game_ids(self, count: int) -> Sequence[int]:
        last = self.rows("SELECT max(id) FROM games")[0][0] or 0
        return range(last + 1, last + 1 + count)

    def overtaken(self, rows: Sequence[Row]) -> set[str]:
        return set()

    def post(self, event: AnyEvent) -> None:
        """There is nobody to tell."""


class SqliteStore(Store):
    def __init__(self, connection: sqlite3.Connection, path: Path, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.path = path
        self._connection = connection
        self._db = SqliteSql(connection)
        self._scans = trio.CapacityLimiter(1)

    async def run(self) -> None:
        """There is none."""

    def _transact(self, work: Callable[[Sql], T], done: Callable[[T | Exception], None]) -> None:
        result: T | Exception
        try:
            self._db.run("BEGIN IMMEDIATE")
            with self._connection:
                result = work(self._db)
        except Exception as error:
            result = StoreError(f"{self.path}: {error}") if _is_outage(error) else error
        done(result)
        if self.commits % _CHECKPOINT_COMMITS == 0:
            self.scheduler.soon(self._checkpoint)

    def _checkpoint(self) -> None:
        with suppress(sqlite3.Error):  # the commits are safe in the WAL, and report a full disk
            self._db.rows("PRAGMA wal_checkpoint(PASSIVE)")

    async def _query(self, work: Callable[[Sql], T], is_long: bool) -> T:
        def in_thread() -> T:
            with _connect(self.path, 1) as connection:
                return work(SqliteSql(connection))

        def in_background() -> Generator[None, None, T]:
            yield from ()
            return work(self._db)

        try:
            if is_long:
                return await trio.to_thread.run_sync(in_thread, limiter=self._scans)
            return await self.scheduler.spread(in_background())
        except sqlite3.Error as error:
            raise StoreError(f"{self.path}: {error}") from None

    async def catch_up(self) -> None:
        """No other server writes here."""


def _is_outage(error: Exception) -> bool:
    """Whether the database is at fault, and not the statement."""
    kinds = sqlite3.DatabaseError, sqlite3.OperationalError
    return type(error) in kinds and getattr(error, "sqlite_errorname", "") != "SQLITE_ERROR"


@contextmanager
def open_sqlite(folder: Path, durable: bool, scheduler: Scheduler) -> Iterator[SqliteStore]:
    path = folder / FILE_NAME
    with open_database(folder) as connection:
        connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        connection.execute(f"PRAGMA fullfsync = {durable}")  # macOS's fsync stops short of the disk
        connection.execute(f"PRAGMA wal_autocheckpoint = {_CHECKPOINT_PAGES}")
        connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        store = SqliteStore(connection, path, scheduler)
        try:
            statement = "UPDATE players SET server = NULL, seen = ? WHERE server IS NOT NULL"
            connection.execute(statement, [scheduler.now()])
            rooms.wake_all(SqliteSql(connection))
        except sqlite3.Error:
            store.mark_failing()  # recovering does the same
        yield store


@contextmanager
def open_database(folder: Path) -> Iterator[sqlite3.Connection]:
    """Lock the folder and open its database, checked and up to date."""
    path = folder / FILE_NAME
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # An open transaction is a lock that every system has, and that dies with its process.
            lock = stack.enter_context(_connect(folder / "lock", 0))
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
            if not path.exists():
                path.touch(0o600)
            found, steps = _inspect(path)
            if found and steps:
                backup = path.with_name(f"{path.stem}-format-{found}.db")
                logger.info("Upgrading the database from format %d. Its backup: %s", found, backup)
                back_up(path, backup)
            connection = stack.enter_context(_connect(path, 0.1))
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute(f"PRAGMA journal_size_limit = {20 * 2**20}")
            if steps:
                _migrate(connection, steps)
        except OSError as error:
            raise Failure(f"Cannot use {folder}: {error.strerror}. Choose another.") from None
        except sqlite3.Error as error:
            raise _explain(error, path) from None
        yield connection


def _connect(path: Path, patience: float) -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(path, timeout=patience, isolation_level=None))


def _explain(error: sqlite3.Error, path: Path) -> Failure:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith("SQLITE_BUSY"):
        return Failure(f"Another server is using {path.parent}. Stop it, or use another folder.")
    if name.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_FULL", "SQLITE_IOERR")):
        return Failure(f"Cannot use {path}: {error}. Check its permissions and the disk's space.")
    return Failure(f"{path} is damaged ({error}). Restore a backup, or move it away to start anew.")


def _inspect(path: Path) -> tuple[int, list[str]]:
    """The database's format, and the statements that bring it up to date; or a refusal.

    This only reads: closing a connection that may write would fold the WAL into the file.
    """
    size, wal = path.stat().st_size, path.with_name(f"{path.name}-wal")
    if size < _HEADER_BYTES:
        # SQLite would take it for a new database, and delete the WAL.
        if size or (wal.exists() and wal.stat().st_size):
            raise sqlite3.DatabaseError("it is cut short")
        return 0, schema.steps_from(0, str(path), **_WORDS)
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as connection:

        def value(query: str) -> Any:
            return connection.execute(query).fetchone()[0]

        found = value("PRAGMA user_version")
        is_new = not found and not value("SELECT count(*) FROM sqlite_master")
        if not is_new and value("PRAGMA application_id") != _APPLICATION_ID:
            raise Failure(f"{path} is not a pencilgames database. Move it away, or use another.")
        steps = schema.steps_from(found, str(path), **_WORDS)
        for scope in ["1"] if size <= _CHECK_ALL_BYTES else ["rooms", "log", "seats"]:
            if (verdict := value(f"PRAGMA quick_check({scope})")) != "ok":
                raise sqlite3.DatabaseError(verdict.splitlines()[-1])
        for table in () if steps else schema.TABLES:
            connection.execute(f"SELECT * FROM {table} LIMIT 0")
    return found, steps


def _migrate(connection: sqlite3.Connection, steps: list[str]) -> None:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        for statement in steps:
            connection.execute(statement)
        connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")


def back_up(path: Path, target: Path) -> None:
    """Copy the database as it is at one instant. The copy gets its name only once it is whole."""
    partial = target.with_name(target.name + ".partial")
    try:
        partial.unlink(missing_ok=True)
        partial.touch(0o600)
        with _connect(path, 5) as source, _connect(partial, 0) as copy:
            source.backup(copy)
        os.replace(partial, target)
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            partial.unlink()
        raise Failure(f"Could not write a backup to {target}: {error}.") from None
