"""Playing one game of a match."""

import zlib
from collections.abc import Callable
from functools import partial
from random import Random
from time import perf_counter
from typing import Any, NamedTuple

from msgspec import Struct

from pencilgames.client.arena.match import Match
from pencilgames.client.engines.level import AnyLevel
from pencilgames.client.runner.output import OUTPUT_LIMIT, CappedOutput
from pencilgames.client.runner.process import BotProcess, Forfeit
from pencilgames.client.runner.source import describe
from pencilgames.client.runner.spec import Spec
from pencilgames.client.runner.turn import Turn, game_id
from pencilgames.protocol.errors import BadMove, Failure, quote
from pencilgames.protocol.game import Outcome, Played, State
from pencilgames.protocol.messages import Last, hide_secret_move
from pencilgames.protocol.record import Act, Record, advance
from pencilgames.protocol.text import printable

#: A game that has not ended by then is a tie.
_MOST_MOVES = 10_000

#: From a view, the last move and the number of acts so far, to a move.
MoveSource = Callable[[Any, Last | None, int], str]


class GameFault(Struct, frozen=True, array_like=True):
    seat: int
    kind: str
    reason: str
    traceback: str


class GameResult(Struct, frozen=True, array_like=True):
    """What is kept of every game. The lists are by seat."""

    bots: tuple[int, ...]
    outcome: Outcome
    moves: list[int]
    seconds: list[float]
    slowest: list[float]
    moves_hash: int
    faults: list[GameFault]

    def fits(self, bots: tuple[int, ...]) -> bool:
        """Whether it can be the result of a game between these."""
        by_seat = self.moves, self.seconds, self.slowest, self.outcome.scores or bots
        seated = all(0 <= fault.seat < len(bots) for fault in self.faults)
        return self.bots == bots and seated and all(len(each) == len(bots) for each in by_seat)

    def lost(self, seat: int) -> bool:
        beaten = bool(self.outcome.winners) and seat not in self.outcome.winners
        return beaten or self.forfeited(seat)

    def forfeited(self, seat: int) -> bool:
        return any(fault.seat == seat for fault in self.faults)


class PlayedGame(NamedTuple):
    """There is a `record` if it may be kept. `printed` is by place in the match's list."""

    result: GameResult
    record: Record | None
    printed: dict[int, str]


