"""A tournament as the server keeps it: who is in it, its rounds, and its games under way.

It is an immutable value, like a room. The steps here need nobody's permission; those that do are
in `tournament_commands`. These structs are stored as they stand: add fields only with defaults.
"""

from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from pencilgames.protocol import tournaments as pure
from pencilgames.protocol.games import find_game
from pencilgames.protocol.messages import Clock, PairingResult, TournamentStatus
from pencilgames.server.model.room import Occupant, Play, put

#: An entrant who misses so many games in a row is withdrawn.
MOST_ABSENCES = 2
#: The pause between the games of one pairing is at most this.
_LONGEST_BREAK = 5
#: A finished game's room stays this long, so that its result can be seen, also after reconnecting.
_LINGER_SECONDS = 60
_LINGERING_PER_ENTRANT = 4
#: The time to close a room that is not to stay.
AT_ONCE = 0.0

#: The board, the game and the record's number of each game of a round that was played out.
RoundRecords = tuple[tuple[int, int, int], ...]


class TournamentTerms(Struct, frozen=True):
    """What the organiser chose, besides the format. Rounds take turns at `games`."""

    title: str
    games: tuple[str, ...]
    options: dict[str, Any]
    clock: Clock
    pause: float

    def game_of(self, round: int) -> tuple[str, dict[str, Any]]:
        """A round's game, counted from 0, and those of the options that it has."""
        game = find_game(self.games[round % len(self.games)])
        known = {option.name for option in game.options}
        return game.name, {k: v for k, v in self.options.items() if k in known} | {"first": 0}


class BoardGame(Struct, frozen=True, array_like=True):
    """One game of a pairing of the latest round. Both numbers count from 0."""

    board: int
    game: int


class GameEnding(Struct, frozen=True, array_like=True):
    """How a room's game ended, by seat. `absent` seats did not come, or had gone."""

    room: str
    winner: int | None
    absent: tuple[int, ...] = ()
    #: Whether the loser never moved and ran out of time.
    unplayed: bool = False
    record: int | None = None


class Competition(Struct, frozen=True):
    """`state` numbers the entrants by their places in `entrants`."""

    code: str
    organiser: Occupant
    created: float
    terms: TournamentTerms
    state: pure.Tournament
    entrants: tuple[Occupant, ...] = ()
    status: TournamentStatus = "waiting"
    note: str = ""
    records: tuple[RoundRecords, ...] = ()
    under_way: dict[str, BoardGame] = {}
    #: When each board of the latest round last finished a game.
    rested: dict[int, float] = {}
    #: The rooms that have served, and when to close each.
    to_close: dict[str, float] = {}
    #: The games that entrants have missed since they last came.
    absences: dict[int, int] = {}
    #: The players who have withdrawn themselves, and those whom the organiser has removed.
    left: frozenset[int] = frozenset()
    removed: frozenset[int] = frozenset()

    @property
    def is_active(self) -> bool:
        """Whether a server has work to do for it."""
        return self.status == "playing" or bool(self.under_way or self.to_close)

    def number_of(self, player: int) -> int | None:
        return next((at for at, who in enumerate(self.entrants) if who.id == player), None)

    def players(self) -> set[int]:
        """The organiser and the entrants, the computer aside."""
        return {self.organiser.id, *(who.id for who in self.entrants if not who.level)}

    def seated(self, game: BoardGame) -> tuple[int, int]:
        """The entrants in a game, the opener first."""
        pairing = self.state.rounds[-1][game.board]
        assert pairing.second is not None
        return (pairing.second, pairing.first) if game.game % 2 else (pairing.first, pairing.second)

    def unopened(self) -> Iterator[tuple[BoardGame, float]]:
        """The games that have no room yet, and when each may begin."""
        busy = {game.board for game in self.under_way.values()}
        rest = min(self.terms.pause, _LONGEST_BREAK)
        if self.status == "playing":
            for board, pairing in enumerate(self.state.latest_round()):
                if board not in busy and pure.next_game(self.state, pairing):
                    yield BoardGame(board, len(pairing.results)), self.rested.get(board, 0) + rest

    def next_round_at(self) -> float | None:
        """When to pair, once the latest round is over."""
        if self.status != "playing" or self.under_way or not pure.round_over(self.state):
            return None
        return max(self.rested.values(), default=0) + self.terms.pause


def ending_of(
    room: str, play: Play, record: int | None, is_connected: Callable[[int], bool]
) -> GameEnding:
    outcome = play.state.outcome
    assert outcome
    winner = outcome.winners[0] if len(outcome.winners) == 1 else None
    if outcome.reason not in ("timeout", "abandoned"):
        return GameEnding(room, winner, record=record)
    people = ((seat, who) for seat, who in enumerate(play.deal.players) if not who.level)
    gone = {seat for seat, who in people if not is_connected(who.id)}
    idle = {0, 1}.difference(act.seat for act in play.acts if act.move)
    # The winner may only have been spared by not having to move first.
    absent = tuple(s for s in (0, 1) if s in (idle & gone if s == winner else idle | gone))
    return GameEnding(room, winner, absent, winner is not None and 1 - winner in idle, record)


