"""`pencilgames bot`: seat a bot on a server."""

from typing import Annotated

import typer

from pencilgames.cli.app import app


@app.command()
def bot(
    bot: Annotated[str, typer.Argument(help="A level: random, easy, medium, hard or best.")],
    server: Annotated[str, typer.Option(metavar="HOST:PORT")] = "localhost",
    room: Annotated[
        list[str] | None, typer.Option(metavar="CODE", help="Join this room. May be repeated.")
    ] = None,
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="Wait for quick matches.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="The bot's name on the server.")] = None,
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="With --game: open rooms with this house rule."),
    ] = None,
    seats: Annotated[int, typer.Option(help="With --game: open rooms for so many.")] = 2,
    at_once: Annotated[int, typer.Option(min=1, help="With --game: games at a time.")] = 1,
    games: Annotated[int | None, typer.Option(min=1, help="Stop after so many games.")] = None,
    password: Annotated[
        str | None, typer.Option(envvar="PENCILGAMES_PASSWORD", help="The server's password.")
    ] = None,
) -> None:
    """Seat a bot on a server.

    With neither --room nor --game it takes any free seat. Stopped and started again under the
    same name, it resumes its games.
    """
    from pencilgames.client.kit.run import run_bot
    from pencilgames.protocol.options import read_options

    run_bot(
        bot,
        server,
        rooms=room or (),
        game=game,
        name=name,
        options=read_options(option or ()),
        seats=seats,
        at_once=at_once,
        games=games,
        password=password,
    )
