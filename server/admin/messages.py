"""What is said on the admin socket, one line of JSON each: a greeting, a request and a reply."""

from typing import Any

from msgspec import Raw, Struct

VERSION = 1
#: Characters in a name, a reason or an announcement.
LONGEST_TEXT = 500


class Greeting(Struct, frozen=True):
    """`database` is the URL with its password, for `pg_dump`; or empty, for SQLite."""

    version: int
    port: int
    database: str


class AdminReply(Struct, frozen=True):
    result: Raw = Raw(b"null")
    failure: str | None = None


class AdminRequest(Struct, frozen=True, tag=True):
    pass


class GetStatus(AdminRequest, frozen=True):
    pass


class ListRooms(AdminRequest, frozen=True):
    pass


class ListPlayers(AdminRequest, frozen=True):
    """Those who are connected; or the one with this name, connected or not."""

    name: str | None = None


class ListBans(AdminRequest, frozen=True):
    pass


class GetTournaments(AdminRequest, frozen=True):
    """Those that are not over."""


class EndTournament(AdminRequest, frozen=True):
    tournament: str
    reason: str


class CloseRoom(AdminRequest, frozen=True):
    room: str
    reason: str


class Targeted(AdminRequest, frozen=True):
    """`who` is an address if it reads as one, unless `player` says that it is a name."""

    who: str
    player: bool


class KickTarget(Targeted, frozen=True):
    reason: str


class AddBan(Targeted, frozen=True):
    seconds: float
    reason: str


class Unban(Targeted, frozen=True):
    pass


class Rename(AdminRequest, frozen=True):
    name: str
    new_name: str


class Mute(AdminRequest, frozen=True):
    """No `seconds` unmutes."""

    name: str
    seconds: float


class DeletePlayer(AdminRequest, frozen=True):
    name: str


class ExportPlayer(AdminRequest, frozen=True):
    name: str
    before: int | None = None


class ResetRating(AdminRequest, frozen=True):
    name: str
    game: str | None


class IssueCode(AdminRequest, frozen=True):
    name: str


class Enrol(AdminRequest, frozen=True):
    name: str


class Unenrol(AdminRequest, frozen=True):
    name: str


class ListRoster(AdminRequest, frozen=True):
    pass


class ListChat(AdminRequest, frozen=True):
    most: int
    name: str | None
    room: str | None


class Announce(AdminRequest, frozen=True):
    text: str


class Reload(AdminRequest, frozen=True):
    pass


_Query = GetStatus | ListRooms | ListPlayers | ListBans | ListRoster | ListChat | ExportPlayer
_AboutPlayer = Rename | Mute | DeletePlayer | ResetRating | IssueCode | Enrol | Unenrol
_Moderation = CloseRoom | EndTournament | KickTarget | AddBan | Unban
AnyAdminRequest = _Query | GetTournaments | _AboutPlayer | _Moderation | Announce | Reload


class PlayerExport(Struct, frozen=True):
    """A page of a player's games as records. The first page has all else in `facts`."""

    facts: dict[str, Any]
    games: list[str]
    next: int | None


class Totals(Struct, frozen=True):
    """Counted in the store, and so over all the servers that share it."""

    players: int
    rooms: dict[str, int]
    bans: int


class ServerStatus(Struct, frozen=True, kw_only=True):
    """One server's own figures. `totals` is None while the store cannot be read."""

    version: str
    pid: int
    address: str
    uptime: float
    config: str | None
    store: str
    healthy: bool
    tls: bool
    password: bool
    connections: int
    capacity: int
    players: int
    games: int
    moves: int
    commits: int
    warnings: int
    errors: int
    needs_restart: list[str]
    totals: Totals | None
