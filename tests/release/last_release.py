"""Release 1.0.0 itself, taken from git, to run beside today's code."""

import io
import os
import re
import subprocess
import sys
import tarfile
import threading
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

COMMIT = "da73e46"
_CLONE = Path(__file__).parents[2]


class Release:
    def __init__(self, folder):
        #: Where `python -m pencilgames` runs it.
        self.scripts = folder / "scripts"

    @contextmanager
    def run(self, *arguments):
        """`pencilgames ARGUMENTS`, with pipes for its input and for all of its output."""
        with subprocess.Popen(
            [sys.executable, "-m", "pencilgames", *map(str, arguments)],
            cwd=self.scripts,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            bufsize=1,
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    @contextmanager
    def serve(self, data):
        """Yields the port of a server on loopback."""
        with self.run("serve", "--host", "127.0.0.1", "--port", 0, "--data", data) as process:
            yield int(read_until(process, r"Serving on 127\.0\.0\.1:(\d+) ")[1])


def read_until(process, pattern):
    seen, giving_up = [], threading.Timer(30, process.kill)
    giving_up.start()
    try:
        for line in process.stdout:
            seen.append(line)
            if match := re.search(pattern, line):
                return match
    finally:
        giving_up.cancel()
    raise AssertionError(f"The program did not say {pattern}:\n{''.join(seen)}")


@cache
def unpack_release(temporary):
    """Where git or the commit is missing the test is skipped, except in CI."""
    command = ["git", "archive", COMMIT, "client", "protocol", "server", "scripts/pencilgames"]
    try:
        made = subprocess.run(command, cwd=_CLONE, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        reason = f"This needs git, and a clone that has commit {COMMIT}: git fetch --unshallow"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    folder = temporary / "last-release"
    with tarfile.open(fileobj=io.BytesIO(made.stdout)) as archive:
        archive.extraction_filter = lambda member, path: member
        archive.extractall(folder)
    return Release(folder)
