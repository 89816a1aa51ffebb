"""A finished game as text that a person can read, and playing it through again.

    pencilgames record 1
    game: tictactoe
    options: first=0
    player 0: Ada
    player 1: Sam
    first: 0
    result: 0 wins, resigned

    0 b2
    1 (resigned)

Each line of play is a seat and its move, or in brackets the reason why the seat dropped out.
A bracket without a seat ends the game as a tie.
"""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from pencilgames.protocol.errors import Failure, Refused, nearest, quote
from pencilgames.protocol.game import REASONS, AnyGame, Outcome, State
from pencilgames.protocol.games import find_game
from pencilgames.protocol.messages import Last
from pencilgames.protocol.options import read_options
from pencilgames.protocol.text import printable

FORMAT = 1

_FIELDS = ("game", "options", "first", "seed", "seed hash", "ended", "note", "scores", "result")
_PLAY = re.compile(r"(?:([0-9])\s+)?\((\w+)\)|([0-9])\s+(.+)")
_RESULT = re.compile(r"(?:tie|([0-9](?: [0-9])*) wins?) ?, ?(\w+)")


class BadRecord(Failure):
    """A record cannot be read, or does not follow the rules. The message says where."""


class Act(Struct, frozen=True, array_like=True):
    """A seat's move; or, given a `reason`, its retirement; or, with no seat, a tie."""

    seat: int | None
    move: str | None = None
    reason: str | None = None


class Record(Struct, frozen=True):
    """A whole game. `ended` is an ISO 8601 time, and `note` any one line."""

    game: str
    options: dict[str, Any]
    players: tuple[str, ...]
    first: int
    seed: bytes
    acts: tuple[Act, ...]
    outcome: Outcome
    seed_hash: str | None = None
    ended: str | None = None
    note: str | None = None


def advance(game: AnyGame, state: State, act: Act) -> tuple[State, Last | None]:
    """Carry out an act, giving the next state and, for a move, what was announced."""
    if act.seat is not None and act.move is not None:
        played = game.play(state, act.seat, act.move)
        return played.state, Last(act.seat, played.move, played.result)
    if state.outcome is not None or act.seat in game.retired(state):
        raise Refused("game_over", "The game is over.")
    reason = act.reason or "resigned"
    if act.seat is None:
        return state.ended(Outcome((), reason, game.scores(state))), None
    return game.retire(state, act.seat, reason), None


def replay(record: Record) -> Iterator[tuple[State, Last | None]]:
    """The opening position, then the position after each act."""
    game = find_game(record.game)
    state: State = game.start(record.options, len(record.players), record.first, record.seed)
    yield state, None
    for number, act in enumerate(record.acts, 1):
        try:
            state, last = advance(game, state, act)
        except Refused as refusal:
            raise BadRecord(f"Move {number}, {quote(_spell_act(act))}: {refusal}") from None
        yield state, last


def verify(record: Record) -> None:
    """Raise `BadRecord` unless the seed fits its hash and the rules lead to the stated result."""
    if find_game(record.game).commitment(record.seed) != record.seed_hash:
        raise BadRecord("The seed does not match its hash, so the record has been changed.")
    *_, (state, _) = replay(record)
    if state.outcome != record.outcome:
        found = _spell_outcome(state.outcome) if state.outcome else "an unfinished game"
        stated = _spell_outcome(record.outcome)
        raise BadRecord(f"The record says {stated}; but its moves give {found}.")


def write_record(record: Record) -> str:
    lucky = find_game(record.game).commitment(record.seed) is not None
    fields = {
        "game": record.game,
        "options": " ".join(f"{name}={value}".lower() for name, value in record.options.items()),
        **{f"player {seat}": name for seat, name in enumerate(record.players)},
        "first": str(record.first),
        "seed": record.seed.hex() if lucky else None,
        "seed hash": record.seed_hash,
        "ended": record.ended,
        "note": record.note,
        "scores": " ".join(map(str, record.outcome.scores or ())),
        "result": _spell_result(record.outcome),
    }
    head = [f"{key}: {printable(value)}" for key, value in fields.items() if value]
    return "\n".join([f"pencilgames record {FORMAT}", *head, "", *map(_spell_act, record.acts), ""])


def _spell_act(act: Act) -> str:
    text = f"({act.reason})" if act.move is None else act.move
    return text if act.seat is None else f"{act.seat} {text}"


