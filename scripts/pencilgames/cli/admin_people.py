"""The commands of `pencilgames admin` that look after players."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pencilgames.cli.admin import Json, ask, command
from pencilgames.protocol.errors import Failure

Name = Annotated[str, typer.Argument(metavar="NAME", help="A player's name.")]


@command
def rename(
    ctx: typer.Context, name: Name, new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")]
) -> None:
    """Give a player another name, which they cannot change."""
    from pencilgames.server.admin.messages import Rename

    print(ask(ctx.obj, Rename(name, new_name), str))


@command
def mute(
    ctx: typer.Context,
    name: Name,
    span: Annotated[str, typer.Option("--for", metavar="TIME", help="Such as 30m or 7d.")] = "1d",
) -> None:
    """Keep a player from chatting and inviting, for a time."""
    from pencilgames.server.admin.durations import read_span
    from pencilgames.server.admin.messages import Mute

    print(ask(ctx.obj, Mute(name, read_span(span)), str))


@command
def unmute(ctx: typer.Context, name: Name) -> None:
    """Let a muted player chat again."""
    from pencilgames.server.admin.messages import Mute

    print(ask(ctx.obj, Mute(name, 0), str))


@command
def delete(
    ctx: typer.Context,
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm. It cannot be undone.")] = False,
) -> None:
    """Delete a player, with their seats, ratings, history and chat."""
    from pencilgames.server.admin.messages import DeletePlayer

    if not yes:
        raise Failure("This cannot be undone. Add --yes, after `admin export` if you want a copy.")
    print(ask(ctx.obj, DeletePlayer(name), str))


@command
def export(ctx: typer.Context, name: Name) -> None:
    """Print all that is held on a player, as JSON."""
    from pencilgames.server.admin import reports
    from pencilgames.server.admin.messages import ExportPlayer, PlayerExport

    first = page = ask(ctx.obj, ExportPlayer(name), PlayerExport)
    while page.next is not None:
        page = ask(ctx.obj, ExportPlayer(name, page.next), PlayerExport)
        first.games.extend(page.games)
    print(reports.as_json({"version": 1, **first.facts, "games": first.games}))


@command
def reset_rating(
    ctx: typer.Context,
    name: Name,
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="Without one, every game.")
    ] = None,
) -> None:
    """Start a player's rating afresh."""
    from pencilgames.server.admin.messages import ResetRating

    print(ask(ctx.obj, ResetRating(name, game), str))


@command
def code(ctx: typer.Context, name: Name) -> None:
    """Make a one-time code for a player who has lost their token."""
    from pencilgames.server.admin.messages import IssueCode

    print(ask(ctx.obj, IssueCode(name), str))


@command
def chat(
    ctx: typer.Context,
    name: Annotated[
        str | None, typer.Option("--player", metavar="NAME", help="Only this player's.")
    ] = None,
    room: Annotated[
        str | None, typer.Option(metavar="CODE", help="Only this room's, or the lobby's: lobby.")
    ] = None,
    lines: Annotated[int, typer.Option(metavar="COUNT", min=1, max=10_000)] = 100,
    as_json: Json = False,
) -> None:
    """Show recent chat, if keep_chat_days keeps it."""
    from pencilgames.server.admin import reports
    from pencilgames.server.admin.messages import ListChat
    from pencilgames.server.store.lobby import KeptChat

    found = ask(ctx.obj, ListChat(lines, name, room), list[KeptChat])
    print(reports.as_json(found) if as_json else reports.chat(found))


@command
def enrol(
    ctx: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...")] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            "--file", metavar="FILE", help="A name on each line, or CSV with a column `name`."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Put players on the roster, and print each one's new entry code."""
    from pencilgames.server.admin import name_list, reports
    from pencilgames.server.admin.messages import Enrol

    codes = {}
    for name in name_list.checked([*(names or ()), *(name_list.read(file) if file else ())]):
        _, codes[name], *notes = ask(ctx.obj, Enrol(name), str).split("\n")
        for note in notes:
            print(note, file=sys.stderr)
    print(reports.as_json(codes) if as_json else reports.entry_codes(codes))


@command
def unenrol(ctx: typer.Context, name: Name) -> None:
    """Take a player off the roster."""
    from pencilgames.server.admin.messages import Unenrol

    print(ask(ctx.obj, Unenrol(name), str))


@command
def roster(ctx: typer.Context, as_json: Json = False) -> None:
    """List the names on the roster."""
    from pencilgames.server.admin import reports
    from pencilgames.server.admin.messages import ListRoster

    names = ask(ctx.obj, ListRoster(), list[str])
    print(reports.as_json(names) if as_json else "\n".join(names) or "The roster is empty.")
