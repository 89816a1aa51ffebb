"""What can be done at a table besides moving. Each command is a key, a word and a menu line."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import partial

from pencilgames.client.state.table import Table
from pencilgames.client.ui.archive import look_back
from pencilgames.client.ui.front import Front, Item, Menu
from pencilgames.client.ui.guide import rules_page
from pencilgames.client.ui.party import Party
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import BadNotation, Refused
from pencilgames.protocol.games import GAMES


@dataclass(frozen=True)
class Command:
    """`run` may return a notice. It works in the background unless it `asks` the person things.

    `short` names it in the key bar, where an `urgent` one is never crowded out.
    """

    word: str
    label: str
    run: Callable[[], Awaitable[str | None]]
    key: str = ""
    short: str = ""
    asks: bool = False
    urgent: bool = False
    #: Shown until it is done.
    meanwhile: str = ""


def commands(front: Front, party: Party) -> Iterator[Command]:
    """Those that work now, the most pressing first."""
    table = party.table
    connected = not table.closed and not table.visit.lost
    seated = table.seat is not None and not table.closed
    if connected and seated:
        yield from _in_play(front, party) if table.playing else _between_games(front, party)
        for seat in table.absent()[:1] if not party.solo else ():
            out = partial(_tell, table, wire.CountOut(table.code, seat))
            label = "Count out the absent player"
            yield Command("count-out", label, out, "f9", "count out", urgent=True)
    if connected and table.update and table.update.outcome:
        again = partial(look_back, front, table)
        yield Command("replay", "Replay or save this game", again, "f6", "replay or save", True)
    if table.info.game in GAMES:
        rules = partial(_show_rules, front, party)
        yield Command("rules", "Rules and notation", rules, "f1", "rules", asks=True, urgent=True)
    if party.solo:
        kept = " (the game is kept)" if table.playing and front.attended else ""
        yield Command("back", f"Close the board{kept}", partial(_get_up, party), asks=True)
    elif seated or not connected:
        kept = " (you keep your seat)" if seated else ""
        yield Command("back", f"Back to the rooms{kept}", partial(_get_up, party), asks=True)
    if connected and not party.solo:
        yield Command("leave", "Leave the room", partial(_leave, front, party), asks=True)
    yield Command("quit", "Quit pencilgames", front.quit, asks=True)


def _in_play(front: Front, party: Party) -> Iterator[Command]:
    table, info, update = party.table, party.table.info, party.table.update
    assert update
    game, offer = GAMES.get(info.game), info.offer
    if offer and table.seat not in offer.accepted:
        for word, key in (("accept", "f7"), ("decline", "f8")):
            answer = wire.Answer(table.code, offer.kind, word == "accept", update.number)
            run = partial(_tell, table, answer)
            yield Command(word, f"{word.capitalize()} the offer", run, key, word, urgent=True)
    if game and table.my_turn and not info.rated:
        advise = partial(_hint, front, party, update)
        yield Command("hint", "Ask for a hint", advise, "f3", "hint", meanwhile="Thinking.")
    by_seat = {each.seat: each for each in party.tables}
    mover = next((by_seat[m.seat] for m in reversed(table.moves) if m.seat in by_seat), None)
    if game and game.open_information and not info.rated and mover and not offer:
        back = partial(_offer, party, mover, wire.Offer(table.code, "take_back", update.number))
        yield Command("undo", "Take back a move", back, "f4", "take back")
    if not offer and not any(player and player.computer for player in info.players):
        draw = partial(_offer, party, table, wire.Offer(table.code, "draw", update.number))
        yield Command("draw", "Agree a draw" if party.shared else "Offer a draw", draw)
    yield Command("resign", "Resign", partial(_resign, front, table, update.number), asks=True)


def _between_games(front: Front, party: Party) -> Iterator[Command]:
    table, info = party.table, party.table.info
    if info.status == "over" and table.update and table.seat not in info.rematch:
        again = partial(_rematch, party, table.update.number)
        yield Command("rematch", "Play again", again, "enter", "play again", urgent=True)
    if info.status == "waiting" and info.host == table.seat and not (info.rated or party.solo):
        if len(info.players) - info.players.count(None) >= 2:
            start = partial(_tell, table, wire.Start(table.code))
            yield Command("start", "Start with those who are here", start, "f7", "start now")
        if table.session.welcome.levels:
            add = partial(_add_computer, front, table)
            yield Command("computer", "Seat the computer", add, "f8", "add the computer", True)


def find_command(front: Front, party: Party, line: str) -> Command | None:
    """The command that a typed line means, or None for a move. The slash may be left out."""
    word, _, text = line.strip().removeprefix("/").partition(" ")
    word, table = word.lower(), party.table
    known = {command.word: command for command in commands(front, party)}
    if word == "say" and text:
        return Command("say", "", partial(say, table, text))
    if line.lstrip().startswith("/"):
        if word not in known:
            raise Refused("not_allowed", f"What works now: /{' /'.join(known)} /say TEXT")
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
    await _tell(table, wire.Say(table.code, text))


async def _tell(table: Table, request: wire.AnyRequest) -> None:
    await table.visit.ask(request, wire.Ok)


async def _hint(front: Front, party: Party, update: wire.Update) -> str | None:
    from pencilgames.client.runner.advice import hint

    move = await hint(front.computer, update, party.table.info.options)
    board = party.catch_up(front.ascii)
    if not board or (board.scene.update.view, board.seat) != (update.view, update.seat):
        return None
    board.hint = move
    return f"Hint: {move}"


async def _rematch(party: Party, number: int) -> None:
    party.aside = ""
    for table in party.tables:
        await _tell(table, wire.Rematch(table.code, number))


async def _offer(party: Party, maker: Table, offer: wire.Offer) -> None:
    """Those who share the keyboard have agreed among themselves."""
    await _tell(maker, offer)
    for table in party.tables:
        if table is not maker:
            try:
                await _tell(table, wire.Answer(table.code, offer.kind, True, offer.number))
            except Refused as refusal:
                if refusal.code != "game_over":  # one who has resigned has no say
                    raise


async def _resign(front: Front, table: Table, number: int) -> None:
    question = f"Give up this game, {table.session.welcome.name}?"
    if await front.confirm("Resign", question, "Yes, resign", "No, play on"):
        await _tell(table, wire.Resign(table.code, number))


async def _add_computer(front: Front, table: Table) -> None:
    items = [Item(level, level) for level in table.session.welcome.levels]
    menu = Menu("Seat the computer", lambda: items, lambda: ["How well should it play?"])
    if level := await front.choose(menu):
        await _tell(table, wire.AddBot(table.code, level))


async def _show_rules(front: Front, party: Party) -> None:
    page = rules_page(GAMES[party.table.info.game], party.table.info)
    page.corner = party.status
    await front.choose(page)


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
