"""A tournament as the client knows it, kept up to date while it is on show."""

import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

import trio
from msgspec.structs import replace

from pencilgames.client.net.session import Session
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.rooms import PlayerClient
from pencilgames.protocol import messages as wire
from pencilgames.protocol import tournaments as pure
from pencilgames.protocol.errors import Refused

T = TypeVar("T")

Boards = tuple[wire.TournamentBoard, ...]
Rounds = list[Boards]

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


def boards_of(info: wire.TournamentInfo, rounds: Rounds, number: int) -> Boards:
    """A round's boards, counted from 1. Only `info` has the rooms of the latest."""
    if number == info.round:
        return info.boards
    return rounds[number - 1] if number <= len(rounds) else ()


def as_tournament(info: wire.TournamentInfo, rounds: Rounds) -> pure.Tournament:
    """The rounds may have been fetched later, and have entrants that `info` lacks."""
    entrants = {each for boards in rounds for b in boards for each in (b.first, b.second or 0)}
    return replace(
        _terms(info),
        entrants=max(len(info.standings), max(entrants, default=-1) + 1),
        withdrawn=tuple(line.entrant for line in info.standings if line.withdrawn),
        rounds=tuple(tuple(map(_matchup, boards)) for boards in rounds),
    )


def _terms(info: wire.TournamentInfo) -> pure.Tournament:
    format: pure.Format = next((each for each in pure.FORMATS if each == info.format), "swiss")
    return pure.Tournament(format, 0, info.games, play_offs=info.play_offs)


def _matchup(board: wire.TournamentBoard) -> pure.Matchup:
    return pure.Matchup(board.first, board.second, board.results)


def has_games_left(info: wire.TournamentInfo, board: wire.TournamentBoard) -> bool:
    return pure.next_game(_terms(info), _matchup(board)) is not None


def still_in(info: wire.TournamentInfo) -> list[wire.EntrantLine]:
    """Those who have neither withdrawn nor been knocked out."""
    lines = [line for line in info.standings if not line.withdrawn]
    if info.format != "knockout" or not info.round:
        return lines
    left = pure.left_in(_terms(info), _latest_round(info))
    return [line for line in lines if line.entrant in left]


def lacks_a_winner(info: wire.TournamentInfo) -> bool:
    return pure.lacks_a_winner(_terms(info), _latest_round(info))


def _latest_round(info: wire.TournamentInfo) -> pure.Round:
    return tuple(map(_matchup, info.boards))


def own_line(info: wire.TournamentInfo) -> wire.EntrantLine | None:
    return next((line for line in info.standings if line.entrant == info.you), None)


def own_board(info: wire.TournamentInfo) -> wire.TournamentBoard | None:
    if info.you is None:
        return None
    return next((board for board in info.boards if info.you in (board.first, board.second)), None)


def takes_entrants(info: wire.TournamentInfo) -> bool:
    return info.status == "waiting" or (info.status != "over" and info.format != "knockout")


class FollowedTournament:
    """`rounds` is fetched, and kept up to date, only inside `with_rounds`."""

    info: wire.TournamentInfo

    def __init__(self, client: PlayerClient, code: str) -> None:
        self.client, self.code = client, code
        self.rounds: Rounds = []
        self._wants_rounds = False
        self._fetched_at = 0.0

    @property
    def next_round_in(self) -> float | None:
        left = self.info.next_round_in
        return None if left is None else max(0, left - (time.monotonic() - self._fetched_at))

    def cached(self, make: Callable[[], T]) -> Callable[[], T]:
        """`make`, called once for each change of the tournament: a large table takes a while."""
        info, rounds, made = self.info, self.rounds, make()

        def current() -> T:
            nonlocal info, rounds, made
            if info is not self.info or rounds is not self.rounds:
                info, rounds, made = self.info, self.rounds, make()
            return made

        return current

    async def tell(self, request: wire.AnyRequest) -> None:
        await self.client.ask(request, wire.Ok)

    async def fetch(self) -> None:
        client = self.client
        client.changed_tournaments.discard(self.code)
        self._welcome, request = client.session.welcome, wire.GetTournament(self.code, follow=True)
        self.info = await client.ask(request, wire.TournamentInfo)
        self.code, self._fetched_at = self.info.tournament, time.monotonic()
        if self._wants_rounds:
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
    async def with_rounds(self) -> AsyncIterator[None]:
        self._wants_rounds = True
        try:
            await self.fetch()
            yield
        finally:
            self._wants_rounds = False

    @asynccontextmanager
    async def following(self) -> AsyncIterator[None]:
        await self.fetch()
        async with open_tasks() as nursery:
            nursery.start_soon(self._follow)
            nursery.start_soon(self._count_down)
            yield
