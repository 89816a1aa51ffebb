"""Simulated players that use the real client's session and record every message."""

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractAsyncContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from random import Random

import trio

from pencilgames.client.net.address import Address
from pencilgames.client.net.login import Login
from pencilgames.client.net.session import Event, Session, open_session
from pencilgames.client.state.memory import FORMAT, Memory, Remembered
from pencilgames.protocol import messages as m
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.games import GAMES

from .servers import LOOPBACK, within


class _UnsavedMemory(Memory):
    """A `Memory` with no file, since waiting for the disk would delay every other player."""

    def __init__(self) -> None:
        self._remembered = Remembered(FORMAT)

    def read(self) -> Remembered:
        return self._remembered

    @contextmanager
    def change(self) -> Iterator[Remembered]:
        yield self._remembered

    def claim(self, what: str, until: ExitStack) -> bool:
        return True


@dataclass
class RecordingPlayer:
    name: str
    port: int
    memory: Memory = field(default_factory=_UnsavedMemory)
    #: The token and the seat, once they are acknowledged.
    token: str | None = None
    seat: m.Joined | None = None
    received: list[Event] = field(default_factory=list)
    #: The acknowledged moves, each with its game's number.
    moves: list[tuple[int, str]] = field(default_factory=list)
    #: How many moves were waiting for their answer when a connection was lost.
    cut_off: int = 0

    def connect(self) -> AbstractAsyncContextManager[Session]:
        login = Login([Address(LOOPBACK, self.port)], self.name)
        return open_session(login, self.memory)


class PlayerPair:
    """Two players who play at random, game after game."""

    def __init__(
        self, game: str, players: list[RecordingPlayer], pause: float, rng: Random
    ) -> None:
        self.game, self.players = GAMES[game], players
        #: When each move was acknowledged.
        self.times: list[float] = []
        self._pause = pause
        self._rng = Random(rng.random())
        self._number = 0
        self._last_game: int | None = None
        self._playing = len(players)
        self._over = trio.Event()

    async def sit(self, nursery: trio.Nursery) -> None:
        request: m.AnyRequest = m.Create(self.game.name)
        for player in self.players:
            request = m.Join(await nursery.start(self._run_player, player, request))

    async def finish(self) -> None:
        """Play one more whole game, which shows that the room still works."""
        self._last_game, self._pause = self._number + 1, 0
        await self._over.wait()

    async def _run_player(
        self, player: RecordingPlayer, request: m.AnyRequest, task_status: trio.TaskStatus[str]
    ) -> None:
        try:
            async with player.connect() as session:
                player.token = session.welcome.token
                player.seat = await session.ask(request, m.Joined)
                task_status.started(player.seat.room)
                await self._play(player, session)
        except Failure as failure:
            raise Failure(f"{player.name} could not play on: {failure}") from None
        self._playing -= 1
        if not self._playing:
            self._over.set()

    async def _play(self, player: RecordingPlayer, session: Session) -> None:
        """Nothing acknowledged is sent again, so what the server loses stays lost."""
        rematched, furthest = 0, (0, 0)
        async for update in session:
            player.received.append(update)
            if not isinstance(update, m.Update):
                continue
            if (place := (update.number, update.ply)) < furthest:
                raise Failure(f"the room went back from (game, move) {furthest} to {place}.")
            furthest = place
            self._number = max(self._number, update.number)
            if update.outcome and update.number == self._last_game:
                return
            if update.outcome and update.number > rematched:
                rematched = update.number
                await _ask_until_available(
                    session, m.Rematch(update.room, update.number), "stale_turn"
                )
            elif update.seat in update.to_move and update.turn == len(player.moves):
                await trio.sleep(self._rng.uniform(0, 2 * self._pause))
                move = self.game.random_move(update.view, update.seat, self._rng)
                welcome = session.welcome if session.connected else None
                await _ask_until_available(
                    session, m.Move(update.room, update.turn, move, update.number)
                )
                player.cut_off += bool(welcome) and session.welcome is not welcome
                player.moves.append((update.number, move))
                self.times.append(time.monotonic())


async def _ask_until_available(
    session: Session, request: m.AnyRequest, done_already: str = ""
) -> None:
    while True:
        try:
            await session.ask(request, m.Ok)
            return
        except Refused as refusal:
            if refusal.code == done_already:
                return
            if refusal.code != "unavailable":
                raise
        await trio.sleep(0.1)


class Crowd:
    """Everyone who uses one service: a table for each of `games`, and a stream of newcomers.

    A newcomer gets a token and a seat, and disconnects until the audit.
    """

    def __init__(self, port: int, games: Sequence[str], pause: float, rng: Random) -> None:
        """`pause` is the mean time that a player takes over a move."""
        self._port = port
        self._names = (f"player {number}" for number in count(1))
        self.tables = [
            PlayerPair(game, [self._player(), self._player()], pause, rng) for game in games
        ]
        self.newcomers: list[RecordingPlayer] = []
        self._arrivals = trio.CancelScope()

    def _player(self) -> RecordingPlayer:
        return RecordingPlayer(next(self._names), self._port)

    async def begin(self, nursery: trio.Nursery) -> None:
        with within("the players to sit down"):
            for table in self.tables:
                await table.sit(nursery)
        nursery.start_soon(self._add_newcomers)

    async def _add_newcomers(self) -> None:
        with self._arrivals:
            while True:
                await trio.sleep(0.2)
                player = self._player()
                with suppress(Failure):  # the server is down, or has just gone down
                    async with player.connect() as session:
                        player.token = session.welcome.token
                        self.newcomers.append(player)
                        player.seat = await session.ask(m.Create("boxes"), m.Joined)

    async def moved_since(self, when: float, tables: int) -> None:
        """Wait until so many tables have had a move acknowledged."""
        with within("play to go on"):
            while sum(bool(t.times) and t.times[-1] > when for t in self.tables) < tables:
                await trio.sleep(0.01)

    async def finish(self) -> None:
        self._arrivals.cancel()
        with within("the last games to end. A room sticks if it has lost a move or a rematch"):
            async with trio.open_nursery() as nursery:
                for table in self.tables:
                    nursery.start_soon(table.finish)
