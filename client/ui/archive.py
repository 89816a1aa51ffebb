"""Looking back: leaderboards, a player's finished games, and their records."""

import time
from itertools import count
from pathlib import Path

from pencilgames.client.state.table import Table, Visit
from pencilgames.client.ui.front import Front, Item, Menu, Question
from pencilgames.client.ui.new_game import choose_game
from pencilgames.client.ui.playback import Playback
from pencilgames.client.ui.wording import listed, marked, title_of, verdict
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Refused
from pencilgames.protocol.record import read_record


async def leaderboards(front: Front, visit: Visit) -> None:
    while game := await choose_game(front, "Leaderboards", visit.session.welcome.games):
        menu = _leaderboard(await visit.ask(wire.GetLeaderboard(game), wire.Leaderboard))
        while name := await front.choose(menu):
            await history(front, visit, name)


def _leaderboard(board: wire.Leaderboard) -> Menu[str]:
    def item(place: str, player: wire.Standing) -> Item[str]:
        games = f"{player.wins:4} won {player.ties:4} tied {player.losses:4} lost"
        name = marked(player.name, player.bot)
        return Item(name, player.name, f"{place:>4} {player.rating:5} {games}", "See their games.")

    items = [item(f"#{place}", player) for place, player in enumerate(board.players, 1)]
    if board.you and board.you not in board.players:
        items.append(item("you", board.you))
    intro = "Quick matches are rated." if items else "Nobody has played a quick match of this yet."
    return Menu(f"Leaderboard of {title_of(board.game)}", lambda: items, lambda: [intro])


async def history(front: Front, visit: Visit, name: str | None = None) -> None:
    """A player's finished games, or our own."""
    page = await visit.ask(wire.GetHistory(name), wire.History)
    games = list(page.games)

    def items() -> list[Item[wire.PastGame | int]]:
        older = [] if page.next is None else [Item("Older games", page.next)]
        return [*(_past_game(past, page.name) for past in games), *older]

    menu = Menu(f"Games of {page.name}", items, lambda: [] if games else ["None has finished yet."])
    while (choice := await front.choose(menu)) is not None:
        if isinstance(choice, int):
            page = await visit.ask(wire.GetHistory(name, choice), wire.History)
            games += page.games
        else:
            await _open_record(front, visit, choice)


def _past_game(past: wire.PastGame, name: str) -> Item[wire.PastGame]:
    winners = [past.players[seat] for seat in past.outcome.winners]
    result = "won" if name in winners else "lost" if winners else "tied"
    others = [marked(p, seat in past.bots) for seat, p in enumerate(past.players) if p != name]
    return Item(
        f"{time.strftime('%Y-%m-%d %H:%M', time.localtime(past.ended))}  {title_of(past.game)}",
        past,
        f"{result} against {listed(others)}" + ", rated" * past.rated,
        f"{verdict(past.game, past.outcome, past.players)}.",
    )


async def look_back(front: Front, table: Table) -> None:
    """Open the record of the game that has just ended at a table."""
    update = table.update
    assert update
    name = None if table.seat is not None else table.names[0]
    page = await table.visit.ask(wire.GetHistory(name), wire.History)
    wanted = update.game, tuple(table.names), update.outcome
    for past in page.games:
        if (past.game, past.players, past.outcome) == wanted:
            return await _open_record(front, table.visit, past)
    raise Refused("not_found", "The server has no record of this game for you. Ask a player.")


async def _open_record(front: Front, visit: Visit, past: wire.PastGame) -> None:
    text = (await visit.ask(wire.GetRecord(past.record), wire.RecordText)).text
    items = [
        Item("Replay it", "replay", help="Step through the game on its board."),
        Item("Save it as a file", "save", help="A few lines of text, for `pencilgames replay`."),
    ]
    intro = f"{listed(past.players)} played. {verdict(past.game, past.outcome, past.players)}."
    menu = Menu(title_of(past.game), lambda: items, lambda: [intro])
    while choice := await front.choose(menu):
        if choice == "replay":
            await front.step_through(Playback(read_record(text)))
        else:
            menu.notice = await _save(front, text, read_record(text).game)


async def _save(front: Front, text: str, game: str) -> str:
    names = (f"{game}-{number}.txt" for number in count(1))
    free = next(name for name in names if not Path(name).exists())
    question = Question("Save the game", "Name the file to write.", "File", free)
    while name := await front.ask(question):
        try:
            with (path := Path(name).expanduser()).open("x", encoding="utf-8") as file:
                file.write(text)
            return f"Saved as {path.absolute()}"
        except FileExistsError:
            question.notice = "That file exists. Choose another name."
        except (OSError, RuntimeError) as error:
            why = getattr(error, "strerror", error)
            question.notice = f"Cannot write there: {why}. Choose another name."
        question.answer = name
    return ""
