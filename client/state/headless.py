"""A session for a command that asks a server something, prints the answer and ends."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from pencilgames.client.net.address import read_addresses
from pencilgames.client.net.login import Login
from pencilgames.client.net.session import Session, open_session
from pencilgames.client.net.stream import REPLY_TIMEOUT
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.memory import Memory, usual_name
from pencilgames.protocol.errors import Failure

_PATIENCE_SECONDS = 3 * REPLY_TIMEOUT


@asynccontextmanager
async def open_headless_session(
    server: str | None, name: str | None, password: str | None
) -> AsyncIterator[Session]:
    """Without a `server`, it is the one last joined; without a `name`, the usual one.

    The block ends with a `Failure` once a request has gone unanswered for half a minute.
    """
    memory = Memory()
    addresses = read_addresses(server or next(iter(memory.read().recent), "localhost"))
    # Numbered, so that a window in which the player is playing is left alone.
    login = Login(addresses, name or usual_name(memory), password, numbered=True, headless=True)
    async with open_session(login, memory) as session, open_tasks() as nursery:
        nursery.start_soon(_give_up_on_silence, session)
        yield session


async def _give_up_on_silence(session: Session) -> None:
    while (left := _PATIENCE_SECONDS - session.longest_wait) > 0:  # noqa: ASYNC110
        await trio.sleep(left)
    raise Failure(f"{session.login.addresses[0]} has stopped answering. Try again.")
