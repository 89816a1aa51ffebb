"""A server's leaderboards: as a menu in the lobby, and as text or JSON for the command."""

from collections.abc import Sequence

import msgspec

from pencilgames.client.boards.text import width_of
from pencilgames.client.state.headless import open_headless_session
from pencilgames.client.state.rooms import PlayerClient
from pencilgames.client.ui.history import history
from pencilgames.client.ui.interface import Item, Menu, UserInterface
from pencilgames.client.ui.new_game import choose_game
from pencilgames.client.ui.wording import marked, title_of
from pencilgames.protocol import messages as wire
from pencilgames.protocol.games import find_game

_PROVISIONAL = "A ? marks a provisional rating, which ranks below the established ones."
_EMPTY = "No rated games yet."


def _ranked(board: wire.Leaderboard) -> list[tuple[str, wire.Standing]]:
    """Each player with their place. The one who asked comes last, if they are not among them."""
    rows = [(f"{place}.", player) for place, player in enumerate(board.players, 1)]
    if board.you and board.you not in board.players:
        rows.append(("you", board.you))
    return rows


def _results(player: wire.Standing) -> str:
    rating = f"{player.rating:5}{'?' if player.provisional else ' '}"
    return f"{rating} {player.wins:3} won {player.ties:3} tied {player.losses:3} lost"


def _footnote(*boards: wire.Leaderboard) -> list[str]:
    needed = any(player.provisional for board in boards for _, player in _ranked(board))
    return [_PROVISIONAL] if needed else []


async def leaderboards(ui: UserInterface, client: PlayerClient) -> None:
    while game := await choose_game(ui, "Leaderboards", client.session.welcome.games):
        board = await client.ask(wire.GetLeaderboard(game), wire.Leaderboard)
        items = [
            Item(marked(p.name, p.bot), p.name, f"{place:>4} {_results(p)}", "See their games.")
            for place, p in _ranked(board)
        ]
        intro = [*([] if items else [_EMPTY]), "Quick matches are rated.", *_footnote(board)]
        menu = Menu(f"Leaderboard of {title_of(game)}", items.copy, intro.copy)
        while name := await ui.choose(menu):
            await history(ui, client, name)


async def fetch_leaderboards(
    game: str | None, server: str | None, name: str | None, password: str | None
) -> list[wire.Leaderboard]:
    wanted = [find_game(game).name] if game else []
    async with open_headless_session(server, name, password) as session:
        games = wanted or session.welcome.games
        return [await session.ask(wire.GetLeaderboard(each), wire.Leaderboard) for each in games]


def in_json(boards: Sequence[wire.Leaderboard]) -> str:
    """A list with an object for each game: `game`, `players` (the best first) and `you`."""
    plain = [{"game": b.game, "players": b.players, "you": b.you} for b in boards]
    return msgspec.json.format(msgspec.json.encode(plain)).decode()


def in_text(boards: Sequence[wire.Leaderboard]) -> str:
    return "\n\n".join([*map(_board_in_text, boards), *_footnote(*boards)])


def _board_in_text(board: wire.Leaderboard) -> str:
    rows = [(place, marked(p.name, p.bot), _results(p)) for place, p in _ranked(board)]
    widest = max((width_of(name) for _, name, _ in rows), default=0)
    lines = [
        f"{place:>4} {name}{' ' * (widest - width_of(name))} {results}"
        for place, name, results in rows
    ]
    return "\n".join([title_of(board.game), *(lines or [f"  {_EMPTY}"])])
