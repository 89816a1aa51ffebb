"""What servers that share a database tell one another, beside the entries of rooms' logs."""

from msgspec import Struct

from pencilgames.server.model.log import Row


class Bulletin(Struct, frozen=True, array_like=True, tag=True):
    pass


class Entries(Bulletin, frozen=True):
    rows: list[Row]


class Presence(Bulletin, frozen=True):
    """A player's visit has begun or ended. Visits count up, so a late bulletin does no harm."""

    player: int
    visit: int
    connected: bool
    rooms: list[str]


class Said(Bulletin, frozen=True):
    room: str
    name: str
    text: str


class Announced(Bulletin, frozen=True):
    text: str


class Expelled(Bulletin, frozen=True):
    """Disconnect a player, or everyone at an address, with an error."""

    player: int | None
    address: str | None
    code: str
    message: str


class Reload(Bulletin, frozen=True):
    """Read your config again."""


AnyBulletin = Entries | Presence | Said | Announced | Expelled | Reload
