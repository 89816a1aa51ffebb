"""Checks that what a server sends is possible, before anything draws it, stores it or plays on it.

Decoding has already checked types. These check values: sizes, seats, and views against options.
"""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from pencilgames.client.net.view_checks import Impossible, check_move, check_view, require
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Refused
from pencilgames.protocol.game import Outcome
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.text import NAME_LENGTH

_MOST_SEATS = 64
#: Twice the longest line of chat that a server can be set to allow.
_LONGEST_TEXT = 8000
_LONGEST_WORD = 256
#: Of a tournament, and as many entrants or games in a pairing.
_MOST_ROUNDS = 1000
_DEEPEST = 32
_MOST_SECONDS = 1e10
#: Control characters, line separators, and the marks that change the direction of text.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
#: The fields, in any message, that hold players' names, and those that hold other short words.
_NAMES = {"name", "by", "players", "invited", "gone", "blocked", "organiser", "winner"}
_WORDS = {"room", "rooms", "next", "game", "games", "levels", "token", "code", "reason", "server"}
#: The fields that hold a game's own data, where the names above mean nothing.
_GAME_DATA = {"view", "result", "options"}


class MessageChecker:
    """Checks one session's messages in order. `rooms` is the latest that it has of each room."""

    def __init__(self, rooms: Mapping[str, wire.RoomInfo]) -> None:
        self._rooms = rooms
        #: By room: its latest game's number, and the seats and options that the game began with.
        self._games: dict[str, tuple[int, int, object]] = {}

    def check(self, message: wire.AnyReply | wire.AnyPush) -> None:
        """Raises `Impossible`."""
        if isinstance(message, wire.RecordText):
            return  # it is checked by being replayed
        _check_fields(message, "message", 0, False)
        match message:
            case wire.RoomInfo():
                _check_room(message, self._rooms.get(message.room))
            case wire.Update() if info := self._rooms.get(message.room):
                terms = message.number, len(info.players), info.options
                before = self._games.get(message.room, terms)
                require(before[0] != message.number or before == terms, "a game that changed shape")
                self._games[message.room] = terms
                _check_update(message, info)
            case wire.Moves() if info := self._rooms.get(message.room):
                require(message.game == info.game, "the moves of another game")
                current = self._games.get(message.room, (None,))[0] == message.number
                for last in message.moves:
                    require(0 <= last.seat < len(info.players), "a move by nobody")
                    if current:
                        check_move(info, last)
            case wire.Joined() if message.seat is not None:
                _check_seats([message.seat], _MOST_SEATS)
            case wire.Rooms():
                for listing in message.rooms:
                    require(len(listing.players) <= _MOST_SEATS, "a room with too many seats")
                    _check_seats([*listing.bots, *listing.reserved], len(listing.players))
            case wire.History():
                for past in message.games:
                    require(2 <= len(past.players) <= _MOST_SEATS, "a game with too many seats")
                    require(0 <= past.ended < _MOST_SECONDS, "a game from another age")
                    _check_seats(past.bots, len(past.players))
                    _check_outcome(past.outcome, len(past.players))
            case wire.TournamentInfo():
                entrants = {line.entrant for line in message.standings}
                paired = {n for board in message.boards for n in (board.first, board.second)}
                require(paired | {message.you} <= entrants | {None}, "an entrant who is not listed")
                require(entrants == set(range(len(message.standings))), "misnumbered entrants")
                counts = len(entrants), message.round, message.rounds, message.games
                require(all(0 <= n <= _MOST_ROUNDS for n in counts), "a tournament too large")
            case wire.TournamentRounds():
                sides = {
                    n or 0 for each in message.rounds for b in each for n in (b.first, b.second)
                }
                require(all(0 <= n < _MOST_ROUNDS for n in sides), "an entrant out of range")
            case wire.Welcome():
                require(message.name.strip() and message.token, "a welcome for nobody")
                require(message.absence >= 0, "a negative wait")
            case wire.Invited() | wire.DeviceCode():
                require(0 <= message.seconds < _MOST_SECONDS, "a time limit out of range")

    def forget(self, room: str) -> None:
        self._games.pop(room, None)


