"""Connecting to a database for the first time, and bringing its tables up to date."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from pencilgames.protocol.errors import Failure
from pencilgames.server.store import schema
from pencilgames.server.store.postgres.transaction import PostgresSql

logger = logging.getLogger(__name__)

#: Advisory locks, by their keys.
MIGRATING, TIDYING = (int.from_bytes(name) for name in (b"pncl mig", b"pncl tdy"))

_WORDS = {"id": "BIGINT PRIMARY KEY", "bytes": "BYTEA", "real": "FLOAT8", "clustered": ""}
_FIRST_STEPS = (
    "CREATE TABLE format (version INTEGER NOT NULL)",
    "INSERT INTO format VALUES (0)",
    "CREATE SEQUENCE game_ids",
    # `posted` counts the server's rows of events. `buried` counts the times it was taken for dead,
    # and `alive` is false from then until it next commits.
    """CREATE TABLE servers (
        id BIGINT PRIMARY KEY, posted BIGINT NOT NULL, seen TIMESTAMPTZ NOT NULL,
        resumed FLOAT8 NOT NULL, alive BOOLEAN NOT NULL DEFAULT true,
        buried INTEGER NOT NULL DEFAULT 0)""",
    # The events. A crash may empty this. Servers notice the gap, and read their rooms again.
    """CREATE UNLOGGED TABLE bulletins (
        server BIGINT, number BIGINT, made TIMESTAMPTZ NOT NULL, data BYTEA NOT NULL,
        PRIMARY KEY (server, number))""",
)
#: What only PostgreSQL needs, by the format that first has it.
_OWN_STEPS = {2: "ALTER TABLE servers ADD COLUMN own_time FLOAT8"}
#: For what the URL leaves unsaid: pass over standbys, and give up soon on a host that is silent.
_DEFAULTS = {
    "target_session_attrs": "read-write",
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "keepalives_interval": 1,
    "keepalives_count": 3,
    "tcp_user_timeout": 5000,
}


def read_url(url: str) -> dict[str, Any]:
    """Arguments for `psycopg.connect`."""
    try:
        if not url.startswith(("postgresql://", "postgres://")):
            raise psycopg.ProgrammingError
        return _DEFAULTS | conninfo_to_dict(url) | {"autocommit": True, "client_encoding": "UTF8"}
    except psycopg.Error:  # its message would repeat the URL, password and all
        raise Failure("Write the database as postgresql://USER:PASSWORD@HOST:PORT/NAME.") from None


def explain(error: Exception) -> str:
    """The first line only, since the details quote rows."""
    return "PostgreSQL: " + (str(error).strip().splitlines() or [type(error).__name__])[0]


@contextmanager
def prepared(arguments: dict[str, Any]) -> Iterator[tuple[psycopg.Connection, dict[str, Any]]]:
    """A transaction on current tables, and their columns' types. One server at a time has it."""
    try:
        with psycopg.connect(**arguments) as connection, connection.transaction():
            db = PostgresSql(connection, 0, {})
            db.run("SET idle_in_transaction_session_timeout = '20s'")
            db.run("SELECT pg_advisory_xact_lock(?)", MIGRATING)
            _migrate(db)
            query = """SELECT format_type(atttypid, NULL) FROM pg_attribute
                WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum"""
            yield connection, {t: [kind for (kind,) in db.rows(query, t)] for t in schema.TABLES}
    except psycopg.errors.DuplicateTable as error:
        raise Failure(f"{explain(error)}. Give pencilgames a database of its own.") from None
    except psycopg.Error as error:
        advice = "Check the URL, and that the database is running and lets this user in."
        raise Failure(f"{explain(error)}. {advice}") from None


def _migrate(db: PostgresSql) -> None:
    if db.rows("SHOW server_encoding") != [("UTF8",)]:
        raise Failure("Names may be in any script, so create the database with ENCODING 'UTF8'.")
    is_new = db.rows("SELECT to_regclass('format') IS NULL")[0][0]
    found = 0 if is_new else db.rows("SELECT version FROM format")[0][0]
    if steps := schema.steps_from(found, "The PostgreSQL database", **_WORDS):
        present = [t for t in schema.TABLES if db.rows("SELECT to_regclass(?)", t)[0][0]]
        backups = [f"CREATE TABLE {table}_format_{found} AS TABLE {table}" for table in present]
        if not is_new:
            _check_stopped(db)
            backup = f"the tables named *_format_{found}"
            logger.info("Upgrading the database from format %d. Its backup: %s", found, backup)
        steps += [step for version, step in _OWN_STEPS.items() if version > found]
        for statement in (*(_FIRST_STEPS if is_new else backups), *steps):
            db.run(statement)
        db.run("UPDATE format SET version = ?", len(schema.MIGRATIONS))


def _check_stopped(db: PostgresSql) -> None:
    """A server that went on writing the old format would put rows in the wrong places."""
    query = """SELECT 1 FROM servers JOIN pg_stat_activity
        ON application_name = 'pencilgames ' || servers.id"""
    for _ in range(30):  # the sessions of one that has just stopped take a moment to end
        db.run("SELECT pg_stat_clear_snapshot()")
        if not db.rows(query):
            return
        time.sleep(0.1)
    raise Failure("This release changes the database's format. Stop its other servers first.")
