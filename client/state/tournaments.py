"""A tournament as the client knows it, kept up to date while it is on show."""

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import trio

from pencilgames.client.net.session import Session
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.rooms import PlayerClient
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Refused

Rounds = list[tuple[wire.TournamentBoard, ...]]

#: A busy tournament is asked for no more often than this, and a quiet one no less often.
_LEAST_SECONDS, _MOST_SECONDS = 0.3, 10
_MOST_ROUNDS = 1000


async def fetch_rounds(session: Session, code: str) -> Rounds:
    rounds: Rounds = []
    while len(rounds) < _MOST_ROUNDS:
        page = await session.ask(wire.GetRounds(code, len(rounds)), wire.TournamentRounds)
        rounds += page.rounds
        if page.next is None or not page.rounds:
            break
    return rounds


async def unfinished_tournaments(session: Session) -> list[wire.TournamentListing]:
    """The newest first, as far as one page goes."""
    if session.has("tournaments"):
        with suppress(Refused):
            page = await session.ask(wire.ListTournaments(), wire.Tournaments)
            return [each for each in page.tournaments if each.status != "over"]
    return []


class FollowedTournament:
    """`rounds` is fetched, and kept up to date, only while `wants_rounds` is set."""

    info: wire.TournamentInfo

    def __init__(self, client: PlayerClient, code: str) -> None:
        self.client, self.code = client, code
        self.rounds: Rounds = []
        self.wants_rounds = False
        self._fetched_at = 0.0

    @property
    def next_round_in(self) -> float | None:
        left = self.info.next_round_in
        return None if left is None else max(0, left - (time.monotonic() - self._fetched_at))

    async def fetch(self) -> None:
        client = self.client
        client.changed_tournaments.discard(self.code)
        self._welcome, request = client.session.welcome, wire.GetTournament(self.code, follow=True)
        self.info = await client.ask(request, wire.TournamentInfo)
        self.code, self._fetched_at = self.info.tournament, time.monotonic()
        if self.wants_rounds:
            self.rounds = await fetch_rounds(client.session, self.code)
        client.notify()

    def _is_stale(self) -> bool:
        client = self.client
        return (
            self.code in client.changed_tournaments or client.session.welcome is not self._welcome
        )

    async def _follow(self) -> None:
        while True:
            with trio.move_on_after(_MOST_SECONDS):
                await self.client.until(self._is_stale)
            began = trio.current_time()
            with suppress(Refused):
                await self.fetch()
            await trio.sleep(_LEAST_SECONDS + 2 * (trio.current_time() - began))

    async def _count_down(self) -> None:
        while True:
            await trio.sleep(0.5)
            if self.info.next_round_in:
                self.client.notify()

    @asynccontextmanager
    async def following(self) -> AsyncIterator[None]:
        await self.fetch()
        async with open_tasks() as nursery:
            nursery.start_soon(self._follow)
            nursery.start_soon(self._count_down)
            yield
