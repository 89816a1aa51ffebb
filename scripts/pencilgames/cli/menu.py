"""What `pencilgames` shows with no command."""

from collections.abc import Awaitable, Callable

from pencilgames.client.tui.front import Front, Item, Menu, Question
from pencilgames.client.tui.setup import Setup, choose_game
from pencilgames.protocol.errors import Failure

Choice = Callable[[Front], Awaitable[None]]


async def main_menu(front: Front) -> None:
    items: list[Item[Choice]] = [
        Item("Play the computer", _play_the_computer),
        Item("Host a game", _host),
        Item("Join a game", _join),
    ]
    menu = Menu("pencilgames", lambda: items, back="quit")
    while choice := await front.choose(menu):
        try:
            await choice(front)
        except* Failure as group:
            failure: BaseException = group
            while isinstance(failure, BaseExceptionGroup):
                failure = failure.exceptions[0]
            menu.notice = str(failure)


async def _play_the_computer(front: Front) -> None:
    from pencilgames.cli.solo import play_solo

    if game := await choose_game(front, "Play the computer"):
        await play_solo(front, Setup(game, ["easy"]))


async def _host(front: Front) -> None:
    from pencilgames.cli.hosting import host_games

    await host_games(front)


async def _join(front: Front) -> None:
    from pencilgames.client.tui.joining import go_to

    if server := await front.ask(Question("Join a game", "Where is the server?", "Address")):
        await go_to(front, server)
