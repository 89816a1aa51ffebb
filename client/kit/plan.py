"""What a bot on a server has been asked to play."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pencilgames.protocol import messages as wire
from pencilgames.protocol.clock import read_clock
from pencilgames.protocol.options import Options


def create_request(
    game: str,
    seats: int,
    options: Options | None,
    private: bool,
    clock: str | None,
    invite: str | Sequence[str],
) -> wire.Create:
    names = (invite,) if isinstance(invite, str) else tuple(invite)
    limit = None if clock is None else read_clock(str(clock))
    return wire.Create(game, seats, dict(options or {}), private, limit, names)


@dataclass(frozen=True)
class Plan:
    """Sit in `rooms`; or else keep `at_once` games of `game` going; or else in any free seat.

    A game is found by invitation and, unless the bot only `accepts` those, in an `own_room` or by
    quick match. Seats held from an earlier run are always taken up again. `games` is how many
    to play, and `save` the folder for their records. A `tournament` takes the place of all this.
    """

    rooms: Sequence[str] = ()
    game: str | None = None
    own_room: wire.Create | None = None
    at_once: int = 1
    games: int | None = None
    accepts: bool = False
    save: Path | None = None
    tournament: str | None = None

    @property
    def queues(self) -> bool:
        """Whether it goes from room to room."""
        return self.accepts or (self.game is not None and not self.rooms)

    @property
    def challenges(self) -> bool:
        return bool(self.own_room and self.own_room.invite)
