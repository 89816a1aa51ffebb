"""The JSON lines that pass between us and a bot's process."""

import hashlib
from typing import Any

from msgspec import Struct

from pencilgames.protocol.messages import Last


class Turn(Struct, frozen=True, omit_defaults=True):
    """All that a bot is told. `game_id` differs from game to game, and `seed` from move to move."""

    game: str
    game_id: str
    seat: int
    options: dict[str, Any]
    view: Any
    last: Last | None
    time_left: float
    seed: int
    #: Which built-in level is to play.
    level: str | None = None


class Prepare(Struct, frozen=True):
    """Has a level get ready, and asks how far it is."""

    game: str
    level: str
    options: dict[str, Any]


class Order(Struct, frozen=True, omit_defaults=True):
    """A line to a Python host, with one field set."""

    prepare: Prepare | None = None
    turn: Turn | None = None


class Answer(Struct, frozen=True, omit_defaults=True):
    """A line from a Python host. With nothing set, it is ready."""

    move: str = ""
    progress: tuple[str, float] | None = None
    error: str | None = None
    traceback: str = ""


def derive_seed(*parts: object) -> int:
    """32 bits that depend on all the parts, alike on every machine."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4], "big")
