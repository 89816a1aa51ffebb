"""`pencilgames admin`: looking into a running server, and acting on it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer
from typer.core import TyperGroup

from pencilgames.cli.app import app
from pencilgames.protocol.errors import Failure

if TYPE_CHECKING:
    from pencilgames.server.admin.client import AdminClient
    from pencilgames.server.settings.keys import Settings


class _Group(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Take the options that pick the server after the command as well as before it."""
        leading: list[str] = []
        rest: list[str] = []
        words = iter(args)
        for word in words:
            name, equals, _ = word.partition("=")
            if name not in ("--config", "--data", "--port"):
                rest += [word, *words] if word == "--" else [word]
            elif equals:
                leading.append(word)
            elif (value := next(words, None)) is None:
                return super().parse_args(ctx, [word])
            else:
                leading += [word, value]
        return super().parse_args(ctx, leading + rest)


class _Target(NamedTuple):
    """Which server is meant."""

    config: Path | None
    data: Path | None
    port: int | None

    def settings(self) -> "Settings":
        from pencilgames.server.settings import sources

        return sources.read(self.config, {"data": self.data}).settings

    def folder(self) -> Path:
        """Given --data, a broken config file does not stand in the way."""
        return self.data.expanduser().absolute() if self.data else self.settings().data


admin = typer.Typer(cls=_Group, rich_markup_mode=None)
app.add_typer(admin, name="admin")
command = admin.command(epilog="To say which server, add its --config FILE or --data DIR.")

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Who = Annotated[str, typer.Argument(metavar="WHO", help="A player's name, or an IP address.")]
IsName = Annotated[bool, typer.Option("--player", help="WHO is a name that looks like an address.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="The players are told this.")]


@admin.callback()
def _pick(
    ctx: typer.Context,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", readable=False, help="The server's config file.")
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", readable=False, help="Or the server's data folder."),
    ] = None,
    port: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="Picks among servers in one folder.")
    ] = None,
) -> None:
    """Look after a running server."""
    ctx.obj = _Target(config, data, port)


def connect(ctx: typer.Context) -> "AdminClient":
    from pencilgames.server.admin.client import find_service

    return find_service(ctx.obj.folder(), ctx.obj.port)


def act(ctx: typer.Context, request: str, **arguments: object) -> None:
    """Have the server carry out one of `admin.commands.COMMANDS`, and print its report."""
    print(connect(ctx).ask(request, str, **arguments))


def show(ctx: typer.Context, request: str, as_json: bool, **arguments: object) -> None:
    """Ask the server for one of `admin.reports.LISTS`, and print it."""
    from pencilgames.server.admin import reports

    kind, report = reports.LISTS[request]
    found: object = connect(ctx).ask(request, kind, **arguments)
    print(reports.as_json(found) if as_json else report(found))


@command
def status(ctx: typer.Context, as_json: Json = False) -> None:
    """Show how the server is doing. Fails if it is down, or its store is."""
    from pencilgames.server.admin import client, messages, reports

    servers = client.find_servers(ctx.obj.folder(), ctx.obj.port)
    found = [server.ask("GetStatus", messages.ServerStatus) for server in servers]
    print(reports.as_json(found) if as_json else "\n\n".join(map(reports.status, found)))
    if not all(each.healthy for each in found):
        raise Failure("The store is failing, so moves are refused. See the server's log.")


@command
def rooms(ctx: typer.Context, as_json: Json = False) -> None:
    """List every room, private ones too."""
    show(ctx, "ListRooms", as_json)


@command
def players(
    ctx: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Only this one, connected or not.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the connected players, with their addresses."""
    show(ctx, "ListPlayers", as_json, name=name)


@command
def close(
    ctx: typer.Context, room: Annotated[str, typer.Argument(metavar="ROOM")], reason: Reason = ""
) -> None:
    """Close a room. A game in play there counts for nobody."""
    act(ctx, "Close", room=room, reason=reason)


@command
def tournaments(ctx: typer.Context, as_json: Json = False) -> None:
    """List the tournaments that are not over."""
    show(ctx, "ListTournaments", as_json)


@command
def cancel(
    ctx: typer.Context,
    code: Annotated[str, typer.Argument(metavar="TOURNAMENT")],
    reason: Reason = "",
) -> None:
    """End a tournament now. Its finished games count."""
    act(ctx, "Cancel", tournament=code, reason=reason)


@command
def kick(ctx: typer.Context, who: Who, reason: Reason = "", player: IsName = False) -> None:
    """Disconnect a player or an address. They may come back."""
    act(ctx, "Kick", who=who, player=player, reason=reason)


@command
def ban(
    ctx: typer.Context,
    who: Who,
    span: Annotated[
        str, typer.Option("--for", metavar="TIME", help="Such as 30m, 12h, 7d or 4w.")
    ] = "1d",
    reason: Reason = "",
    player: IsName = False,
) -> None:
    """Keep a player or an address out for a time."""
    from pencilgames.server.admin.durations import read_span

    act(ctx, "Ban", who=who, player=player, seconds=read_span(span), reason=reason)


@command
def bans(ctx: typer.Context, as_json: Json = False) -> None:
    """List the bans in force."""
    show(ctx, "ListBans", as_json)


@command
def unban(ctx: typer.Context, who: Who, player: IsName = False) -> None:
    """Lift a ban."""
    act(ctx, "Unban", who=who, player=player)


@command
def announce(
    ctx: typer.Context, text: Annotated[list[str], typer.Argument(metavar="TEXT")]
) -> None:
    """Show a line to every connected player."""
    act(ctx, "Announce", text=" ".join(text))


@command
def reload(ctx: typer.Context) -> None:
    """Apply the config file again, without ending a connection."""
    act(ctx, "Reload")


@command
def backup(
    ctx: typer.Context,
    to: Annotated[
        Path,
        typer.Argument(
            metavar="PATH", readable=False, help="A new file, or a folder to put one in."
        ),
    ],
) -> None:
    """Copy the database while play goes on."""
    from pencilgames.protocol.text import printable
    from pencilgames.server.admin.backup import back_up
    from pencilgames.server.admin.client import NoServer

    try:
        database = connect(ctx).greeting.database
    except NoServer:
        database = ctx.obj.settings().database
    print(printable(back_up(ctx.obj.folder(), database, to)))


@command
def copy(
    ctx: typer.Context,
    url: Annotated[
        str | None,
        typer.Argument(metavar="[URL]", help="An empty database. Without one, the config's."),
    ] = None,
) -> None:
    """Copy a stopped server's SQLite store into PostgreSQL."""
    from pencilgames.server.settings.values import read_value
    from pencilgames.server.store.copy import copy_to_postgres

    database = read_value("database", url, "URL", Path()) if url else ctx.obj.settings().database
    if not database:
        raise Failure("Give the postgresql:// URL to copy to, or set database in the config file.")
    counts = copy_to_postgres(ctx.obj.folder(), database)
    shown = (f"{table} {counts[table]}" for table in ("players", "rooms", "games", "tournaments"))
    print(f"Copied everything, including: {', '.join(shown)}.")
    print("The SQLite file is unchanged. Start the server with database set to that URL.")
