"""What a process uses together with all that it has started, read from Linux's /proc."""

import os
import sys
import time
from contextlib import suppress
from typing import NamedTuple

_SURVEY_SECONDS = 0.02
#: The time of reaped children comes in whole ticks, so the sum can fall by this much.
_ROUNDING_SECONDS = 0.02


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


def _cpu_seconds(pid: int) -> float:
    """Of all its threads. Raises `OSError` once it has been reaped."""
    if sys.platform != "linux":
        raise NotImplementedError
    return time.clock_gettime(~pid << 3 | 2)  # the clock that clock_getcpuclockid(3) gives


class UsageMeter:
    """Counts a process, its descendants, and orphans that have stayed in its process group."""

    def __init__(self, pid: int) -> None:
        self._group = _stat(pid)[2:3]
        self._members = {pid}
        self._known: set[str] = set()
        self._newest = b""
        self._cpu_seconds = self._departed = self._reaped = self._surveyed = 0.0
        self._memory = 0

    def read(self) -> Usage:
        """/proc is slow, so it is read only if a process has come or gone, or after a while."""
        newest, now = _read("/proc/loadavg").split()[-1], time.monotonic()
        if newest != self._newest or newest == b"0":
            self._newest, self._surveyed = newest, 0
            self._find_members()
        while True:
            if now - self._surveyed > _SURVEY_SECONDS:
                self._surveyed = now
                self._survey()
            try:
                seconds = self._departed + self._reaped + sum(map(_cpu_seconds, self._members))
                break
            except OSError:
                self._surveyed = 0
        # The time of a process that no member has reaped stays counted as it was last seen.
        self._departed += max(0, self._cpu_seconds - seconds - _ROUNDING_SECONDS)
        self._cpu_seconds = max(self._cpu_seconds, seconds)
        return Usage(self._cpu_seconds, self._memory)

    def _survey(self) -> None:
        """Drop the members that are gone, and add up the others' memory and reaped children."""
        if sys.platform != "linux":
            raise NotImplementedError
        for pid in list(self._members):
            try:
                _cpu_seconds(pid)
            except OSError:
                self._members.remove(pid)
        stats = list(filter(None, map(_stat, self._members)))
        self._reaped = sum(int(s[13]) + int(s[14]) for s in stats) / os.sysconf("SC_CLK_TCK")
        self._memory = sum(int(stat[21]) for stat in stats) * os.sysconf("SC_PAGE_SIZE")

    def _find_members(self) -> None:
        listed = set(os.listdir("/proc"))
        new = {int(name): _stat(int(name)) for name in listed - self._known if name.isdecimal()}
        self._known = listed
        while found := [
            pid
            for pid, stat in new.items()
            if stat and pid not in self._members
            if int(stat[1]) in self._members or (stat[2:3] == self._group and pid != int(stat[2]))
        ]:
            self._members.update(found)
