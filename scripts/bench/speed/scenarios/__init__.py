"""The scenarios, in the order of a full run."""

from collections.abc import Callable

from ..report import MarkdownReport
from ..rig import Rig
from . import crowd, growth, peers, postgres, spectators, startup

SCENARIOS: dict[str, Callable[[Rig, MarkdownReport], None]] = {
    "saturated": peers.saturated,
    "paced": peers.paced,
    "crowd": crowd.crowd,
    "rooms": growth.rooms,
    "history": growth.history,
    "games": growth.games,
    "spectators": spectators.spectators,
    "restart": crowd.restart,
    "startup": startup.startup,
    "stored": startup.stored,
    "postgres": postgres.postgres,
}
