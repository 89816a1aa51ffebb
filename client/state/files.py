"""A client's files, which only their user can read, and which all of that user's clients share."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal

from pencilgames.protocol.files import read_limited


def read_if_there(path: Path, limit: int) -> bytes | None:
    """The bytes after any byte-order mark, or None if there is no such file. Raises `OSError`."""
    try:
        return read_limited(path, limit).removeprefix(b"\xef\xbb\xbf")
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_to_disk(path: Path, mode: Literal["ab", "wb"], data: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(path, mode, opener=_open_private) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def replace_whole(path: Path, data: bytes) -> None:
    """A crash leaves either the old file or the new one."""
    write_to_disk(draft := path.with_suffix(".new"), "wb", data)
    draft.replace(path)


@contextmanager
def locked(folder: Path, name: str, *, wait: bool) -> Iterator[bool]:
    """Yields whether the lock was free. Where files cannot be locked, it always is."""
    with ExitStack() as held:
        free = True
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / "locks").mkdir(exist_ok=True)
            _lock(folder / "locks" / name, wait, held)
        except (BlockingIOError, TimeoutError):
            free = False
        except (OSError, NotImplementedError):
            pass
        yield free


def _lock(path: Path, wait: bool, until: ExitStack) -> None:
    """filelock would do on every system, but importing it holds up the first board by 15 ms."""
    if sys.platform == "win32":
        from filelock import FileLock

        until.enter_context(FileLock(path, -1 if wait else 0, 0o600, thread_local=False))
    else:
        import fcntl

        file = until.enter_context(open(path, "ab", opener=_open_private))  # noqa: SIM115
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
