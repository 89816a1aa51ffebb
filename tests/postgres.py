"""A PostgreSQL of the tests' own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path


def find_programs():
    """The folder that holds initdb and pg_ctl, if there is one."""
    found = [*map(Path, filter(None, [shutil.which("initdb")]))]
    found += sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    return found[0].parent if found else None


class Postgres:
    def __init__(self, folder, user):
        self._folder, self._user = folder, user
        self._numbers = count()
        self._run("initdb", "-U", "tests", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        # Bound but never listening, this keeps the port ours while PostgreSQL is stopped.
        self._reserved = socket.socket()
        self._reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reserved.bind(("127.0.0.1", 0))
        self.port = self._reserved.getsockname()[1]

    def _run(self, program, *arguments, check=True):
        command = [find_programs() / program, "-D", self._folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, capture_output=True, check=check)

    def start(self):
        settings = f"-h 127.0.0.1 -p {self.port} -k '' -c fsync=off -c shared_buffers=16MB"
        self._run("pg_ctl", "start", "-w", "-l", self._folder / "log", "-o", settings)

    def crash(self):
        self._run("pg_ctl", "stop", "-w", "-m", "immediate", check=False)

    def new_database(self):
        name = f"test{next(self._numbers)}"
        sql(url := f"postgresql://tests@127.0.0.1:{self.port}/postgres", f"CREATE DATABASE {name}")
        return url.removesuffix("postgres") + name


def sql(url, statement, *arguments):
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement, arguments or None)
        return cursor.fetchall() if cursor.description else None


@contextmanager
def running_postgres():
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root
    with tempfile.TemporaryDirectory(prefix="pencilgames-postgres-") as folder:
        if user:
            shutil.chown(folder, user)
        postgres = Postgres(Path(folder), user)
        try:
            postgres.start()
            yield postgres
        finally:
            postgres.crash()
            postgres._reserved.close()
