"""The latency of normal players, with and without misbehaving clients on the server."""

import os
import resource
from pathlib import Path
from random import Random

from ..bench.speed import machine, side_load, stores
from ..bench.speed.figures import Series
from ..bench.speed.load import Load, Pace
from ..bench.speed.process import on_cores
from ..bench.speed.report import COLUMNS, LATENCY, MarkdownReport
from ..bench.speed.rig import ROOMS, Rig
from . import bad_clients

_PACE = Pace(1000, spin=False)
#: The costliest round takes seconds of CPU, in turns with the other kinds, and has to finish.
_QUIET_SECONDS, _NOISY_SECONDS = 7, 180


def neighbours(scratch: Path, rng: Random, length: float) -> list[str]:
    """Normal players beside the costliest client of every kind, all at once."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    rig = Rig(scratch, [], 1)
    recluse = stores.with_private_games(data := rig.folder())
    collector, _ = stores.add_long_games(data, "collector")
    pairs = [stores.add_long_games(data, name, 1) for name in ("ditherer", "archivist")]
    os.sync()
    rows = []

    def measure(load: Load, name: str, seconds: float) -> None:
        series, memory = Series(), []
        for _ in range(max(2, round(seconds * length))):
            series.slices.append(load.measure(_PACE, 1, rng.getrandbits(31)))
            memory.append(load.servers[0].own_mib())
        halves = memory[: len(memory) // 2], memory[len(memory) // 2 :]
        rows.append((name, *(COLUMNS[head](series) for head in columns), *map(max, halves)))

    columns = *LATENCY, "server busy", "all else"
    # Leaving the block checks every normal player's board and tally by the rules.
    with on_cores([machine.LOAD_CORE]), rig.load(data=data) as load:
        load.play_until(moves=20_000)
        port, codes = load.servers[0].port, load.seats.codes
        target = bad_clients.TargetServer(port, codes, collector, pairs[0], pairs[1], recluse)
        measure(load, "alone, before", _QUIET_SECONDS)
        with side_load.running(
            [bad_clients.side_load(k, target) for k in bad_clients.KINDS]
        ) as bad:
            measure(load, "with bad neighbours", _NOISY_SECONDS)
        measure(load, "as they go, and after", _QUIET_SECONDS)
    report, heads = MarkdownReport(), ["", *columns, "peak MiB, first half", "second half"]
    report.table(f"{ROOMS} normal rooms at {_PACE.rate:,} moves a second", heads, rows)
    served = [(kind.__doc__, bad.counts[kind.__name__]) for kind in bad_clients.KINDS]
    report.table("The bad neighbours", ["", "rounds"], served)
    return [f"Never served: {what}" for what, rounds in served if not rounds and length >= 1]
