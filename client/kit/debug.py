"""Running a bot again on one position of a record, in this process, where a debugger can see it."""

import operator
import pdb
import re
import sys
import time
from bdb import BdbQuit
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from pencilgames.client.engines import find_level
from pencilgames.client.runner.levels import LevelPlayer
from pencilgames.client.runner.loading import load_bot
from pencilgames.client.runner.output import printable_lines
from pencilgames.client.runner.process import BotProcess, Forfeit
from pencilgames.client.runner.seeding import (
    move_seed,
    move_seed_format_1,
    seat_seed_format_1,
    seed_generators,
)
from pencilgames.client.runner.source import ChooseFunction, describe
from pencilgames.client.runner.spec import Spec, read_spec
from pencilgames.client.runner.turn import LoadBot, Turn, game_id
from pencilgames.client.runner.view import Move, View, make_view
from pencilgames.protocol.errors import BadMove, Failure, quote
from pencilgames.protocol.game import State
from pencilgames.protocol.games import find_game
from pencilgames.protocol.messages import Last, hide_secret_move
from pencilgames.protocol.record import Act, Record, replay

#: How the arena notes where a game came from, which gives the bot the same chance again.
_ORIGIN = re.compile(r"arena game ([0-9]{1,18}), seat seeds((?: [0-9a-f]{32})+)")
_ORIGIN_FORMAT_1 = re.compile(r"arena seed (-?[0-9]{1,19}), game ([0-9]{1,18})")
_DAY = 86400


class RecordedTurn(NamedTuple):
    """The position before move `number`, counted from 1, and what was done there."""

    number: int
    state: State
    turn: Turn
    act: Act


def _chance(note: str, seat: int, ply: int) -> tuple[str, int]:
    """The `game_id` and the seed that the arena gave a turn."""
    if (origin := _ORIGIN.match(note)) and seat < len(seeds := origin[2].split()):
        return game_id(int(origin[1]) - 1, seat), move_seed(int(seeds[seat], 16), ply)
    origin = _ORIGIN_FORMAT_1.match(note)
    seed, index = (int(origin[1]), int(origin[2]) - 1) if origin else (0, 0)
    return game_id(index, seat), move_seed_format_1(seat_seed_format_1(seed, index, seat), ply)


def recorded_turns(record: Record, seconds: float) -> list[RecordedTurn]:
    game, found = find_game(record.game), []
    last: Last | None = None
    for ply, (state, moved) in enumerate(replay(record)):
        last = moved or last
        # An unfinished game has one more turn, in which nothing has been done yet.
        act = record.acts[ply] if ply < len(record.acts) else Act((*state.to_move, None)[0])
        seat = act.seat
        if seat is not None and seat in state.to_move:
            name, seed = _chance(record.note or "", seat, ply)
            seen = game.view(state, seat), last and hide_secret_move(game, last, seat)
            turn = Turn(game.name, name, seat, record.options, *seen, seconds, seed)
            found.append(RecordedTurn(ply + 1, state, turn, act))
    return found


def debug_bot(
    bot: str, record: Record, number: int | None, seconds: float, *, from_start: bool, step: bool
) -> bool:
    """Show the position and the bot's answer. Returns whether that was a legal move."""
    spec, every = read_spec(bot), recorded_turns(record, seconds)
    if step and spec.venv:
        raise Failure(f"For --pdb, install pencilgames in {spec.venv}, and run it from there.")
    moment = _pick(every, record, number, {bot, spec.name})
    seat = moment.turn.seat
    was = f"played {moment.act.move}" if moment.act.move else f"went out ({moment.act.reason})"
    who = f"{record.players[seat]} (seat {seat})"
    if moment.number > len(record.acts):
        print(f"Move {moment.number}: {who} is to move.")
    else:
        print(f"Move {moment.number} of {len(record.acts)}: {who} {was}.")
    print(f"\n{make_view(moment.turn)}\n", flush=True)
    try:
        with _opened(spec, record) as choose:
            for earlier in every[: every.index(moment)] if from_start else ():
                if earlier.turn.seat == seat:
                    choose(earlier.turn, False)
            began = time.perf_counter()
            move = choose(moment.turn, step)
            took = time.perf_counter() - began
    except BdbQuit:
        return False
    except Forfeit as forfeit:
        print(printable_lines(forfeit.detail + str(forfeit)), file=sys.stderr)
        return False
    except (Exception, KeyboardInterrupt) as error:
        line, traceback = describe(error)
        print(traceback.rstrip() or line, file=sys.stderr)
        if step and traceback:
            pdb.post_mortem(error.__traceback__)
        return False
    try:
        move = find_game(record.game).play(moment.state, seat, move).move
    except BadMove as bad:
        print(f"{bot} chooses {quote(move)}, which is refused: {bad}", file=sys.stderr)
        return False
    print(f"{bot} chooses {move} in {took:.3f} s.")
    return True


def _pick(
    every: list[RecordedTurn], record: Record, number: int | None, names: set[str]
) -> RecordedTurn:
    """The move asked for; or else the one to come; or a loser's last, the bot's own if any."""
    if number is None and not record.finished:
        return every[-1]
    if number is None and every:

        def interest(moment: RecordedTurn) -> tuple[bool, ...]:
            seat = moment.turn.seat
            return record.players[seat] in names, seat not in record.outcome.winners

        return max(reversed(every), key=interest)
    for moment in every:
        if moment.number == number:
            return moment
    if not every:
        raise Failure("Nobody had a turn in this record. Choose another.")
    raise Failure(f"Nobody had a turn at move {number}. Give --move from 1 to {every[-1].number}.")


@contextmanager
def _opened(spec: Spec, record: Record) -> Iterator[Callable[[Turn, bool], str]]:
    """A function from a turn, and whether to stop in the debugger, to the bot's move."""
    if spec.kind == "file" and not spec.venv:
        python_bot = load_bot(LoadBot(spec.words[0], spec.settings, record.game))

        def choose(turn: Turn, stop: bool) -> str:
            seed_generators(turn.seed)
            return python_bot.choose(turn, _step_into if stop else operator.call)

        yield choose
    elif spec.kind == "level":
        level, levels = spec.words[0], LevelPlayer()
        find_level(find_game(record.game), level).prepare(record.options, lambda what, done: None)
        yield lambda turn, stop: levels.choose(replace(turn, level=level))
    else:
        on_output = partial(print, end="", file=sys.stderr)
        with closing(BotProcess(spec, on_output, game=record.game)) as process:
            yield lambda turn, stop: process.choose(turn, _DAY)


def _step_into(choose: ChooseFunction, view: View[Any], /, **settings: Any) -> Move:
    move = pdb.runcall(choose, view, **settings)
    if move is None:  # all that tells of `quit`
        raise BdbQuit
    return move
