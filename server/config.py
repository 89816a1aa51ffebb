"""Every setting of a server, with its default and what it is for."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from pencilgames.protocol.messages import DEFAULT_PORT

Count = Annotated[int, Meta(ge=1, le=10**9)]
Span = Annotated[float, Meta(gt=0, le=10**9)]


def _default_data() -> Path:
    from platformdirs import user_data_path

    return user_data_path("pencilgames", appauthor=False) / "server"


class Limits(Struct, frozen=True, kw_only=True):
    """What one client, player or address may use. The defaults are far above honest use."""

    connections: Count = 20_000
    connections_per_address: Count = 256
    #: Loopback is otherwise exempt from the limits that are for each address.
    limit_loopback: bool = False
    #: To finish the TLS handshake and say hello.
    hello_seconds: Span = 10
    #: A connection that sends more is read more slowly.
    requests_per_second: Count = 1000
    outbox_kib: Count = 4096
    seats_per_player: Count = 200
    #: Rooms sat in and rooms watched, together.
    rooms_per_player: Count = 300
    computer_seats_per_player: Count = 16
    chat_length: Annotated[int, Meta(ge=1, le=4000)] = 500
    chat_per_minute: Count = 60
    #: These four are for each address.
    wrong_passwords_per_minute: Count = 10
    wrong_rooms_per_minute: Count = 30
    new_players_per_minute: Count = 300
    new_rooms_per_minute: Count = 600
    #: A game that reaches this many moves ends as a tie.
    game_moves: Annotated[int, Meta(ge=1, le=10_000)] = 3000


class Config(Struct, frozen=True, kw_only=True):
    """How a server runs."""

    #: Empty for every interface, over IPv4 and IPv6.
    host: str = ""
    port: Annotated[int, Meta(ge=0, le=65535)] = DEFAULT_PORT
    data: Path = field(default_factory=_default_data)
    #: A postgresql:// URL, to use in place of SQLite.
    database: str = ""
    #: `fast` still survives a crash of the server, but a power cut can lose the last moves.
    durability: Literal["full", "fast"] = "full"
    password: str = ""
    tls_certificate: Path | None = None
    tls_key: Path | None = None
    #: Addresses or networks whose connections begin with a PROXY protocol header.
    balancers: tuple[str, ...] = ()
    #: How long a player must have been gone before the others may count them out.
    absence_seconds: Span = 60
    #: The time for each move of a quick match.
    quick_match_seconds: Annotated[float, Meta(gt=0, le=86400)] = 120
    #: How long a room is kept once all its players have gone: with a game in play, and without.
    keep_game_days: Span = 30
    keep_room_days: Span = 1
    #: How long a player with no seat and no rating is kept after their last visit.
    keep_guest_days: Span = 90
    limits: Limits = Limits()
