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
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    found += map(Path, filter(None, [shutil.which("initdb")]))
    return found[0].parent if found else None


class Postgres:
    def __init__(self, folder, user, primary=None):
        """With a `primary`, this is a standby of it."""
        self._folder, self._user = folder, user
        self._numbers = count()
        if primary:
            source = "-h", "127.0.0.1", "-p", str(primary.port)
            self._run("pg_basebackup", *source, "-U", "tests", "-R", "-c", "fast", "--no-sync")
        else:
            self._run("initdb", "-U", "tests", "-A", "trust", "-E", "UTF8", "--locale=C", "-N")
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

    def promote(self):
        self._run("pg_ctl", "promote", "-w")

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
def running_postgres(primary=None):
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL will not run as root
    with tempfile.TemporaryDirectory(prefix="pencilgames-postgres-") as folder:
        if user:
            shutil.chown(folder, user)
        postgres = Postgres(Path(folder), user, primary)
        try:
            postgres.start()
            yield postgres
        finally:
            postgres.crash()
            postgres._reserved.close()
