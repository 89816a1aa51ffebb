"""A tournament as text, as CSV and as JSON."""

import msgspec

from pencilgames.client.state.tournaments import Rounds, boards_of
from pencilgames.client.ui.text_table import TextTable
from pencilgames.client.ui.tournaments import tables
from pencilgames.client.ui.tournaments import wording as words
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.spreadsheet import write_csv

_COLUMNS = (
    *("rank", "name", "points", "wins", "ties", "losses", "byes"),
    *("direct", "buchholz", "sonneborn_berger", "bot", "withdrawn"),
)
_FIELDS = (
    *("tournament", "title", "status", "organiser", "format", "game", "rotation", "games"),
    *("clock", "options", "round", "rounds", "note", "standings"),
)


def in_text(info: wire.TournamentInfo, rounds: Rounds) -> str:
    top = words.heading(info), words.terms_in_words(info), words.state_in_words(info), info.note
    parts = [[*filter(None, top)]]
    if not info.round:
        parts += [[info.tie_rule], tables.leaders(info).aligned()]
    else:
        title, key, table = tables.results(info, rounds)
        parts.append([*tables.standings(info).aligned(), tables.TIE_BREAKS])
        parts.append([title, *table.aligned(), key])
        if info.status != "over":
            parts.append(tables.boards(info, info.boards).aligned())
    return "\n\n".join("\n".join(part) for part in parts)


def round_as_table(info: wire.TournamentInfo, rounds: Rounds, number: int) -> TextTable:
    if number > info.round:
        raise Failure(f"Round {number} has not been paired. It has had {info.round} so far.")
    return tables.boards(info, boards_of(info, rounds, number))


def in_csv(info: wire.TournamentInfo) -> str:
    return write_csv([_COLUMNS, *([getattr(e, name) for name in _COLUMNS] for e in info.standings)])


def in_json(info: wire.TournamentInfo, rounds: Rounds) -> str:
    names = words.EntrantNames(info)
    pairings = [
        {
            "round": round,
            "board": number,
            "game": words.game_of(info, round),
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
