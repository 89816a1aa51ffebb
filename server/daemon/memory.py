"""Collecting garbage in short pauses, and giving freed memory back to the system.

A full collection stops everyone for as long as it takes to visit every object, and Python starts
one whenever enough objects have lived a while, even if they have since been freed. The server frees
nearly everything by reference counting. So it collects young objects often, and all of them only
when nobody is playing, or when it holds far more than it ever has.
"""

import ctypes
import gc
import sys
from collections.abc import Callable

import trio

#: More than a turn or the largest frame allocates, so that what dies with it is never visited.
_YOUNG_OBJECTS = 20_000
_YOUNG_COLLECTIONS_A_SECOND = 10
#: The share of all blocks that must have come or gone to make it worth giving memory back.
_WORTH_FREEING = 0.25


async def manage_memory(commits: Callable[[], int]) -> None:
    """This is for a whole process. `commits` rises while the server is in use."""
    usual = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS, 0, 2**30)
    try:
        await _collect_now_and_then(commits)
    finally:
        gc.set_threshold(*usual)
        gc.unfreeze()


async def _collect_now_and_then(commits: Callable[[], int]) -> None:
    most = least = peak = sys.getallocatedblocks()
    is_idle = True
    while True:
        before, times = commits(), 1 if is_idle else _YOUNG_COLLECTIONS_A_SECOND
        for _ in range(times):
            await trio.sleep(1 / times)
            gc.collect(1)
        is_idle, blocks = commits() == before, sys.getallocatedblocks()
        peak = max(peak, blocks)
        if blocks > 2 * most or (is_idle and peak - min(least, blocks) > _WORTH_FREEING * peak):
            gc.collect()
            _trim_heap()
            least = peak = sys.getallocatedblocks()
            most = max(most, least)
        elif peak - blocks > _WORTH_FREEING * peak:
            _trim_heap()
            peak = blocks


def _trim_heap() -> None:
    """The GNU C library keeps freed pages unless it is asked for them."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
