"""Who may do what in a tournament. Each command returns the next value, or raises `Refused`."""

from collections.abc import Mapping
from itertools import count
from typing import Any, cast

from msgspec.structs import replace

from pencilgames.protocol import messages as m
from pencilgames.protocol import tournaments as pure
from pencilgames.protocol.clock import check_clock
from pencilgames.protocol.errors import Refused, quote
from pencilgames.protocol.game import AnyGame
from pencilgames.protocol.games import find_game
from pencilgames.protocol.options import Options
from pencilgames.protocol.text import name_key, printable
from pencilgames.server.model.room import Occupant
from pencilgames.server.model.tournament import (
    Competition,
    TournamentTerms,
    ended,
    with_state,
    without,
    without_players,
)

#: The results of so many games fit in one frame, whichever rounds they are in.
MOST_GAMES_IN_ALL = 40_000
_LONGEST_TITLE = 60
_LONGEST_PAUSE = 86400
_UNRATED = 1000


def create(who: Occupant, asked: m.CreateTournament, usual: m.Clock, now: float) -> Competition:
    """It has no code yet. `usual` is the clock if none is asked for."""
    games = [find_game(name) for name in (asked.game, *asked.rotation)]
    title = printable(asked.title).strip()
    state = pure.Tournament(cast(pure.Format, asked.format), 0, asked.games, None, asked.play_offs)
    pure.check_tournament(replace(state, entrants=pure.MOST_ENTRANTS))
    if asked.rounds is not None and state.format != "swiss":
        raise Refused("bad_options", "Only a Swiss has a choice of rounds. Leave them out.")
    if len(title) > _LONGEST_TITLE:
        raise Refused("bad_options", f"Keep the title to {_LONGEST_TITLE} characters.")
    if asked.pause > _LONGEST_PAUSE:
        raise Refused("bad_options", f"Set the pause from 0 to {_LONGEST_PAUSE} seconds.")
    most = pure.most_rounds(pure.MOST_ENTRANTS)
    if asked.rounds is not None and not 1 <= asked.rounds <= most:
        raise Refused("bad_options", f"Set rounds from 1 to {most}.")
    clock = check_clock(asked.clock) if asked.clock else usual
    options = _house_rules(games, asked.options or {})
    terms = TournamentTerms(title, tuple(game.name for game in games), options, clock, asked.pause)
    return Competition("", who, now, terms, replace(state, swiss_rounds=asked.rounds))


def _house_rules(games: list[AnyGame], asked: Options) -> dict[str, Any]:
    """The options under their proper names, such as `rows` and `cols` for `size`."""
    known = {option.name for game in games for option in game.options}
    options = {}
    for game in games:
        # The pairing says who opens, and another game's options are not for this one.
        unused = known.difference(option.name for option in game.options) | {"first"}
        resolved = game.resolve({k: v for k, v in asked.items() if k not in unused}, 2)
        for option in game.options:
            if option.name in asked or resolved[option.name] != option.default(2):
                options[option.name] = resolved[option.name]
    return options


def enter(who: Occupant, cup: Competition) -> Competition:
    if who.id in cup.removed:
        raise Refused("not_allowed", "The organiser has removed you. Ask them to add you again.")
    return _admit(who, replace(cup, left=cup.left - {who.id}))


def add_player(who: Occupant, other: Occupant, cup: Competition) -> Competition:
    _check_organiser(who, cup)
    if other.id in cup.left and other.id != who.id:
        raise Refused("not_allowed", f"{other.name} has withdrawn. Only they can enter again.")
    return _admit(other, replace(cup, removed=cup.removed - {other.id}))


def add_computer(who: Occupant, level: str, most: int, cup: Competition) -> Competition:
    _check_organiser(who, cup)
    if sum(bool(other.level) for other in cup.entrants) >= most:
        raise Refused("limit", f"A tournament here has at most {most} computer players.")
    return _admit(Occupant(0, _free_name(level, cup), True, level), cup)


def _free_name(level: str, cup: Competition) -> str:
    taken = {name_key(other.name) for other in cup.entrants}
    names = (level if number == 1 else f"{level} {number}" for number in count(1))
    return next(name for name in names if name_key(name) not in taken)


