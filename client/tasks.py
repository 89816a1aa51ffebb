"""Background tasks that last as long as a block."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from pencilgames.protocol.errors import Failure


@asynccontextmanager
async def open_tasks() -> AsyncIterator[trio.Nursery]:
    """A nursery whose tasks stop when the block ends, and which raises no group if it can help it.

    Several `Failure`s at once are one misfortune seen by several tasks, so the first will do.
    """
    try:
        async with trio.open_nursery() as nursery:
            yield nursery
            nursery.cancel_scope.cancel()
    except BaseExceptionGroup as group:
        first, *others = group.exceptions
        if others and not all(isinstance(error, Failure) for error in group.exceptions):
            raise
        raise first from first.__cause__
