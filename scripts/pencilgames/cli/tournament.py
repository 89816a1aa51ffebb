"""`pencilgames tournament`: create, run, show and export a tournament without a screen."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from pencilgames.cli.app import ActingName, AsJson, LastServer, ServerPassword, app
from pencilgames.cli.play import Options

if TYPE_CHECKING:
    from pencilgames.client.ui.tournaments.visit import TournamentVisit

Code = Annotated[str, Argument(help="The tournament's code.")]

tournament_app = typer.Typer(
    help="Create, run, show and export tournaments.", invoke_without_command=True
)
app.add_typer(tournament_app, name="tournament")


def _visit(context: typer.Context) -> "TournamentVisit":
    """The three flags count whether they stand before the subcommand or after it."""
    from pencilgames.client.ui.tournaments.visit import TournamentVisit

    before = (context.parent or context).params
    flags = (
        context.params.get(name) or before.get(name) for name in ("server", "name", "password")
    )
    return TournamentVisit(*flags)


def _organise(context: typer.Context, request: str, code: str, *fields: Any) -> None:
    import trio

    from pencilgames.client.ui.tournaments.wording import heading, state_in_words
    from pencilgames.protocol import messages

    info = trio.run(_visit(context).organise, getattr(messages, request)(code, *fields), code)
    print(f"{heading(info)}: {state_in_words(info)} {info.note}".rstrip())


@tournament_app.callback()
def tournament(
    context: typer.Context,
    server: LastServer = None,
    name: ActingName = None,
    password: ServerPassword = None,
) -> None:
    if context.invoked_subcommand is None:
        _print_list(context, as_json=False)


@tournament_app.command()
def create(
    context: typer.Context,
    game: Annotated[list[str], Argument(metavar="GAME...", help="Rounds take turns at several.")],
    format: Annotated[str, Option(help="swiss, round_robin or knockout.")] = "swiss",
    games: Annotated[int, Option(min=1, max=1000, metavar="N", help="Games in each pairing.")] = 1,
    rounds: Annotated[
        int | None, Option(min=1, max=255, metavar="N", help="The rounds of a Swiss.")
    ] = None,
    play_offs: Annotated[
        int, Option(min=0, max=10, metavar="N", help="For a tied knockout pairing.")
    ] = 1,
    clock: Annotated[
        str | None, Option(metavar="TIME", help="5+3 or 30s.  [default: the server's, 120s]")
    ] = None,
    option: Options = None,
    pause: Annotated[
        int, Option(min=0, max=86400, metavar="SECONDS", help="Between rounds. 0 suits bots.")
    ] = 10,
    title: Annotated[str, Option(help="What it is called.")] = "",
    server: LastServer = None,
    name: ActingName = None,
    password: ServerPassword = None,
    as_json: AsJson = False,
) -> None:
    """Open a tournament for entry, and print its code."""
    import trio

    from pencilgames.client.ui.tournaments.export import in_json
    from pencilgames.client.ui.tournaments.wording import terms_in_words
    from pencilgames.protocol.clock import read_clock
    from pencilgames.protocol.games import find_game
    from pencilgames.protocol.messages import CreateTournament
    from pencilgames.protocol.options import read_options

    first, *rotation = (find_game(each).name for each in game)
    format = format.lower().replace("-", "_").replace(" ", "_")
    limit = None if clock is None else read_clock(clock)
    options: dict[str, Any] = read_options(option or ())
    request = CreateTournament(
        first, format, games, rounds, limit, options, title, tuple(rotation), pause, play_offs
    )
    info = trio.run((visit := _visit(context)).create, request)
    print(in_json(info, []).rstrip() if as_json else info.tournament)
    where = f" --server {visit.server}" if visit.server else ""
    start = f"When all have entered: pencilgames tournament start {info.tournament}{where}"
    print(terms_in_words(info), info.tie_rule, start, sep="\n", file=sys.stderr)


@tournament_app.command("list")
def list_all(
    context: typer.Context,
    server: LastServer = None,
    name: ActingName = None,
    password: ServerPassword = None,
    as_json: AsJson = False,
) -> None:
    """List the server's tournaments, finished ones too."""
    _print_list(context, as_json)


def _print_list(context: typer.Context, as_json: bool) -> None:
    import msgspec
    import trio

    from pencilgames.client.ui.tournaments.wording import listing_in_words

    found = trio.run(_visit(context).listings)
    if as_json:
        print(msgspec.json.format(msgspec.json.encode(found)).decode())
    else:
        lines = (f"{each.tournament}  {': '.join(listing_in_words(each))}" for each in found)
        print("\n".join(lines) or "There is none yet. Try: pencilgames tournament create GAME")