def _spell_result(outcome: Outcome) -> str:
    seats = " ".join(map(str, outcome.winners))
    who = f"{seats} wins" if len(outcome.winners) == 1 else f"{seats} win" if seats else "tie"
    return f"{who}, {outcome.reason}"


def _spell_outcome(outcome: Outcome) -> str:
    return _spell_result(outcome) + (f", scores {outcome.scores}" if outcome.scores else "")


def read_record(text: str) -> Record:
    """Read a record, whatever its letter case, line ends, blank lines and `#` comment lines."""
    lines = [
        (number, line)
        for number, raw in enumerate(text.lstrip("\ufeff").splitlines(), 1)
        if (line := printable(raw).strip()) and not line.startswith("#")
    ]
    heading = lines[0][1].lower().split() if lines else []
    if heading[:2] != ["pencilgames", "record"] or len(heading) != 3:
        raise BadRecord(f"This is not a game record: those start `pencilgames record {FORMAT}`.")
    if heading[2] != str(FORMAT):
        raise BadRecord(f"This record has format {quote(heading[2])}. Upgrade pencilgames.")

    fields: dict[str, str] = {}
    acts = []
    for number, line in lines[1:]:
        if match := _PLAY.fullmatch(line):
            seat, reason = match[1] or match[3], match[2] and match[2].lower()
            if reason and reason not in REASONS:
                raise BadRecord(f"Line {number}: did you mean ({nearest(reason, REASONS)})?")
            acts.append(Act(int(seat) if seat else None, match[4], reason))
            continue
        key, colon, value = line.partition(":")
        key = " ".join(key.lower().split())
        if not colon:
            raise BadRecord(f"Line {number}: write `field: value`, or a seat and its move.")
        if key not in _FIELDS and not re.fullmatch("player [0-7]", key):
            guess = nearest(key, (*_FIELDS, "player 0"))
            raise BadRecord(f"Line {number}: there is no field {quote(key)}. Did you mean {guess}?")
        if key in fields:
            raise BadRecord(f"Line {number}: {key} is given twice. Keep one game in a file.")
        fields[key] = value.strip()
    try:
        return _assemble(fields, tuple(acts))
    except KeyError as missing:
        raise BadRecord(f"The record lacks its `{missing.args[0]}:` line. Add it.") from None
    except Refused as refusal:
        raise BadRecord(refusal.message) from None


def _assemble(fields: dict[str, str], acts: tuple[Act, ...]) -> Record:
    def checked(key: str, pattern: str, expected: str) -> str:
        value = " ".join(fields[key].lower().split())
        if not re.fullmatch(pattern, value):
            raise BadRecord(f"`{key}:` has {quote(value)}, but should have {expected}.")
        return value

    game = find_game(fields["game"])
    seats = max(2, sum(key.startswith("player") for key in fields))
    players = tuple(fields[f"player {seat}"] for seat in range(seats))
    pairs = re.sub(r"\s*=\s*", "=", fields.get("options", "")).replace(",", " ").split()
    options = game.resolve(read_options(pairs), seats)
    first = int(checked("first", f"[0-{seats - 1}]", f"a seat from 0 to {seats - 1}"))

    seed, seed_hash, scores = b"", None, None
    if game.commitment(seed) is not None:
        seed = bytes.fromhex(checked("seed", "([0-9a-f]{2})+", "hexadecimal digits"))
        seed_hash = checked("seed hash", "[0-9a-f]+", "hexadecimal digits")
    if "scores" in fields:
        numbers = checked("scores", " ".join(["-?[0-9]{1,9}"] * seats), "a number for each seat")
        scores = tuple(map(int, numbers.split()))
    result = checked("result", _RESULT.pattern, "the likes of `0 wins, resigned` or `tie, agreed`")
    verdict, _, reason = result.partition(",")
    outcome = Outcome(tuple(map(int, verdict.split()[:-1])), reason.strip(), scores)

    for seat in (*outcome.winners, *(act.seat for act in acts)):
        if seat is not None and seat >= seats:
            raise BadRecord(f"The record names seat {seat}, but has no `player {seat}:` line.")
    ended, note = fields.get("ended"), fields.get("note")
    return Record(game.name, options, players, first, seed, acts, outcome, seed_hash, ended, note)
