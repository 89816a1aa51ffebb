"""The JSON lines that pass between us and a bot's process."""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any

from msgspec import UNSET, Struct, UnsetType, defstruct, json
from msgspec.structs import replace

from pencilgames.protocol.games import GAMES, find_game
from pencilgames.protocol.messages import Last, Update

#: The time that a user's bot has for a move, unless it is set.
MOVE_SECONDS = 5.0


class Turn(Struct, frozen=True, omit_defaults=True):
    """All that a bot is told. `game_id` differs from game to game, and `seed` from move to move."""

    game: str
    game_id: str
    seat: int
    options: dict[str, Any]
    view: Any
    last: Last | None
    time_left: float
    seed: int
    #: Seconds beyond `time_left` that are still to be had in this game.
    time_bank: float = 0
    #: Which built-in level is to play.
    level: str | None = None
    legal_moves: tuple[str, ...] | None | UnsetType = UNSET
    random_move: str | UnsetType = UNSET

    def with_moves(self) -> "Turn":
        """With moves to choose from, for a bot that does not have the rules."""
        game = find_game(self.game)
        listed = game.legal_moves(self.view)
        example = game.random_move(self.view, self.seat, Random(self.seed + 1))
        return replace(
            self, legal_moves=None if listed is None else tuple(listed), random_move=example
        )


class Prepare(Struct, frozen=True):
    """Has a level get ready, and asks how far it is."""

    game: str
    level: str
    options: dict[str, Any]


class LoadBot(Struct, frozen=True):
    """Loads a file or folder with its settings, a JSON object, to play `game` if that is known."""

    path: str
    settings: str
    game: str | None


class BotRequest(Struct, frozen=True, omit_defaults=True):
    """For `bot_main`: one of the first three fields. With no file loaded, it plays levels."""

    load: LoadBot | None = None
    prepare: Prepare | None = None
    turn: Turn | None = None
    #: The games that it can forget.
    ended: tuple[str, ...] = ()


def write_request(request: BotRequest) -> bytes:
    """The game's name goes ahead of the JSON, so that its view is decoded in one pass."""
    return b"%b %b" % (request.turn.game.encode() if request.turn else b"", json.encode(request))


def read_request(line: bytes) -> BotRequest:
    game, _, request = line.partition(b" ")
    return _request_decoder(game)(request)


@cache
def _request_decoder(name: bytes) -> Callable[[bytes], BotRequest]:
    game = GAMES.get(name.decode()) if name else None
    turn = defstruct("Turn", [("view", game.view_type if game else Any)], bases=(Turn,))
    request: Any = defstruct("BotRequest", [("turn", turn, None)], bases=(BotRequest,))
    return json.Decoder(request).decode


class BotReply(Struct, frozen=True, omit_defaults=True):
    """A line from `bot_main`. With nothing set, it is ready."""

    move: str = ""
    progress: tuple[str, float] | None = None
    error: str | None = None
    traceback: str = ""


def game_id(index: int, seat: int) -> str:
    """The `game_id` that a seat is given in one game of a match."""
    return f"{index + 1}-{seat}"


def online_game_id(update: Update) -> str:
    """The `game_id` that an update's seat is given on a server."""
    return f"{update.room}-{update.number}-{update.seat}"
