"""Tip Tap Toe. The player aims, and a wobble drawn from a secret seed stands for closed eyes."""

import hashlib
import re
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from pencilgames.protocol.errors import BadNotation, IllegalMove, quote, two_meanings
from pencilgames.protocol.game import GameView, Outcome, Result
from pencilgames.protocol.games.circle import RINGS, aim_point, ground, luck
from pencilgames.protocol.games.rotation import RotationGame, RotationState
from pencilgames.protocol.notation import tidy
from pencilgames.protocol.options import Number, Options, Switch

VERSE = "Tip tap toe, here we go, three jolly sailor boys all in a row"

_AIM = re.compile(r"([0-9]{1,3})(?: ?(inner|middle|outer))?")


class Aim(NamedTuple):
    number: int
    ring: str


Move = Aim | Literal["centre", "tap"]


class TapResult(Result, frozen=True):
    """Where the pencil came down. `wedge` is the number there, on an open or a crossed wedge."""

    landed: Literal["wedge", "crossed", "line", "rim", "outside", "centre"]
    points: int
    wedge: int | None
    x: float
    y: float


class TipTapToeState(RotationState, frozen=True):
    wedges: tuple[int, ...]
    owners: tuple[int | None, ...]
    first: int
    rounds: int
    seed: bytes
    seed_hash: str
    round: int = 1
    taps: int = 0


class TipTapToeView(GameView, frozen=True):
    """`wedges` holds the numbers clockwise from the top, and `owners` who has crossed each out.

    `rounds` is 0 where there is no limit. `seed` is nil until the game is over.
    """

    wedges: tuple[int, ...]
    owners: tuple[int | None, ...]
    scores: tuple[int, ...]
    retired: tuple[int, ...]
    first: int
    round: int
    rounds: int
    taps: int
    seed_hash: str
    seed: str | None
    legal: tuple[str, ...]


