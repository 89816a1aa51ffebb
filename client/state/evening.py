"""The score of the evening: a player's games since their last long break, from the history."""

import time
from collections.abc import Collection
from contextlib import suppress

from pencilgames.client.net.session import Session
from pencilgames.client.state.connection import PlayerConnection
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure

#: A break of so many seconds between games ends an evening.
_BREAK = 4 * 3600
_MOST_PAGES = 5


async def evening_games(
    session: Session, name: str | None = None, *, just_played: bool = False
) -> list[wire.PastGame]:
    """The latest first. After a game the server's own times suffice, whatever our clock says."""
    games: list[wire.PastGame] = []
    before, later = None, 0 if just_played else time.time()
    for _ in range(_MOST_PAGES):
        page = await session.ask(wire.GetHistory(name, before), wire.History)
        for past in page.games:
            if later - past.ended > _BREAK:
                return games
            games.append(past)
            later = past.ended
        if (before := page.next) is None:
            break
    return games


def seat_in(past: wire.PastGame, name: str, bot: bool = False) -> int | None:
    """A person and one of the computer's levels may share a name."""
    seats = [seat for seat, player in enumerate(past.players) if player == name]
    return min(seats, key=lambda seat: (seat in past.bots) != bot, default=None)


class OwnEvening:
    """The person's own games of this evening, fetched in the background when they are wanted."""

    def __init__(self, connection: PlayerConnection) -> None:
        self._connection = connection
        self._games: list[wire.PastGame] = []
        self._stale, self._has_played = True, False

    def note_game_ended(self) -> None:
        self._stale = self._has_played = True

    def fetch(self) -> None:
        """Does nothing unless a game has ended since the last time."""
        if self._stale:
            self._stale = False
            self._connection.nursery.start_soon(self._fetch)

    def tally(self, players: Collection[wire.Player]) -> tuple[int, list[int]]:
        """How many of the games all these players played in, and how many of those each won."""
        shared = [g for g in self._games if all(player.name in g.players for player in players)]
        wins = [
            sum(seat_in(past, player.name, player.bot) in past.outcome.winners for past in shared)
            for player in players
        ]
        return len(shared), wins

    async def _fetch(self) -> None:
        connection = self._connection
        async with connection.background_request:
            with suppress(Failure):
                self._games = await evening_games(connection.session, just_played=self._has_played)
        connection.notify()