def _admit(who: Occupant, cup: Competition) -> Competition:
    _check_not_over(cup)
    number = None if who.level else cup.number_of(who.id)
    if number is not None and number not in cup.state.withdrawn:
        return cup
    if cup.state.format == "knockout" and cup.status != "waiting":
        raise Refused("not_allowed", "This knockout has begun. Watch it instead.")
    if number is not None:
        return replace(cup, state=pure.readmit(cup.state, number))
    state, entrants = pure.add_entrant(cup.state), list(cup.entrants)
    _check_size(state)
    for at, other in enumerate(entrants):  # the computer makes way for a person of its name
        if other.level and name_key(other.name) == name_key(who.name):
            entrants[at] = replace(other, name=_free_name(other.level, cup))
    return replace(cup, state=state, entrants=(*entrants, who))


def _check_size(state: pure.Tournament) -> None:
    rounds = pure.planned_rounds(replace(state, rounds=(), withdrawn=()))
    pairings = state.entrants if state.format == "knockout" else state.entrants // 2 * rounds
    if pairings * state.games > MOST_GAMES_IN_ALL:
        raise Refused(
            "limit",
            f"This tournament is full: with one more it would pass {MOST_GAMES_IN_ALL:,} games.",
        )


def leave(who: Occupant, cup: Competition) -> Competition:
    _check_not_over(cup)
    if (number := cup.number_of(who.id)) is None or number in cup.state.withdrawn:
        return cup
    return replace(without(cup, [number]), left=_recent(cup.left, who.id))


def remove(who: Occupant, name: str, cup: Competition) -> Competition:
    _check_organiser(who, cup)
    _check_not_over(cup)
    for number, other in enumerate(cup.entrants):
        if name_key(other.name) == name_key(printable(name)):
            return replace(without(cup, [number]), removed=_recent(cup.removed, other.id))
    raise Refused("not_found", f"No entrant is called {quote(name)}. Check the standings.")


def _recent(players: frozenset[int], player: int) -> frozenset[int]:
    """Bounded, since any number of players can come and go before the start."""
    return frozenset([player, *list(players)[: 2 * pure.MOST_ENTRANTS]])


def start(
    who: Occupant, banned: list[int], ratings: Mapping[int, int], cup: Competition
) -> Competition:
    """The best rated are seeded first, and equals in the order of entry."""
    _check_organiser(who, cup)
    if cup.status != "waiting":
        raise Refused("not_allowed", "This tournament has been started already.")
    cup = without_players(cup, [player for player in banned if player != who.id])
    if len(cup.entrants) < 2:
        raise Refused("not_allowed", "A tournament needs two entrants. Wait, or add the computer.")
    if (rounds := cup.state.swiss_rounds or 0) > pure.most_rounds(len(cup.entrants)):
        raise Refused(
            "bad_options",
            f"{rounds} rounds need {rounds // 2 * 2 + 1} entrants, or two would meet twice, and "
            f"there are {len(cup.entrants)}. Wait, add the computer, or create a shorter one.",
        )
    seeded = sorted(cup.entrants, key=lambda each: -ratings.get(each.id, _UNRATED))
    return replace(cup, entrants=tuple(seeded), status="playing")


def pause(who: Occupant, on: bool, cup: Competition) -> Competition:
    _check_organiser(who, cup)
    _check_not_over(cup)
    if cup.status == "waiting":
        raise Refused("not_allowed", "This tournament has not started. Start it first.")
    return replace(cup, status="paused" if on else "playing")


def correct(who: Occupant, asked: m.CorrectResult, cup: Competition) -> Competition:
    _check_organiser(who, cup)
    if min(asked.round, asked.board, asked.game) < 1:
        raise Refused("not_allowed", "Rounds, boards and games count from 1.")
    state = pure.with_result(
        cup.state, asked.board - 1, asked.result, asked.round - 1, asked.game - 1
    )
    if cup.status == "over" and pure.round_over(cup.state) and not pure.round_over(state):
        raise Refused("not_allowed", "That would call for a play-off, and the tournament is over.")
    if cup.status == "over" and cup.note:  # it may say why the tournament ended early
        return with_state(cup, state)
    note = f"The organiser has set a result on board {asked.board} of round {asked.round}."
    return replace(with_state(cup, state), note=note)


def cancel(who: Occupant, cup: Competition) -> Competition:
    _check_organiser(who, cup)
    return cup if cup.status == "over" else ended(cup, "The organiser cancelled it.")


def end_early(why: str, cup: Competition) -> Competition:
    """For the operator, who needs nobody's permission."""
    _check_not_over(cup)
    return ended(cup, why)


def _check_organiser(who: Occupant, cup: Competition) -> None:
    if who.id != cup.organiser.id:
        raise Refused("not_allowed", f"Only the organiser, {cup.organiser.name}, can do that.")


def _check_not_over(cup: Competition) -> None:
    if cup.status == "over":
        raise Refused("not_allowed", "This tournament is over. Look for another in the list.")
