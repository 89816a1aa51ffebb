"""A server's leaderboards, fetched in one visit and written as text or JSON."""

from collections.abc import Sequence

import msgspec
import trio

from pencilgames.client.boards.text import width_of
from pencilgames.client.net.address import read_addresses
from pencilgames.client.net.login import Login
from pencilgames.client.net.session import open_session
from pencilgames.client.net.stream import REPLY_TIMEOUT
from pencilgames.client.state.memory import Memory, usual_name
from pencilgames.client.ui.wording import PROVISIONAL, marked, standing_in_words, title_of
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games import find_game


async def fetch_leaderboards(
    game: str | None, server: str | None, name: str | None, password: str | None
) -> list[wire.Leaderboard]:
    memory = Memory()
    addresses = read_addresses(server or next(iter(memory.read().recent), "localhost"))
    wanted = [find_game(game).name] if game else []
    # Numbered, so that a window in which the player is playing is left alone.
    login = Login(addresses, name or usual_name(memory), password, numbered=True, headless=True)
    async with open_session(login, memory) as session:
        with trio.move_on_after(3 * REPLY_TIMEOUT):
            games = wanted or session.welcome.games
            return [await session.ask(wire.GetLeaderboard(g), wire.Leaderboard) for g in games]
    raise Failure(f"{addresses[0]} has stopped answering. Try again.")


def in_json(boards: Sequence[wire.Leaderboard]) -> str:
    """A list with an object for each game: `game`, `players` (the best first) and `you`."""
    plain = [{"game": b.game, "players": b.players, "you": b.you} for b in boards]
    return msgspec.json.format(msgspec.json.encode(plain)).decode()


def in_text(boards: Sequence[wire.Leaderboard]) -> str:
    parts, provisional = [], False
    for board in boards:
        rows = [(f"{place}.", player) for place, player in enumerate(board.players, 1)]
        if board.you and board.you not in board.players:
            rows.append(("you", board.you))
        names = [marked(player.name, player.bot) for _, player in rows]
        widest = max(map(width_of, names), default=0)
        lines = [
            f"{place:>4} {name}{' ' * (widest - width_of(name))} {standing_in_words(player)}"
            for (place, player), name in zip(rows, names, strict=True)
        ]
        parts.append("\n".join([title_of(board.game), *(lines or ["  No rated games yet."])]))
        provisional |= any(player.provisional for _, player in rows)
    return "\n\n".join(parts + [PROVISIONAL] * provisional)
