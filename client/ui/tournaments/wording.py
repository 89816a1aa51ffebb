"""A tournament's terms, state and results in words."""

import math

from pencilgames.client.boards.text import counted
from pencilgames.client.state.tournaments import (
    FollowedTournament,
    has_games_left,
    lacks_a_winner,
    own_board,
    own_line,
    still_in,
)
from pencilgames.client.ui.wording import clock_in_words, listed, title_of
from pencilgames.protocol import messages as wire
from pencilgames.protocol.tournaments import PLAYED, POINTS

FORMAT_NAMES = {"swiss": "Swiss", "round_robin": "round robin", "knockout": "knockout"}
#: A knockout's rounds, by how many follow.
LATE_ROUNDS = {0: "Final", 1: "Semi-finals", 2: "Quarter-finals"}


def figure(points: float) -> str:
    return f"{points:.10g}"


def in_points(points: float) -> str:
    return f"{figure(points)} point{'s' * (points != 1)}"


def _name(title: str, games: tuple[str, ...], format: str) -> str:
    played = title_of(games[0]) if len(set(games)) == 1 else "Mixed"
    return title or f"{played} {FORMAT_NAMES.get(format, format)}"


def heading(info: wire.TournamentInfo) -> str:
    return f"{_name(info.title, (info.game, *info.rotation), info.format)} · {info.tournament}"


def listing_in_words(each: wire.TournamentListing) -> tuple[str, str]:
    """Its name, and how it stands."""
    state = {"waiting": "open", "playing": f"round {each.round}"}.get(each.status, each.status)
    state = f"won by {each.winner}" if each.winner else state
    name = _name(each.title, each.games, each.format)
    return name, f"{state}, {counted(each.entrants, 'entrant')}, by {each.organiser}"


def game_of(info: wire.TournamentInfo, round: int) -> str:
    """The game of a round, counted from 1."""
    games = info.game, *info.rotation
    return games[(round - 1) % len(games)]


def terms_in_words(info: wire.TournamentInfo) -> str:
    games = listed([title_of(game) for game in (info.game, *info.rotation)])
    terms = [
        f"{games} by turns" if info.rotation else games,
        FORMAT_NAMES.get(info.format, info.format),
        counted(info.rounds, "round") if info.rounds else "",
        f"{info.games} games a pairing" if info.games > 1 else "",
        clock_in_words(info.clock),
        *(_option_in_words(name, value) for name, value in info.options.items()),
    ]
    return f"{', '.join(filter(None, terms))}. Organised by {info.organiser}."


def _option_in_words(name: str, value: object) -> str:
    """A switch that is off goes without saying."""
    label = name.replace("_", " ")
    return label * value if isinstance(value, bool) else f"{label} {value}"


def state_in_words(info: wire.TournamentInfo) -> str:
    if info.status == "waiting":
        return f"Open for entry, with {counted(len(info.standings), 'entrant')} so far."
    best = [line.name for line in info.standings if line.rank == 1]
    if info.status == "over":
        if not any(line.points for line in info.standings):
            return "It is over."
        if lacks_a_winner(info):
            return "It is over, without a winner."
        if len(best) > 3:
            return f"It is over. {len(best)} entrants share first place."
        return f"It is over. {listed(best)} {'share first place' if best[1:] else 'wins'}."
    if not info.round:
        return "The first round is being paired."
    now = f"Round {info.round} of {max(info.round, info.rounds)}"
    if info.format == "knockout" and (stage := LATE_ROUNDS.get(info.rounds - info.round)):
        now += f" ({stage.lower()})"
    if info.status == "paused":
        return f"{now}. The organiser has paused it: no new game starts."
    game = f": {title_of(game_of(info, info.round))}" if info.rotation else ""
    return f"{now} is over." if info.next_round_in is not None else f"{now} is being played{game}."


def own_state(info: wire.TournamentInfo) -> str:
    """Where we stand, if we have entered."""
    if not (own := own_line(info)):
        return ""
    if not info.round:
        return "You have entered. You will be taken to your board." * (info.status != "over")
    if info.format == "knockout" and info.status != "over":
        return _own_state_in_knockout(info, own)
    place = f"You are number {own.rank} of {len(info.standings)}, with {in_points(own.points)}."
    board = own_board(info)
    if own.withdrawn:
        return f"{place} You are withdrawn."
    if info.status == "over" or (board and board.second is not None):
        return place
    return f"{place} You have {'a bye' if board else 'no game'} this round."


def _own_state_in_knockout(info: wire.TournamentInfo, own: wire.EntrantLine) -> str:
    """Ranks and points say little until the end."""
    if not (board := own_board(info)) or own not in still_in(info):
        return "You are withdrawn." if own.withdrawn else "You are out."
    if board.second is None:
        return "You have a bye this round."
    if not has_games_left(info, board):
        return "You have gone through."
    opponent = EntrantNames(info)[board.second if board.first == info.you else board.first]
    return f"You play {opponent}{' again' * bool(board.results)}."


def countdown(cup: FollowedTournament) -> str:
    if cup.client.lost:
        return f"Reconnecting, try {cup.client.lost}"
    return f"Next round in {math.ceil(left)} s" if (left := cup.next_round_in) else ""


class EntrantNames(dict[int, str]):
    def __init__(self, info: wire.TournamentInfo) -> None:
        super().__init__((line.entrant, line.name) for line in info.standings)

    def __missing__(self, entrant: int) -> str:
        return "a new entrant"

    def of_board(self, board: wire.TournamentBoard) -> str:
        first = self[board.first]
        return first if board.second is None else f"{first} - {self[board.second]}"

    def of_result(self, board: wire.TournamentBoard, result: wire.PairingResult) -> str:
        if result in ("tie", "both_absent"):
            return "A tie" if result == "tie" else "Neither came"
        winner = board.first if result.startswith("first") else board.second or 0
        return f"{self[winner]} wins" + " by forfeit" * result.endswith("forfeit")


def score_of(info: wire.TournamentInfo, board: wire.TournamentBoard) -> str:
    if board.second is None:
        return "bye"
    sides = zip(*(POINTS[result] for result in board.results), strict=True)
    score = " - ".join(figure(sum(side)) for side in sides)
    if board.room:
        state = "playing"
    elif has_games_left(info, board) and board in info.boards:
        state = "unfinished" if info.status == "over" else "more to play" if score else "to play"
    else:
        state = "forfeit" * PLAYED.isdisjoint(board.results)
    return ", ".join(filter(None, [score, state]))
