"""Reading a file that someone named, within a limit on its size."""

import errno
import os
import select
import sys
import time
from io import FileIO

KIB, MIB = 2**10, 2**20

#: Seconds to wait for a program to open a pipe, and then for it to finish writing.
_WRITER_SECONDS, _PIPE_SECONDS = 0.2, 10.0


def read_limited(path: str | os.PathLike[str], limit: int) -> bytes:
    """A file's bytes, or an `OSError` whose `strerror` can follow "Cannot read FILE: ".

    It refuses more than `limit` bytes, a terminal, and a pipe that nothing writes to. A pipe that
    is being written, such as a shell's `<(command)`, is read like a file.
    """
    with FileIO(path, opener=_open_without_waiting) as file:
        if file.isatty() and os.fspath(path).lower() != os.devnull:
            raise OSError(errno.EINVAL, "it is a terminal, not a file")
        data, deadline = bytearray(), time.monotonic() + _PIPE_SECONDS
        while len(data) <= limit:
            part: bytes | None = file.read(min(MIB, limit + 1 - len(data)))
            if part is None:  # a pipe whose writer has not caught up
                if not _is_readable(file, deadline - time.monotonic()):
                    raise OSError(errno.ETIMEDOUT, "it is a pipe or device that does not end")
            elif part:
                data += part
            elif data or file.seekable():
                return bytes(data)
            elif _is_readable(file, _WRITER_SECONDS) and (part := file.read(1)):
                data += part
            else:
                raise OSError(errno.EPIPE, "it is a pipe that nothing writes to")
    size = f"{limit / MIB:g} MiB" if limit >= MIB else f"{limit / KIB:g} KiB"
    raise OSError(errno.EFBIG, f"it is too large, at over {size}")


def _open_without_waiting(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOCTTY", 0))


def _is_readable(file: FileIO, seconds: float) -> bool:
    # Windows can wait only for sockets, and its reads have already waited.
    return (
        sys.platform != "win32" and seconds > 0 and bool(select.select([file], [], [], seconds)[0])
    )
