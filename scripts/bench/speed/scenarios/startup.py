"""How soon a server answers, and its memory at rest."""

import time
from collections.abc import Sequence
from pathlib import Path

from .. import install
from ..figures import Figure
from ..report import MarkdownReport
from ..rig import Rig
from ..seating import OURS, Dialect
from .growth import GAMES_FOR_EACH_ROOM, LONG_HISTORY, store_with

#: A name for the table, a kind of server, and its data folder if it is not to have a new one.
Start = tuple[str, Dialect, Path | None]


def _time(
    rig: Rig, report: MarkdownReport, title: str, starts: Sequence[Start]
) -> dict[str, Figure]:
    """Milliseconds from launch to the first answer. A first run of each fills the file cache."""
    times: dict[str, list[float]] = {name: [] for name, _, _ in starts}
    memory = {}
    for name, dialect, data in starts:
        with rig.start(dialect, data) as server:
            dialect.first_request(server.port)
            memory[name] = server.resting_mib()
    for _ in rig.repeats(9):
        for name, dialect, data in starts:
            with rig.start(dialect, data) as server:
                dialect.first_request(server.port)
                times[name].append((time.perf_counter() - server.launched) * 1e3)
    figures = {name: Figure.of(samples) for name, samples in times.items()}
    rows = [(name, figures[name], memory[name]) for name in figures]
    report.table(title, ["", "ms to the first answer", "MiB at rest"], rows)
    return figures


def _help_milliseconds(rig: Rig) -> float:
    start = time.perf_counter()
    install.output(rig.program, "--help")
    return (time.perf_counter() - start) * 1e3


def startup(rig: Rig, report: MarkdownReport) -> None:
    """Start-up time, memory at rest, and `pencilgames --help`."""
    times = _time(rig, report, "Start-up", [(each.name, each, None) for each in rig.dialects])
    report.panels["ms to start"] = times
    runs = [_help_milliseconds(rig) for _ in rig.repeats(15)]
    report.figure("`pencilgames --help`, ms", Figure.of(runs))


def stored(rig: Rig, report: MarkdownReport) -> None:
    """Start-up time and memory with 10,000 live rooms and 100,000 finished games."""
    name = f"{LONG_HISTORY // GAMES_FOR_EACH_ROOM:,} live rooms and {LONG_HISTORY:,} finished games"
    starts: list[Start] = [
        ("empty", OURS, rig.folder()),
        (name, OURS, store_with(rig, LONG_HISTORY)),
    ]
    _time(rig, report, "Start-up with a full store", starts)