class GameRunner:
    """Holds a process for each of the user's bots until it is closed."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._printed: dict[int, CappedOutput] = {}
        self._processes = {
            bot: match.process(entrant, partial(self._on_output, bot))
            for bot, entrant in enumerate(match.entrants)
            if isinstance(entrant, Spec)
        }

    def start(self) -> None:
        for process in self._processes.values():
            try:
                process.start()
            except Forfeit:
                if not self._match.keep_going:
                    raise

    def close(self) -> None:
        for process in self._processes.values():
            process.close()

    def play(self, index: int, bots: tuple[int, ...]) -> PlayedGame:
        match, game = self._match, self._match.rules
        seed = match.luck.game_seed(index)
        first, state, last, acts = self._open(index, seed)
        choosers = [self._seat(bot, index, seat) for seat, bot in enumerate(bots)]
        moves, seconds, slowest = [0] * len(bots), [0.0] * len(bots), [0.0] * len(bots)
        faults = []
        while state.outcome is None and len(acts) < _MOST_MOVES:
            seat = state.to_move[0]
            try:
                if process := self._processes.get(bots[seat]):
                    process.start()
                view, began = game.view(state, seat), perf_counter()
                try:
                    move = choosers[seat](view, last, len(acts))
                finally:
                    took = process.spent if process else perf_counter() - began
                    moves[seat] += 1
                    seconds[seat] += took
                    slowest[seat] = max(slowest[seat], took)
                made = self._make(state, seat, move, process)
                state, last = made.state, Last(seat, made.move, made.result)
                acts.append(Act(seat, made.move))
            except Forfeit as forfeit:
                reason = printable(str(forfeit))
                faults.append(GameFault(seat, forfeit.kind, reason, forfeit.detail))
                acts.append(Act(seat, reason="forfeit"))
                state, _ = advance(game, state, acts[-1])
        if state.outcome is None:
            acts.append(Act(None, reason="too_long"))
            state, _ = advance(game, state, acts[-1])
        assert state.outcome
        for seat, bot in enumerate(bots):
            if process := self._processes.get(bot):
                process.forget(game_id(index, seat))

        moves_hash = zlib.crc32(repr((bots, [act.move for act in acts], state.outcome)).encode())
        result = GameResult(bots, state.outcome, moves, seconds, slowest, moves_hash, faults)
        record = None
        if match.keep_all or any(result.lost(s) for s, b in enumerate(bots) if b in match.studied):
            note = match.luck.note(index)
            note += "".join(f"; seat {fault.seat}: {fault.reason}" for fault in faults)
            names = tuple(match.names[bot] for bot in bots)
            played = first, seed, tuple(acts), state.outcome, game.commitment(seed)
            record = Record(game.name, match.resolved, names, *played, note=note)
        printed = {bot: output.take() for bot, output in self._printed.items()}
        self._printed.clear()
        return PlayedGame(result, record, printed)

    def _open(self, index: int, seed: bytes) -> tuple[int, State, Last | None, list[Act]]:
        """The opener, and the position after the pair's random moves."""
        match, game = self._match, self._match.rules
        first = match.resolved["first"]
        if first == "random":
            first = match.luck.opener(index)
        start: State = game.start(match.resolved, match.seats, first, seed)
        if not match.openings:
            return first, start, None, []
        rng = match.luck.opening(index)
        for _ in range(100):
            state, acts = start, list[Act]()
            while state.outcome is None:
                seat = state.to_move[0]
                made = game.play(state, seat, game.random_move(game.view(state, seat), seat, rng))
                state = made.state
                acts.append(Act(seat, made.move))
                if len(acts) == match.openings and state.outcome is None:
                    return first, state, Last(seat, made.move, made.result), acts
        raise Failure(f"{game.title} is over within {match.openings} moves. Lower --openings.")

    def _seat(self, bot: int, index: int, seat: int) -> MoveSource:
        match, game = self._match, self._match.rules
        entrant, seed = match.entrants[bot], match.luck.seat_seed(index, seat)
        if isinstance(entrant, Spec):
            process, name = self._processes[bot], game_id(index, seat)
            bank = match.time_bank or 0  # a turn leaves out its default of 0, but not 0.0
            options, limit, move_seed = match.resolved, match.move_time, match.luck.move_seed

            def ask(view: Any, last: Last | None, ply: int) -> str:
                nonlocal bank
                last, chance = last and hide_secret_move(game, last, seat), move_seed(seed, ply)
                turn = Turn(game.name, name, seat, options, view, last, limit, chance, bank)
                move = process.choose(turn, limit + bank)
                if process.spent > limit:
                    bank = max(0, bank + limit - process.spent)
                return move

            return ask
        level = entrant(game, match.resolved, seat, Random(seed))
        return partial(_think, level, min(match.level_time, match.move_time))

    def _make(self, state: State, seat: int, move: str, process: BotProcess | None) -> Played[Any]:
        try:
            return self._match.rules.play(state, seat, move)
        except BadMove as bad:
            if process:
                process.restart_if_program()
            raise Forfeit("illegal", f"it played {quote(move)}: {bad}") from None

    def _on_output(self, bot: int, text: str) -> None:
        self._printed.setdefault(bot, CappedOutput(4 * OUTPUT_LIMIT)).add(text.encode())


def _think(level: AnyLevel, seconds: float, view: Any, last: Last | None, ply: int) -> str:
    try:
        return level.choose(view, seconds)
    except Exception as error:
        raise Forfeit("crash", *describe(error)) from None
