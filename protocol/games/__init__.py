"""The registry of games."""

from pencilgames.protocol.errors import Refused, nearest, quote
from pencilgames.protocol.game import AnyGame
from pencilgames.protocol.games.battleship import Battleship
from pencilgames.protocol.games.boxes import Boxes
from pencilgames.protocol.games.morris import Morris
from pencilgames.protocol.games.tictactoe import TickTackToe
from pencilgames.protocol.games.tiptaptoe import TipTapToe

GAMES: dict[str, AnyGame] = {}


def register(game: AnyGame) -> None:
    GAMES[game.name] = game


def find_game(name: str) -> AnyGame:
    """The game that answers to a name or alias, or a refusal that names the nearest."""
    if name in GAMES:
        return GAMES[name]
    known = {alias: game for game in GAMES.values() for alias in (game.name, *game.aliases)}
    wanted = "-".join(name.lower().replace("_", " ").replace("'", "").split())
    if wanted in known:
        return known[wanted]
    raise Refused(
        "bad_options",
        f"There is no game {quote(name)}. Did you mean {known[nearest(wanted, known)].name}? "
        f"The games are: {', '.join(GAMES)}.",
    )


register(TickTackToe())
register(Boxes())
register(Battleship())
register(Morris())
register(TipTapToe())
