"""The scenarios, in the order of a full run."""

from collections.abc import Callable

from ..report import Report
from ..rig import Rig
from . import peers

SCENARIOS: dict[str, Callable[[Rig, Report], None]] = {
    "saturated": peers.saturated,
    "paced": peers.paced,
}
