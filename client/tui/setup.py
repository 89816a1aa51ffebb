"""A game about to be set up, and setting it up on a server."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from pencilgames.client.table import Table, Visit
from pencilgames.client.tui.front import Front, Item, Menu
from pencilgames.protocol import messages as wire
from pencilgames.protocol.games import GAMES, find_game
from pencilgames.protocol.options import read_options

#: A seat for a person: at this keyboard in a solo game, and otherwise whoever joins.
HUMAN = "human"


class Setup(Struct):
    """`others` fills the seats after one's own, each with `HUMAN`, a level or a bot."""

    game: str
    others: list[str]
    options: dict[str, Any] = {}


def read_setup(game: str, others: list[str], options: Iterable[str]) -> Setup:
    """From the command line, or a refusal."""
    rules = find_game(game)
    setup = Setup(rules.name, others, read_options(options))
    rules.resolve(setup.options, 1 + len(others))
    return setup


async def choose_game(front: Front, title: str) -> str | None:
    games = [Item(game.title, game.name, game.summary) for game in GAMES.values()]
    return await front.choose(Menu(title, lambda: games))


async def create_room(visit: Visit, setup: Setup) -> Table:
    return await visit.enter(wire.Create(setup.game, 1 + len(setup.others), setup.options))
