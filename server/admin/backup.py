"""Backups. They are made by the operator's own process, outside the server's sandbox."""

import os
import shutil
import subprocess
import time
from pathlib import Path

from pencilgames.protocol.errors import Failure
from pencilgames.server.settings import urls
from pencilgames.server.store import sqlite


def back_up(data: Path, database: str, target: Path) -> str:
    """Copy the store as it is at one instant, to a new file or into a folder. Says what it did."""
    if os.path.isdir(target):
        stamp = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
        target /= f"pencilgames-{stamp}.{'dump' if database else 'db'}"
    if os.path.lexists(target):
        raise Failure(f"{target} exists already. Name a new file, or a folder.")
    if not os.path.isdir(target.parent):
        raise Failure(f"There is no folder {target.parent}. Make it first.")
    source = data / sqlite.FILE_NAME
    if database:
        _dump(database, target)
    elif os.path.isfile(source):
        sqlite.back_up(source, target)
    else:
        raise Failure(f"There is no {source}. Give the server's --config or --data.")
    return f"Backed up {urls.without_passwords(database) or source} to {target}"


def _dump(url: str, target: Path) -> None:
    if not (program := shutil.which("pg_dump")):
        raise Failure(
            "A backup of PostgreSQL needs pg_dump. Install PostgreSQL's client programs, or run "
            "`pg_dump --format=custom --file=FILE DATABASE` on the database's machine."
        )
    # Any user can see a command line, so the password goes in the environment.
    url, password = urls.split_password(url)
    environment = os.environ | ({"PGPASSWORD": password} if password else {})
    partial = target.with_name(target.name + ".partial")
    command = [program, "--format=custom", "--no-password", f"--file={partial}", f"--dbname={url}"]
    try:
        partial.unlink(missing_ok=True)
        partial.touch(0o600)
        done = subprocess.run(command, env=environment, stderr=subprocess.PIPE, errors="replace")
        if done.returncode:
            partial.unlink()
            raise Failure(f"Could not write a backup. {' '.join(done.stderr.split())}")
        partial.replace(target)
    except OSError as error:
        raise Failure(f"Could not write a backup to {target}: {error.strerror}.") from None
