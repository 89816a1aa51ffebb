"""200 rooms of Tick-Tack-Toe at each server, interleaved."""

from contextlib import ExitStack

from ..figures import Series
from ..load import Pace
from ..report import COST, LATENCY, SHARES, MarkdownReport
from ..rig import RATE, ROOMS, Rig
from ..seating import BOARDGAME, COLYSEUS, OURS

#: Enough for Node to have compiled its hot code.
_WARM_MOVES = 20_000


def _compare(rig: Rig, pace: Pace, slices: int, seconds: float) -> dict[str, Series]:
    with ExitStack() as stack:
        loads = {dialect.name: stack.enter_context(rig.load(dialect)) for dialect in rig.dialects}
        for load in loads.values():
            load.play_until(moves=_WARM_MOVES)
        return rig.interleave(loads, pace, slices, seconds)


def saturated(rig: Rig, report: MarkdownReport) -> None:
    """Moves for each CPU second, with a move always on its way in every room."""
    series = _compare(rig, Pace(), slices=20, seconds=0.5)
    report.series(f"{ROOMS} rooms, saturated", series, *COST, *SHARES)
    for name, each in series.items():
        if each.percent(lambda s: s.generator_busy) > 80:
            report.say(f"The load generator was near its own limit, so {name} may go faster.")
    report.panels["CPU µs a move, saturated"] = {n: s.microseconds() for n, s in series.items()}
    for peer, times in (COLYSEUS, 1.2), (BOARDGAME, 6):
        if peer in rig.peers:
            ratio = series[peer.name].cost_over(series[OURS.name])
            what = f"saturated: moves for each CPU second, over {peer.name}'s"
            report.target(what, ratio, "at least", times, "times")


def paced(rig: Rig, report: MarkdownReport) -> None:
    """Latency and CPU at 2,000 moves a second."""
    series = _compare(rig, Pace(RATE), slices=10, seconds=1)
    when = f"{RATE:,} moves a second"
    report.series(f"{ROOMS} rooms, {when}", series, *COST, *LATENCY, *SHARES)
    report.panels[f"CPU µs a move at {when}"] = {n: s.microseconds() for n, s in series.items()}
    report.panels[f"p99 ms at {when}"] = {n: s.latency(99) for n, s in series.items()}
    report.target(f"{when}: p99", series[OURS.name].latency(99), "under", 5, "ms")
    if BOARDGAME in rig.peers:
        ratio = series[OURS.name].cost_over(series[BOARDGAME.name])
        report.target(f"{when}: CPU, over boardgame.io's", ratio, "at most", 0.5, "times")
