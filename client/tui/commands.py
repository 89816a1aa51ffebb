"""What can be done at a table besides moving. Each command is a key, a word and a menu line."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import partial

from pencilgames.client.table import Table
from pencilgames.client.tui.front import Front
from pencilgames.client.tui.party import Party
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import BadNotation, Refused, nearest
from pencilgames.protocol.games import GAMES


@dataclass(frozen=True)
class Command:
    """`run` may return a notice. It works in the background unless it `asks` the person things."""

    word: str
    label: str
    run: Callable[[], Awaitable[str | None]]
    key: str = ""
    help: str = ""
    asks: bool = False


def commands(front: Front, party: Party) -> Iterator[Command]:
    """Those that work now."""
    table = party.table
    info, update, seat = table.info, table.update, table.seat
    seated = seat is not None and not table.closed
    if update and seated and info.status == "over" and seat not in info.rematch:
        again = partial(_tell_all, party, wire.Rematch(table.code, update.number))
        yield Command("rematch", "Play again", again, "enter", "The loser opens the next game.")
    if update and seated and table.playing:
        resign = partial(_resign, front, table, update.number)
        yield Command("resign", "Resign", resign, help="Give up this game.", asks=True)
    if party.solo or (seated and info.status != "over"):
        label = "Back to the menu" if party.solo else "Back to the rooms"
        yield Command("back", label, partial(_get_up, party), help="You keep your seat.", asks=True)
    if not party.solo:
        yield Command("leave", "Leave the room", partial(_leave, front, party), asks=True)
    yield Command("quit", "Quit pencilgames", partial(_quit, front), asks=True)


def find_command(front: Front, party: Party, line: str) -> Command | None:
    """The command that a typed line means, or None for a move. The slash may be left out."""
    word, _, text = line.strip().removeprefix("/").partition(" ")
    word, table = word.lower(), party.table
    known = {command.word: command for command in commands(front, party)}
    if word == "say" and text:
        return Command("say", "", partial(say, table, text))
    if line.lstrip().startswith("/"):
        if word not in known:
            guess = nearest(word, [*known, "say"])
            raise Refused("not_allowed", f"/{word[:20]} does nothing now. Did you mean /{guess}?")
    elif text or _is_move(table.info.game, line):
        return None
    return known.get(word)


def _is_move(game: str, line: str) -> bool:
    try:
        GAMES[game].read(line)
    except (KeyError, BadNotation):
        return False
    return True


async def say(table: Table, text: str) -> None:
    await table.session.ask(wire.Say(table.code, text), wire.Ok)


async def _tell_all(party: Party, request: wire.AnyRequest) -> None:
    for table in party.tables:
        await table.session.ask(request, wire.Ok)


async def _resign(front: Front, table: Table, number: int) -> None:
    question = f"Give up this game, {table.session.welcome.name}?"
    if await front.confirm("Resign", question, "Yes, resign", "No, play on"):
        await table.session.ask(wire.Resign(table.code, number), wire.Ok)


async def _get_up(party: Party) -> None:
    party.seated = False


async def _leave(front: Front, party: Party) -> None:
    table = party.table
    if table.playing and table.seat is not None:
        question = "Leaving resigns the game and gives up your seat."
        if not await front.confirm("Leave the room", question, "Resign and leave", "Play on"):
            return
    await table.visit.leave(table)
    party.seated = False


async def _quit(front: Front) -> None:
    front.running.cancel()
