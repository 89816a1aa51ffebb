"""What is said on the admin socket, one line of JSON each: a greeting, an order and a reply."""

from msgspec import Raw, Struct

VERSION = 1
#: Characters in a name, a reason or an announcement.
LONGEST_TEXT = 500


class Greeting(Struct, frozen=True):
    """`database` is the URL with its password, for `pg_dump`; or empty, for SQLite."""

    version: int
    port: int
    database: str


class Reply(Struct, frozen=True):
    result: Raw = Raw(b"null")
    failure: str | None = None


class Order(Struct, frozen=True, tag=True):
    pass


class GetStatus(Order, frozen=True):
    pass


class ListRooms(Order, frozen=True):
    pass


class ListPlayers(Order, frozen=True):
    """Those who are connected; or the one with this name, connected or not."""

    name: str | None = None


class ListBans(Order, frozen=True):
    pass


class Close(Order, frozen=True):
    room: str
    reason: str


class Against(Order, frozen=True):
    """`who` is an address if it reads as one, unless `player` says that it is a name."""

    who: str
    player: bool


class Kick(Against, frozen=True):
    reason: str


class Ban(Against, frozen=True):
    seconds: float
    reason: str


class Unban(Against, frozen=True):
    pass


class Announce(Order, frozen=True):
    text: str


class Reload(Order, frozen=True):
    pass


Question = GetStatus | ListRooms | ListPlayers | ListBans
AnyOrder = Question | Close | Kick | Ban | Unban | Announce | Reload


class Totals(Struct, frozen=True):
    """Counted in the store, and so over all the servers that share it."""

    players: int
    rooms: dict[str, int]
    bans: int


class Status(Struct, frozen=True, kw_only=True):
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
