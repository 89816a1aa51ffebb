"""The score of the evening: a player's games since their last long break, from the history."""

import time
from collections.abc import Collection, Sequence

from pencilgames.client.net.session import Session
from pencilgames.protocol import messages as wire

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


def tally_of(
    games: Sequence[wire.PastGame], players: Collection[wire.Player]
) -> tuple[int, list[int]]:
    """How many of the games all these players played in, and how many of those each player won."""
    shared = [past for past in games if all(player.name in past.players for player in players)]
    wins = [sum(seat_in(g, p.name, p.bot) in g.outcome.winners for g in shared) for p in players]
    return len(shared), wins