class TipTapToe(RotationGame[TipTapToeState, Move, TipTapToeView]):
    name = "tiptaptoe"
    title = "Tip Tap Toe"
    aliases = ("tip-tap-toe",)
    summary = "Shut your eyes and put the pencil down."
    rules = (
        "A circle is cut into numbered wedges. Two to eight players take turns to shut their "
        f'eyes, circle the pencil while saying "{VERSE}", and put it down.\n\n'
        "An open wedge scores its number and is crossed out. A line, the rim, the outside or a "
        "crossed wedge scores nothing. When every wedge is crossed out the highest score wins, "
        "but touching the centre wins at once.\n\n"
        "You choose where to aim, and the server adds a wobble that nobody can foresee."
    )
    notation = (
        "Aim at a wedge by its number and a ring: 7 inner, 7 middle or 7 outer. 7 alone is "
        "7 middle. centre aims at the centre, and tap leaves it to luck."
    )
    options = (
        Number("wedges", "Wedges in the circle, 4 to 24.", 4, 24, (8, 12, 16)),
        Switch("fives", "Number the wedges 5, 10, 15 and so on."),
        Switch("pebbles", "The beach game: pebbles for numbers, piles for scores."),
        Number(
            "rounds", "End after so many rounds; 0 plays to the last wedge.", 0, 1000, (0, 0, 0)
        ),
    )
    reasons = {
        "centre": "the pencil touched the centre",
        "all_crossed": "every wedge is crossed out",
        "rounds": "the last round is played",
    }
    view_type = TipTapToeView
    result_type = TapResult

    def commitment(self, seed: bytes) -> str:
        return hashlib.sha256(seed).hexdigest()

    def start(self, options: Options, seats: int, first: int, seed: bytes) -> TipTapToeState:
        count, step = options["wedges"], 5 if options["fives"] else 1
        return TipTapToeState(
            tuple(range(step, step * count + 1, step)),
            (None,) * count,
            first,
            options["rounds"],
            seed,
            self.commitment(seed),
            scores=(0,) * seats,
            to_move=(first,),
        )

    def parse(self, text: str) -> Move:
        if text in ("centre", "center"):
            return "centre"
        if text == "tap":
            return "tap"
        match = _AIM.fullmatch(text)
        return Aim(int(match[1]), match[2] or "middle") if match else _read_aim(text)

    def spell(self, move: Move) -> str:
        return move if isinstance(move, str) else f"{move.number} {move.ring}"

    def apply(
        self, state: TipTapToeState, seat: int, move: Move
    ) -> tuple[TipTapToeState, TapResult]:
        count = len(state.wedges)
        (dx, dy), blind = luck(state.seed, state.taps, count)
        if isinstance(move, str):
            x, y = aim_point(count, blind, "middle") if move == "tap" else (0.0, 0.0)
        elif move.number in state.wedges:
            x, y = aim_point(count, state.wedges.index(move.number), move.ring)
        else:
            low, second, *_, high = state.wedges
            raise IllegalMove(f"No wedge bears {move.number}: they are {low}, {second} … {high}.")
        x, y = x + dx, y + dy
        landed, at = ground(count, x, y)
        number = None if at is None else state.wedges[at]
        result = TapResult(landed, 0, number, round(x, 4), round(y, 4))

        state = replace(state, taps=state.taps + 1)
        if landed == "centre":
            return state.ended(Outcome((seat,), "centre", state.scores)), result
        if at is not None and state.owners[at] is not None:
            result = replace(result, landed="crossed")
        elif at is not None:
            result = replace(result, points=state.wedges[at])
            scores, owners = list(state.scores), list(state.owners)
            scores[seat] += result.points
            owners[at] = seat
            state = replace(state, scores=tuple(scores), owners=tuple(owners))
            if None not in owners:
                return state.ended(state.on_points("all_crossed")), result
        return self.pass_turn(state, seat), result

    def pass_turn(self, state: TipTapToeState, seat: int) -> TipTapToeState:
        """A round ends as the turn passes the opener's seat, whether or not they still play."""
        following, seats = state.after(seat), len(state.scores)
        if (following - state.first) % seats > (seat - state.first) % seats:
            return replace(state, to_move=(following,))
        if state.round == state.rounds:
            return state.ended(state.on_points("rounds"))
        return replace(state, to_move=(following,), round=state.round + 1)

    def view(self, state: TipTapToeState, seat: int | None) -> TipTapToeView:
        over = state.outcome is not None
        return TipTapToeView(
            state.wedges,
            state.owners,
            state.scores,
            state.retired,
            state.first,
            state.round,
            state.rounds,
            state.taps,
            state.seed_hash,
            state.seed.hex() if over else None,
            () if over else _aims(state.wedges),
        )

    def legal_moves(self, view: TipTapToeView) -> Sequence[str]:
        return view.legal


def _read_aim(text: str) -> Move:
    """A number and a ring in either order, the ring perhaps cut short; or a word alone."""
    words = (
        tidy(text).replace("center", "centre").removeprefix("wedge").removesuffix("ring").strip()
    )
    if words in ("centre", "tap"):
        return "tap" if words == "tap" else "centre"
    if words == "middle":
        raise two_meanings(text, "the centre", "a wedge's middle ring, such as 7 middle")
    if match := re.fullmatch("([0-9]{1,3})(?:[-: ]?([a-z]+))?|([a-z]+)[-: ]?([0-9]{1,3})", words):
        number, word = int(match[1] or match[4]), match[2] or match[3] or "middle"
        if word == "centre":
            raise two_meanings(text, f"{number} middle", "centre")
        for ring in RINGS:
            if ring.startswith(word):
                return Aim(number, ring)
    raise BadNotation(f"{quote(text)} is not an aim: give a wedge's number, centre or tap.")


@cache
def _aims(wedges: tuple[int, ...]) -> tuple[str, ...]:
    return (*(f"{number} {ring}" for number in wedges for ring in RINGS), "centre", "tap")
