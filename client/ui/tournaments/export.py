"""A tournament as CSV and as JSON."""

import msgspec

from pencilgames.client.state.tournaments import Rounds
from pencilgames.client.ui.tournaments.wording import EntrantNames, game_of
from pencilgames.protocol import messages as wire
from pencilgames.protocol.spreadsheet import write_csv

_COLUMNS = (
    *("rank", "name", "points", "wins", "ties", "losses", "byes"),
    *("direct", "buchholz", "sonneborn_berger", "bot", "withdrawn"),
)
_FIELDS = (
    *("tournament", "title", "status", "organiser", "format", "game", "rotation", "games"),
    *("clock", "options", "round", "rounds", "note", "standings"),
)


def in_csv(info: wire.TournamentInfo) -> str:
    return write_csv([_COLUMNS, *([getattr(e, name) for name in _COLUMNS] for e in info.standings)])


def for_spreadsheet(text: str) -> str:
    """Excel reads a file as UTF-8 only if it starts with a byte-order mark."""
    return text if text.isascii() else f"\ufeff{text}"


def in_json(info: wire.TournamentInfo, rounds: Rounds) -> str:
    names = EntrantNames(info)
    pairings = [
        {
            "round": round,
            "board": number,
            "game": game_of(info, round),
            "first": names[board.first],
            "second": None if board.second is None else names[board.second],
            "results": board.results,
            "records": board.records,
        }
        for round, boards in enumerate(rounds, 1)
        for number, board in enumerate(boards, 1)
    ]
    whole = {"version": 1, **{name: getattr(info, name) for name in _FIELDS}, "pairings": pairings}
    return msgspec.json.format(msgspec.json.encode(whole)).decode() + "\n"
