"""Starting a bot on a server."""

from collections.abc import Sequence
from functools import partial

import trio

from pencilgames.client.address import read_addresses
from pencilgames.client.kit.minds import open_mind
from pencilgames.client.kit.online import Plan, Visit
from pencilgames.client.login import Login
from pencilgames.client.session import open_session
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games import find_game
from pencilgames.protocol.options import Options


def run_bot(
    bot: str,
    server: str,
    *,
    rooms: Sequence[str] = (),
    game: str | None = None,
    name: str | None = None,
    options: Options | None = None,
    seats: int = 2,
    at_once: int = 1,
    games: int | None = None,
    password: str | None = None,
) -> None:
    rules = find_game(game) if game else None
    if (options or seats != 2) and (rooms or not rules):
        raise Failure("Options and seats are for a room that the bot opens. Give --game alone.")
    if rules:
        rules.resolve(options or {}, seats)
    plan = Plan(rooms, rules.name if rules else None, dict(options or {}), seats, at_once, games)
    login = Login(read_addresses(server), name or bot, password, bot=True, numbered=not name)

    async def visit() -> None:
        async with open_mind(bot) as mind, open_session(login) as session:
            await Visit(session, mind, plan, partial(print, flush=True)).run()

    trio.run(visit)
