"""Moving a server from SQLite to PostgreSQL."""

import os
import sqlite3
import time
from pathlib import Path

from pencilgames.protocol.errors import Failure
from pencilgames.server.store import postgres, schema, sqlite


def copy_to_postgres(data: Path, url: str) -> dict[str, int]:
    """Copy everything or nothing into an unused database, and return the rows by table."""
    postgres.check_installed()
    from pencilgames.server.store.postgres import setup

    path = data / sqlite.FILE_NAME
    if not os.path.isfile(path):
        raise Failure(f"Cannot find {path}. Give the server's data folder, as its owner.")
    counts = {}
    with sqlite.open_database(data) as source, setup.prepared(setup.read_url(url)) as (target, _):
        target.execute(f"LOCK TABLE {', '.join(schema.TABLES)}".encode())
        for table in schema.TABLES:
            if target.execute(f"SELECT 1 FROM {table} LIMIT 1".encode()).fetchone():
                raise Failure(f"That database has {table} already. Copy into an empty one.")
        for table in schema.TABLES:
            cursor = target.cursor()
            try:
                with cursor.copy(f"COPY {table} FROM STDIN".encode()) as copy:
                    for row in source.execute(f"SELECT * FROM {table}"):
                        copy.write_row(row)
            except sqlite3.Error as error:
                raise Failure(f"Cannot read {path}: {error}. Copy from a backup.") from None
            counts[table] = cursor.rowcount
        target.execute("UPDATE rooms SET seq = (SELECT max(seq) FROM log WHERE room = code)")
        target.execute(
            "UPDATE players SET server = NULL, seen = %s WHERE server IS NOT NULL", [time.time()]
        )
        target.execute("SELECT setval('game_ids', max(id)) FROM games")
    return counts
