"""The commands of `pencilgames admin` that look after players."""

from pathlib import Path
from typing import Annotated

import typer

from pencilgames.cli.admin import Json, ask, command
from pencilgames.protocol.errors import Failure

Name = Annotated[str, typer.Argument(metavar="NAME", help="A player's name.")]

_LARGEST_LIST = 2**20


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
        Path | None, typer.Option("--file", metavar="FILE", help="A name on each line.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Put players on the roster, and print each one's new entry code."""
    from pencilgames.protocol.text import check_name, name_key
    from pencilgames.server.admin import reports
    from pencilgames.server.admin.messages import Enrol

    wanted: dict[str, str] = {}
    for name in [*(names or ()), *(_read_names(file) if file else ())]:
        try:
            name = check_name(name)
        except Failure as failure:
            raise Failure(f"{name[:40]!r}: {failure} Nobody was enrolled.") from None
        if wanted.setdefault(name_key(name), name) is not name:
            raise Failure(f"{name} is there twice. Tell the two apart. Nobody was enrolled.")
    if not wanted:
        raise Failure("Give the names to enrol, or a --file of them.")
    codes = {name: ask(ctx.obj, Enrol(name), str).partition("\n")[2] for name in wanted.values()}
    print(reports.as_json(codes) if as_json else reports.entry_codes(codes))


def _read_names(file: Path) -> list[str]:
    import csv

    from pencilgames.protocol.files import read_limited

    try:
        data = read_limited(file, _LARGEST_LIST)
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8")
    except OSError as error:
        raise Failure(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeError:
        raise Failure(f"{file} is not in UTF-8. Save it as that.") from None
    lines = [line.strip(" \t\xa0\ufeff\x1a,;") for line in text.splitlines()]
    # A spreadsheet puts quotes around a name that has a comma.
    return [next(csv.reader([x]))[0] if x[0] == x[-1] == '"' else x for x in lines if x]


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
