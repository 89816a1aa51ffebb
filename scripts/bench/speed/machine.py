"""CPU time, memory and hardware details, read from Linux's /proc."""

import os
import platform
import time
from contextlib import suppress
from pathlib import Path

CORES = sorted(os.sched_getaffinity(0))
SERVER_CORE, LOAD_CORE = CORES[0], CORES[-1]
_TICK = 1 / os.sysconf("SC_CLK_TCK")


def process_tree(pid: int) -> dict[int, list[str]]:
    """A process and its descendants, each with the fields of its `stat` that follow the name."""
    everyone = {}
    for entry in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            everyone[int(entry)] = Path(f"/proc/{entry}/stat").read_text().split(") ")[-1].split()
    members = [pid] if pid in everyone else []
    for member in members:
        members += [child for child, stat in everyone.items() if int(stat[1]) == member]
    return {member: everyone[member] for member in members}


def cpu_seconds(pid: int) -> float:
    """User and system time of a process, with all its threads and descendants."""
    total = 0.0
    for member, stat in process_tree(pid).items():
        with suppress(OSError):
            process_clock = ~member << 3 | 2  # as clock_getcpuclockid makes it
            total += time.clock_gettime(process_clock) + (int(stat[13]) + int(stat[14])) * _TICK
    return total


def resident_mib(pid: int, children: bool = True) -> float:
    pages = sum(
        int(stat[21]) for each, stat in process_tree(pid).items() if children or each == pid
    )
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def busy_seconds() -> float:
    """The time for which the cores have not been idle, added up. It includes stolen time."""
    lines = [line.split() for line in Path("/proc/stat").read_text().splitlines()]
    names = {f"cpu{core}" for core in CORES}
    idle = sum(int(line[4]) + int(line[5]) for line in lines if line[0] in names)
    return len(CORES) * time.monotonic() - idle * _TICK


def fsync_seconds(folder: Path) -> list[float]:
    """How long it takes, again and again, to append 4 KiB to a file and have it on disk."""
    times = []
    with open(folder / "fsync", "wb", buffering=0) as file:
        for _ in range(300):
            start = time.perf_counter()
            file.write(os.urandom(4096))
            os.fsync(file)
            times.append(time.perf_counter() - start)
    return times


def file_system(folder: Path) -> str:
    mounts = [line.split() for line in Path("/proc/mounts").read_text().splitlines()]
    kinds = {point: kind for _, point, kind, *_ in mounts if folder.is_relative_to(point)}
    return kinds[max(kinds, key=len)]


def description() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    facts = {key.strip(): value.strip() for key, _, value in (s.partition(":") for s in lines)}
    kind = "virtual " if "hypervisor" in facts.get("flags", "") else ""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    model = facts.get("model name", platform.machine())
    kernel = platform.release().split("-")[0]
    return f"{len(CORES)} {kind}cores ({model}), {memory:.0f} GiB, Linux {kernel}"
