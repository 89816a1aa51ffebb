"""What `pencilgames` shows with no command."""

from collections.abc import Awaitable, Callable
from functools import partial

from pencilgames.cli.hosting import host_games
from pencilgames.cli.solo import describe, play_solo, resume_solo
from pencilgames.client.net.tasks import first_of
from pencilgames.client.state.setup import HUMAN
from pencilgames.client.ui.front import Front, Item, Menu
from pencilgames.client.ui.guide import rules_page
from pencilgames.client.ui.joining import Place, join
from pencilgames.client.ui.new_game import ask_name, choose_game, new_game
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games import GAMES

Choice = Callable[[], Awaitable[None]]


async def main_menu(front: Front) -> None:
    intro = ["Five pencil-and-paper games. What would you like to do?"]
    menu: Menu[Choice] = Menu("pencilgames", intro=lambda: intro, back="quit")
    while True:
        menu.items = _items(front).copy
        if not (choice := await front.choose(menu)):
            return
        try:
            await choice()
        except* Failure as group:
            menu.notice = str(first_of(group))


def _items(front: Front) -> list[Item[Choice]]:
    unfinished = reversed(front.memory.read().unfinished.items()) if front.attended else ()
    return [
        *(Item("Carry on", partial(resume_solo, front, s), describe(u)) for s, u in unfinished),
        Item("Play the computer", partial(_solo, front, "easy"), "from easy to very strong"),
        Item("Share this keyboard", partial(_solo, front, HUMAN), "take turns on one screen"),
        Item("Host a game", partial(host_games, front), "for friends on this network"),
        Item("Join a game", partial(join, front, Place()), "on this network, or at an address"),
        Item("How to play", partial(_rules, front), "the rules of each game"),
        Item("Your name", partial(_rename, front), front.name),
    ]


async def _solo(front: Front, other: str) -> None:
    title = "Share this keyboard" if other == HUMAN else "Play the computer"
    if setup := await new_game(front, title, other, front.computer.levels, solo=True):
        await play_solo(front, setup)


async def _rules(front: Front) -> None:
    while game := await choose_game(front, "How to play"):
        await front.choose(rules_page(GAMES[game]))


async def _rename(front: Front) -> None:
    front.rename(await ask_name(front, f"You are {front.name}. Type a new name.", front.name))
