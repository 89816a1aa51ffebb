"""`pencilgames admin`: looking into a running server, and acting on it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar

import typer
from typer.core import TyperGroup

from pencilgames.cli.app import app
from pencilgames.protocol.errors import Failure

if TYPE_CHECKING:
    from pencilgames.server.admin.messages import AnyAdminRequest
    from pencilgames.server.settings.keys import Settings

T = TypeVar("T")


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


def ask(target: _Target, request: "AnyAdminRequest", result: type[T]) -> T:
    from pencilgames.server.admin.client import find_service

    return find_service(target.folder(), target.port).ask(request, result)


@command
def status(ctx: typer.Context, as_json: Json = False) -> None:
    """Show how the server is doing. Fails if it is down, or its store is."""
    from pencilgames.server.admin import client, messages, reports

    servers = client.find_servers(ctx.obj.folder(), ctx.obj.port)
    found = [server.ask(messages.GetStatus(), messages.ServerStatus) for server in servers]
    print(reports.as_json(found) if as_json else "\n\n".join(map(reports.status, found)))
    if not all(each.healthy for each in found):
        raise Failure("The store is failing, so moves are refused. See the server's log.")


@command
def rooms(ctx: typer.Context, as_json: Json = False) -> None:
    """List every room, private ones too."""
    from pencilgames.server.admin import messages, reports
    from pencilgames.server.store.inspection import RoomLine

    found = ask(ctx.obj, messages.ListRooms(), list[RoomLine])
    print(reports.as_json(found) if as_json else reports.rooms(found))


@command
def players(
    ctx: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Only this one, connected or not.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List the connected players, with their addresses."""
    from pencilgames.server.admin import messages, reports
    from pencilgames.server.store.inspection import PlayerLine

    found = ask(ctx.obj, messages.ListPlayers(name), list[PlayerLine])
    print(reports.as_json(found) if as_json else reports.players(found))


@command
def close(
    ctx: typer.Context, room: Annotated[str, typer.Argument(metavar="ROOM")], reason: Reason = ""
) -> None:
    """Close a room. A game in play there counts for nobody."""
    from pencilgames.server.admin.messages import CloseRoom

    print(ask(ctx.obj, CloseRoom(room, reason), str))


@command
def tournaments(ctx: typer.Context, as_json: Json = False) -> None:
    """List the tournaments that are not over."""
    from pencilgames.protocol.messages import TournamentListing
    from pencilgames.server.admin import messages, reports

    found = ask(ctx.obj, messages.GetTournaments(), list[TournamentListing])
    print(reports.as_json(found) if as_json else reports.tournaments(found))


@command
def cancel(
    ctx: typer.Context,
    code: Annotated[str, typer.Argument(metavar="TOURNAMENT")],
    reason: Reason = "",
) -> None:
    """End a tournament now. Its finished games count."""
    from pencilgames.server.admin.messages import EndTournament

    print(ask(ctx.obj, EndTournament(code, reason), str))


@command
def kick(ctx: typer.Context, who: Who, reason: Reason = "", player: IsName = False) -> None:
    """Disconnect a player or an address. They may come back."""
    from pencilgames.server.admin.messages import KickTarget

    print(ask(ctx.obj, KickTarget(who, player, reason), str))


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
    from pencilgames.server.admin.messages import AddBan

    print(ask(ctx.obj, AddBan(who, player, read_span(span), reason), str))


@command
def bans(ctx: typer.Context, as_json: Json = False) -> None:
    """List the bans in force."""
    from pencilgames.server.admin import messages, reports
    from pencilgames.server.store.bans import Ban

    found = ask(ctx.obj, messages.ListBans(), list[Ban])
    print(reports.as_json(found) if as_json else reports.bans(found))


@command
def unban(ctx: typer.Context, who: Who, player: IsName = False) -> None:
    """Lift a ban."""
    from pencilgames.server.admin.messages import Unban

    print(ask(ctx.obj, Unban(who, player), str))


@command
def announce(
    ctx: typer.Context, text: Annotated[list[str], typer.Argument(metavar="TEXT")]
) -> None:
    """Show a line to every connected player."""
    from pencilgames.server.admin.messages import Announce

    print(ask(ctx.obj, Announce(" ".join(text)), str))


@command
def reload(ctx: typer.Context) -> None:
    """Apply the config file again, without ending a connection."""
    from pencilgames.server.admin.messages import Reload

    print(ask(ctx.obj, Reload(), str))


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
    from pencilgames.server.admin.client import NoServer, find_service

    folder = ctx.obj.folder()
    try:
        database = find_service(folder, ctx.obj.port).greeting.database
    except NoServer:
        database = ctx.obj.settings().database
    print(printable(back_up(folder, database, to)))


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
    print("Copied rows: " + ", ".join(f"{table} {count}" for table, count in counts.items()) + ".")
    print("The SQLite file is unchanged. Start the server with database set to that URL.")