def _check_fields(value: Any, field: str, depth: int, in_game_data: bool) -> None:
    """Every text is short and has no control characters, and every number is finite."""
    if isinstance(value, str):
        longest = _LONGEST_TEXT
        if not in_game_data and (field in _NAMES or field in _WORDS):
            longest = NAME_LENGTH if field in _NAMES else _LONGEST_WORD
        if len(value) > longest:
            raise Impossible(f"{len(value)} characters of {field}")
        if _CONTROL.search(value):
            raise Impossible(f"control characters in {field}")
    elif isinstance(value, float):
        require(math.isfinite(value), f"{value} in {field}")
    elif isinstance(value, wire.Clock):
        require(value.total is not None or value.per_move, "a clock without a time")
    elif isinstance(value, Struct):
        for name in value.__struct_fields__:
            if (part := getattr(value, name)) is not None and type(part) is not int:
                _check_fields(part, name, depth + 1, in_game_data or name in _GAME_DATA)
    elif isinstance(value, dict):
        _check_fields((tuple(value), tuple(value.values())), field, depth, in_game_data)
    elif isinstance(value, tuple | list):
        require(depth < _DEEPEST, f"{field} nested too deeply")
        kinds = set(map(type, value))
        # A view's long lists of moves come with every update, so they are checked in one go.
        words = in_game_data and kinds == {str} and max(map(len, value)) <= _LONGEST_TEXT
        if kinds != {int} and not (words and "".join(value).isprintable()):
            for part in value:
                _check_fields(part, field, depth + 1, in_game_data)


def _check_seats(seats: Sequence[int], count: int) -> None:
    for seat in seats:
        if not 0 <= seat < count:
            raise Impossible(f"seat {seat} in a game for {count}")


def _check_outcome(outcome: Outcome, seats: int) -> None:
    _check_seats(outcome.winners, seats)
    require(len(set(outcome.winners)) == len(outcome.winners), "a player who wins twice")
    require(outcome.scores is None or len(outcome.scores) == seats, "scores for other seats")


def _check_room(info: wire.RoomInfo, before: wire.RoomInfo | None) -> None:
    seats = len(info.players)
    require(2 <= seats <= _MOST_SEATS, f"a room with {seats} seats")
    require(not before or before.game == info.game, "a room that changed its game")
    require(len(info.tally.wins) == seats, "a tally for other seats")
    require(len(info.invited) in (0, seats), "invitations to other seats")
    _check_seats(info.rematch, seats)
    _check_seats(() if info.host is None else (info.host,), seats)
    _check_seats((info.offer.seat, *info.offer.accepted) if info.offer else (), seats)
    if game := GAMES.get(info.game):
        # A newer server may have options that we do not know, and an older one may lack some.
        known = {option.name for option in game.options}
        try:
            game.resolve({k: v for k, v in info.options.items() if k in known}, seats)
        except Refused:
            raise Impossible(f"seats or options that {game.title} does not have") from None


def _check_update(update: wire.Update, info: wire.RoomInfo) -> None:
    seats = len(info.players)
    require(update.game == info.game, "an update of another game")
    _check_seats(() if update.seat is None else (update.seat,), seats)
    _check_seats(update.to_move, seats)
    require(len(set(update.to_move)) == len(update.to_move), "a seat that is to move twice")
    require(bool(update.to_move) != bool(update.outcome), "a game that is neither on nor over")
    require(min(update.number, update.ply, update.turn or 0) >= 0, "a negative count of moves")
    if update.clocks is not None:
        require(len(update.clocks) == seats, "clocks for other seats")
        require(max(map(abs, update.clocks)) < _MOST_SECONDS, "a clock out of range")
    if update.outcome:
        _check_outcome(update.outcome, seats)
    if update.last:
        _check_seats((update.last.seat,), seats)
        check_move(info, update.last)
    check_view(info, update)