def with_ending(cup: Competition, ending: GameEnding, now: float) -> Competition:
    """Count a game, unless it has been decided in another way already."""
    if not (game := cup.under_way.get(ending.room)):
        return cup
    result: PairingResult = "tie"
    if len(ending.absent) == 2:
        result = "both_absent"
    elif ending.winner == game.game % 2:
        result = "first_by_forfeit" if ending.unplayed else "first"
    elif ending.winner is not None:
        result = "second_by_forfeit" if ending.unplayed else "second"
    seated, records = cup.seated(game), cup.records
    absences = {each: count for each, count in cup.absences.items() if each not in seated}
    absences |= {seated[seat]: cup.absences.get(seated[seat], 0) + 1 for seat in ending.absent}
    if ending.record is not None:
        records = put(records, -1, (*records[-1], (game.board, game.game, ending.record)))
    to_close = cup.to_close | {ending.room: now + _LINGER_SECONDS + cup.terms.pause}
    for room in list(to_close)[: -_LINGERING_PER_ENTRANT * len(cup.entrants)]:
        to_close[room] = AT_ONCE
    cup = replace(
        cup,
        state=pure.with_result(cup.state, game.board, result),
        records=records,
        under_way={room: each for room, each in cup.under_way.items() if room != ending.room},
        rested=cup.rested | {game.board: now},
        to_close=to_close,
        absences=absences,
    )
    missing = [each for each in seated if absences.get(each, 0) >= MOST_ABSENCES]
    if not missing:
        return cup
    note = f"Entrants who missed {MOST_ABSENCES} games in a row have been withdrawn."
    return replace(without(cup, missing), note=note)


def with_rooms_lost(cup: Competition, rooms: list[str], now: float) -> Competition:
    """A game whose room was closed, or cannot be read, is a tie."""
    for room in rooms:
        if room in cup.under_way:
            cup = with_ending(cup, GameEnding(room, None), now)
            note = f"Room {room} was closed in mid-game, so that game counts as a tie."
            cup = replace(cup, note=note, to_close=cup.to_close | {room: AT_ONCE})
    return cup


def without(cup: Competition, entrants: list[int]) -> Competition:
    """Withdraw entrants. Before the start, nothing is kept of them."""
    if cup.status == "waiting":
        rest = tuple(who for at, who in enumerate(cup.entrants) if at not in entrants)
        return replace(cup, entrants=rest, state=replace(cup.state, entrants=len(rest)))
    # All at once, or of two who were to meet, one would win.
    state = replace(cup.state, withdrawn=(*cup.state.withdrawn, *entrants))
    absences = {each: count for each, count in cup.absences.items() if each not in entrants}
    return with_state(replace(cup, absences=absences), pure.withdraw(state, entrants[0]))


def without_players(cup: Competition, players: list[int]) -> Competition:
    """Withdraw those who have been banned or deleted. Nothing waits for such an organiser."""
    if cup.organiser.id in players and cup.status == "waiting":
        return ended(cup, "Its organiser has been removed from the server.")
    if cup.organiser.id in players and cup.status == "paused":
        cup = replace(cup, status="playing")
    gone = [each for each in cup.state.active() if cup.entrants[each].id in players]
    return without(cup, gone) if gone and cup.status != "over" else cup


def renamed(cup: Competition, player: int, name: str) -> Competition:
    organiser, *entrants = (
        replace(who, name=name) if who.id == player else who
        for who in (cup.organiser, *cup.entrants)
    )
    return replace(cup, organiser=organiser, entrants=tuple(entrants))


def with_state(cup: Competition, state: pure.Tournament) -> Competition:
    """Take on new results, and stop the games that they have made needless."""
    needless = {}
    for room, game in cup.under_way.items():
        pairing = state.rounds[-1][game.board]
        if len(pairing.results) != game.game or not pure.next_game(state, pairing):
            needless[room] = AT_ONCE
    under_way = {room: game for room, game in cup.under_way.items() if room not in needless}
    return replace(cup, state=state, under_way=under_way, to_close=cup.to_close | needless)


def with_round(cup: Competition, state: pure.Tournament | None) -> Competition:
    """Take on what `next_round` gave."""
    if state:
        return replace(cup, state=state, records=(*cup.records, ()), rested={})
    if len(cup.state.rounds) >= pure.planned_rounds(cup.state):
        return ended(cup, "")
    if cup.state.format != "swiss" or len(cup.state.active()) < 2:
        return ended(cup, "It ended early: too few entrants were left.")
    return ended(cup, "It ended early: no further round can be paired without a repeat.")


def ended(cup: Competition, note: str) -> Competition:
    to_close = cup.to_close | dict.fromkeys(cup.under_way, AT_ONCE)
    return replace(cup, status="over", note=note, under_way={}, to_close=to_close, rested={})
