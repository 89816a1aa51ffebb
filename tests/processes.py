"""Finding the processes that a test has started, however they were orphaned."""

import os
import select
from contextlib import suppress
from pathlib import Path


def started_here(containing=""):
    """Their ids. They are known by the home that conftest gives each test."""
    mark = f"XDG_STATE_HOME={os.environ['XDG_STATE_HOME']}\0".encode()
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            ours = mark in (folder / "environ").read_bytes()
            if ours and containing.encode() in (folder / "cmdline").read_bytes():
                found.append(int(folder.name))
    return found


def all_end():
    """Waits for each of them to end, and says whether they did."""
    for pid in started_here():
        with suppress(ProcessLookupError), open(os.pidfd_open(pid), "rb") as handle:
            select.select([handle], [], [], 20)
    return not started_here()
