"""Where a pencil lands on Tip Tap Toe's circle.

The circle has radius 1, with x to the right and y up. Wedges count from 0, clockwise from the
top. The wobble comes from HMAC-SHA-256, so that anyone with the seed can work it out again.
"""

import hmac
import math
import struct
from typing import Literal

RINGS = {"inner": 0.35, "middle": 0.60, "outer": 0.85}

Point = tuple[float, float]
Ground = Literal["wedge", "line", "rim", "outside", "centre"]

_WORDS = struct.Struct(">3Q")


def sigma(wedges: int) -> float:
    """The wobble's standard deviation along each axis."""
    return 0.5 * math.sqrt(8 / max(wedges, 8))


def centre_radius(wedges: int) -> float:
    return sigma(wedges) * math.sqrt(-2 * math.log(1 - 0.026 / wedges))


def line_reach(wedges: int) -> float:
    """How far a dividing line or the rim reaches to either side."""
    return 0.12 / wedges


def aim_point(wedges: int, wedge: int, ring: str) -> Point:
    angle = math.tau * (wedge + 0.5) / wedges
    return RINGS[ring] * math.sin(angle), RINGS[ring] * math.cos(angle)


def luck(seed: bytes, tap: int, wedges: int) -> tuple[Point, int]:
    """The wobble of a game's tap, counted from 0, and the wedge that a blind tap aims at."""
    a, b, c = _WORDS.unpack_from(hmac.digest(seed, tap.to_bytes(8, "big"), "sha256"))
    distance = sigma(wedges) * math.sqrt(-2 * math.log(((a >> 11) + 1) / 2**53))
    angle = math.tau * (b >> 11) / 2**53
    return (distance * math.cos(angle), distance * math.sin(angle)), c % wedges


def ground(wedges: int, x: float, y: float) -> tuple[Ground, int | None]:
    """What lies at a point, and which wedge if it is one."""
    radius, reach = math.hypot(x, y), line_reach(wedges)
    if radius <= centre_radius(wedges):
        return "centre", None
    if abs(radius - 1) <= reach:
        return "rim", None
    if radius > 1:
        return "outside", None
    width = math.tau / wedges
    wedge, past = divmod(math.atan2(x, y) % math.tau, width)
    if radius * math.sin(min(past, width - past)) <= reach:
        return "line", None
    return "wedge", int(wedge)