@tournament_app.command()
def show(
    context: typer.Context,
    code: Code,
    wait: Annotated[bool, Option("--wait", help="Wait until it is over.")] = False,
    round: Annotated[
        int | None, Option(min=1, metavar="N", help="Print just that round's boards, as text.")
    ] = None,
    server: LastServer = None,
    name: ActingName = None,
    password: ServerPassword = None,
    as_json: AsJson = False,
) -> None:
    """Print the standings, and the crosstable or the bracket."""
    import trio

    from pencilgames.client.ui.tournaments.export import in_json, in_text, round_as_table

    info, rounds = trio.run(_visit(context).read, code, wait)
    if as_json:
        print(in_json(info, rounds), end="")
    elif round:
        print(*round_as_table(info, rounds, round).aligned(), sep="\n")
    else:
        print(in_text(info, rounds))


@tournament_app.command()
def export(
    context: typer.Context,
    code: Code,
    csv: Annotated[Path | None, Option(metavar="FILE", help="The standings.")] = None,
    json: Annotated[Path | None, Option(metavar="FILE", help="Those and every result.")] = None,
    games: Annotated[Path | None, Option(metavar="FOLDER", help="A record of each game.")] = None,
    server: LastServer = None,
    name: ActingName = None,
    password: ServerPassword = None,
) -> None:
    """Write the standings and the games. With no file named, print the standings as CSV."""
    import trio

    from pencilgames.client.ui.tournaments.export import in_csv, in_json
    from pencilgames.client.ui.tournaments.visit import write_file
    from pencilgames.protocol.spreadsheet import for_excel

    info, rounds = trio.run(_visit(context).read, code)
    if not (csv or json or games):
        print(*in_csv(info).splitlines(), sep="\n")
    if csv:
        write_file(csv, for_excel(in_csv(info)))
    if json:
        write_file(json, in_json(info, rounds))
    if games:
        written, lost = trio.run(_visit(context).save_games, rounds, games)
        print(f"Records written to {games}: {written}." + f" No longer kept: {lost}." * bool(lost))


def _add_plain_command(command: str, summary: str, request: str, *fields: Any) -> None:
    @tournament_app.command(command, help=summary)
    def act(
        context: typer.Context,
        code: Code,
        server: LastServer = None,
        name: ActingName = None,
        password: ServerPassword = None,
    ) -> None:
        _organise(context, request, code, *fields)


_add_plain_command("start", "Seed the entrants and begin.", "StartTournament")
_add_plain_command("pause", "Let no further game start.", "PauseTournament", True)
_add_plain_command("resume", "Go on after a pause.", "PauseTournament", False)
_add_plain_command("cancel", "End it now. Finished games count.", "CancelTournament")


@tournament_app.command()
def add(
    context: typer.Context,
    code: Code,
    player: Annotated[str | None, Argument(help="A player of the server.")] = None,
    level: Annotated[str | None, Option(help="The computer at this level, instead.")] = None,
    server: LastServer = None,
    name: ActingName = None,
    password: ServerPassword = None,
) -> None:
    """Enter a player or the computer."""
    _organise(context, "AddEntrant", code, player, level)


@tournament_app.command()
def remove(
    context: typer.Context,
    code: Code,
    entrant: Annotated[str, Argument(help="Their name.")],
    server: LastServer = None,
    name: ActingName = None,
    password: ServerPassword = None,
) -> None:
    """Withdraw an entrant."""
    _organise(context, "RemoveEntrant", code, entrant)


@tournament_app.command()
def correct(
    context: typer.Context,
    code: Code,
    round: Annotated[int, Argument(min=1, max=10**6)],
    board: Annotated[int, Argument(min=1, max=10**6)],
    result: Annotated[str, Argument(help="first, second or tie, by their order on the board.")],
    game: Annotated[int, Option(min=1, max=10**6, metavar="N", help="Of the pairing.")] = 1,
    server: LastServer = None,
    name: ActingName = None,
    password: ServerPassword = None,
) -> None:
    """Set a game's result."""
    from typing import get_args

    import trio

    from pencilgames.client.ui.tournaments.export import round_as_table
    from pencilgames.protocol.errors import Failure
    from pencilgames.protocol.messages import PairingResult

    if result not in get_args(PairingResult):
        raise Failure(f"Give the result as one of: {', '.join(get_args(PairingResult))}.")
    _organise(context, "CorrectResult", code, round, board, result, game)
    info, rounds = trio.run(_visit(context).read, code)
    print(round_as_table(info, rounds, round).spoken[board - 1])
