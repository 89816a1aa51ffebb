"""`pencilgames leaderboard`: a server's best-rated players."""

from typing import Annotated

import typer

from pencilgames.cli.app import app


@app.command()
def leaderboard(
    game: Annotated[str | None, typer.Argument(help="Without one, every game's.")] = None,
    server: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Without one, the last that you joined.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="The player to ask as.")] = None,
    password: Annotated[
        str | None, typer.Option(envvar="PENCILGAMES_PASSWORD", help="The server's password.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show the best-rated players of a server."""
    import trio

    from pencilgames.client.ui.leaderboard_report import fetch_leaderboards, in_json, in_text

    boards = trio.run(fetch_leaderboards, game, server, name, password)
    print(in_json(boards) if as_json else in_text(boards))
