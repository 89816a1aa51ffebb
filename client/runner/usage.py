"""What a process uses together with all that it has started, read from Linux's /proc."""

import os
import sys
import time
from contextlib import suppress
from typing import NamedTuple


class Usage(NamedTuple):
    cpu_seconds: float
    memory_bytes: int


def can_measure_usage() -> bool:
    return sys.platform == "linux" and os.path.exists("/proc/self/stat")


def _read(path: str) -> bytes:
    file = os.open(path, os.O_RDONLY)
    try:
        return os.read(file, 1024)
    finally:
        os.close(file)


def _stat(pid: int) -> list[bytes]:
    """The fields of /proc/PID/stat from the third on, or none if the process is gone."""
    with suppress(OSError):
        return _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()
    return []


class UsageMeter:
    """Counts a process, its descendants, and orphans that have stayed in its process group."""

    def __init__(self, pid: int) -> None:
        self._group = _stat(pid)[2:3]
        self._members = {pid}
        self._known: set[str] = set()
        self._newest = b""
        self._cpu_seconds = self._departed = 0.0

    def read(self) -> Usage:
        if sys.platform != "linux":
            raise NotImplementedError
        self._find_members()
        seconds, ticks, pages = self._departed, 0, 0
        # Parents first: a child that is reaped meanwhile is missed once, and not counted twice.
        for pid in sorted(self._members):
            try:
                stat = _stat(pid)
                ticks += int(stat[13]) + int(stat[14])  # of the children that it has reaped
                pages += int(stat[21])
                seconds += time.clock_gettime(~pid << 3 | 2)  # as clock_getcpuclockid(3) makes it
            except (IndexError, OSError):
                self._members.remove(pid)
        seconds += ticks / os.sysconf("SC_CLK_TCK")
        # The time of a process that no member has reaped stays counted as it was last seen.
        self._departed += max(0, self._cpu_seconds - seconds)
        self._cpu_seconds = max(self._cpu_seconds, seconds)
        return Usage(self._cpu_seconds, pages * os.sysconf("SC_PAGE_SIZE"))

    def _find_members(self) -> None:
        """Listing all processes is slow, so it is done only if one has started since last time."""
        newest = _read("/proc/loadavg").split()[-1]
        if newest == self._newest != b"0":
            return
        listed = set(os.listdir("/proc"))
        new = {int(name): _stat(int(name)) for name in listed - self._known if name.isdecimal()}
        self._newest, self._known = newest, listed
        while found := [
            pid
            for pid, stat in new.items()
            if stat and pid not in self._members
            if int(stat[1]) in self._members or (stat[2:3] == self._group and pid != int(stat[2]))
        ]:
            self._members.update(found)
