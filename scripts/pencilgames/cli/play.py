"""The commands for people: the menu, `play`, `host`, `join` and `watch`."""

from typing import Annotated

import typer

from pencilgames.cli.app import app

Name = Annotated[str | None, typer.Option(help="What others call you. It is remembered.")]
Options = Annotated[
    list[str] | None,
    typer.Option("--option", metavar="NAME=VALUE", help="A house rule. May be repeated."),
]
Server = Annotated[str, typer.Argument(metavar="HOST[:PORT]")]
Room = Annotated[str | None, typer.Argument(help="A room's code. Without one, lists the rooms.")]


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"pencilgames {version('pencilgames')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def menu(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    if context.invoked_subcommand is None:
        from pencilgames.cli.menu import main_menu
        from pencilgames.client.tui.start import start

        start(main_menu)


@app.command()
def play(
    game: Annotated[str, typer.Argument(help="`pencilgames rules` lists the games.")],
    vs: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LEVEL", help="random, easy, medium, hard or best. One for each seat."
        ),
    ] = None,
    option: Options = None,
    name: Name = None,
) -> None:
    """Play the computer."""
    from pencilgames.cli.solo import play_solo
    from pencilgames.client.bots import check_level
    from pencilgames.client.tui.setup import read_setup
    from pencilgames.client.tui.start import start

    setup = read_setup(game, [check_level(level) for level in vs or ["easy"]], option or ())
    start(lambda front: play_solo(front, setup), name)


@app.command()
def host(
    game: Annotated[str | None, typer.Argument(help="Without one, asks which.")] = None,
    seats: Annotated[int, typer.Option(help="How many play.")] = 2,
    option: Options = None,
    name: Name = None,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Listen on this one only.")] = "",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 7414,
) -> None:
    """Start a server for friends on this network, and play on it."""
    from pencilgames.cli.hosting import host_games
    from pencilgames.client.tui.setup import HUMAN, read_setup
    from pencilgames.client.tui.start import start

    others = [HUMAN] * min(seats - 1, 99)
    setup = read_setup(game, others, option or ()) if game else None
    start(lambda front: host_games(front, setup, host, port), name)


@app.command()
def join(server: Server, room: Room = None, name: Name = None) -> None:
    """Join a game on a server."""
    _go(server, room, name, watching=False)


@app.command()
def watch(server: Server, room: Room = None, name: Name = None) -> None:
    """Watch a game on a server."""
    _go(server, room, name, watching=True)


def _go(server: str, room: str | None, name: str | None, *, watching: bool) -> None:
    from pencilgames.client.address import read_addresses
    from pencilgames.client.tui.joining import go_to
    from pencilgames.client.tui.start import start

    read_addresses(server)
    start(lambda front: go_to(front, server, room, watching=watching), name)
