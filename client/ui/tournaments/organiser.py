"""What only a tournament's organiser can do."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import get_args

from pencilgames.client.boards.text import counted
from pencilgames.client.state.tournaments import (
    FollowedTournament,
    boards_of,
    fetch_rounds,
    still_in,
    takes_entrants,
)
from pencilgames.client.ui.interface import Item, Question, UserInterface
from pencilgames.client.ui.tournaments.wording import EntrantNames, score_of
from pencilgames.client.ui.wording import marked
from pencilgames.protocol import messages as wire


def items(
    ui: UserInterface, cup: FollowedTournament
) -> Iterator[Item[Callable[[], Awaitable[None]]]]:
    info, code = cup.info, cup.code
    if info.status == "waiting":
        yield Item("Start", partial(_start, ui, cup), help="Seed the entrants and begin.")
    elif info.status != "over":
        on = info.status == "playing"
        pause = partial(cup.tell, wire.PauseTournament(code, on))
        yield Item("Pause" if on else "Resume", pause, help="Games under way are played out." * on)
    if takes_entrants(info):
        yield Item("Add an entrant", partial(_add, ui, cup), help="A person, or the computer.")
    if info.status != "over" and still_in(info):
        yield Item("Remove an entrant", partial(_remove, ui, cup))
    if info.round:
        yield Item("Correct a result", partial(_correct, ui, cup), help="Or decide a game in play.")
    if info.status != "over":
        yield Item("Cancel the tournament", partial(_cancel, ui, cup))


async def _start(ui: UserInterface, cup: FollowedTournament) -> None:
    question = f"Start with {counted(len(cup.info.standings), 'entrant')}?"
    question += " You are not one of them." * (cup.info.you is None)
    if await ui.confirm("Start", question, "Yes, start", "No, wait"):
        await cup.tell(wire.StartTournament(cup.code))


async def _add(ui: UserInterface, cup: FollowedTournament) -> None:
    client, entered = cup.client, {line.name for line in still_in(cup.info)}
    add = partial(wire.AddEntrant, cup.code)
    choices = [
        Item(marked(person.name, person.bot), add(person.name))
        for person in client.people.others
        if person.name not in entered
    ]
    choices.append(Item("Type a name", add()))
    choices += [
        Item(f"Computer, {each}", add(level=each)) for each in client.session.welcome.levels
    ]
    request = await ui.pick("Add an entrant", choices)
    if request == add():
        name = await ui.ask(Question("Add an entrant", "Who, of this server's players?", "Name"))
        request = add(name[:256]) if name else None
    if request:
        await cup.tell(request)


async def _remove(ui: UserInterface, cup: FollowedTournament) -> None:
    names = [Item(line.name, line.name) for line in still_in(cup.info)]
    if not (name := await ui.pick("Remove an entrant", names)):
        return
    question = f"The games scheduled for {name} go to their opponents."
    if not cup.info.round or await ui.confirm("Remove", question, f"Remove {name}", "Keep them"):
        await cup.tell(wire.RemoveEntrant(cup.code, name))


async def _correct(ui: UserInterface, cup: FollowedTournament) -> None:
    title, info, names = "Correct a result", cup.info, EntrantNames(cup.info)
    rounds = await fetch_rounds(cup.client.session, cup.code)
    numbers = [Item(f"Round {number}", number) for number in range(info.round, 0, -1)]
    if not (round := await ui.pick(title, numbers) if numbers[1:] else 1):
        return
    boards = [
        Item(f"Board {number}: {names.of_board(board)}", (number, board), score_of(info, board))
        for number, board in enumerate(boards_of(info, rounds, round), 1)
        if board.results or board.room
    ]
    if not (chosen := await ui.pick(title, boards, *["No game of it has begun."] * (not boards))):
        return
    number, board = chosen
    stand = [names.of_result(board, each) for each in board.results]
    stand += ["In play, and will be stopped"] * bool(board.room)
    games = [Item(f"Game {game}", game, text) for game, text in enumerate(stand, 1)]
    if not (game := await ui.pick(title, games) if games[1:] else 1):
        return
    results = [Item(names.of_result(board, each), each) for each in get_args(wire.PairingResult)]
    intro = f"{names.of_board(board)}. Now: {stand[game - 1]}."
    later = ["Later rounds stay as they were paired."] * (round < info.round)
    if result := await ui.pick(title, results, intro, *later):
        await cup.tell(wire.CorrectResult(cup.code, round, number, result, game))


async def _cancel(ui: UserInterface, cup: FollowedTournament) -> None:
    question = "It ends now, for good. Finished games count, and those under way do not."
    if await ui.confirm("Cancel the tournament", question, "Yes, cancel it", "No, carry on"):
        await cup.tell(wire.CancelTournament(cup.code))
