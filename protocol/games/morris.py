"""Nine Men's Morris.

a7 ------- d7 ------- g7        A turn places a man while any is in hand, and after that
|  b6 ---- d6 ---- f6  |        steps one along a line. With three men left it may fly
|  |  c5 - d5 - e5  |  |        to any free point.
a4 b4 c4        e4 f4 g4
|  |  c3 - d3 - e3  |  |        A man that completes a mill, three in one line, must take
|  b2 ---- d2 ---- f2  |        an enemy man, and the capture is part of the same move.
a1 ------- d1 ------- g1
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from pencilgames.protocol.errors import BadNotation, IllegalMove, quote
from pencilgames.protocol.game import Game, GameView, Outcome, Result, State
from pencilgames.protocol.options import Options, Switch

_ACROSS = "a7 d7 g7, b6 d6 f6, c5 d5 e5, a4 b4 c4, e4 f4 g4, c3 d3 e3, b2 d2 f2, a1 d1 g1"
_DOWN = "a7 a4 a1, b6 b4 b2, c5 c4 c3, d7 d6 d5, d3 d2 d1, e5 e4 e3, f6 f4 f2, g7 g4 g1"

POINTS = tuple(_ACROSS.replace(",", "").split())
MILLS = tuple(tuple(line.split()) for line in f"{_ACROSS}, {_DOWN}".split(", "))
LINKS = tuple(link for mill in MILLS for link in pairwise(mill))
NEIGHBOURS = {p: tuple(q for q in POINTS if (p, q) in LINKS or (q, p) in LINKS) for p in POINTS}
MEN = 9
QUIET_LIMIT = 100

#: For each point, the two pairs of points that make a mill with it.
_PARTNERS = {p: tuple(frozenset(m) - {p} for m in MILLS if p in m) for p in POINTS}
_MOVE = re.compile(r"(?:([a-z][0-9])-)?([a-z][0-9])((?:x[a-z][0-9])*)")

Men = frozenset[str]


class MorrisMove(NamedTuple):
    source: str | None
    target: str
    captures: tuple[str, ...] = ()


class Quiet(Struct, frozen=True):
    """The moves since the last placement or capture, and the position before each."""

    moves: tuple[str, ...] = ()
    positions: tuple[tuple[Men, Men, int], ...] = ()


class MorrisState(State, frozen=True):
    men: tuple[Men, Men]
    in_hand: tuple[int, int]
    no_flying: bool
    safe_mills: bool
    quiet: Quiet = Quiet()

    def count(self, seat: int) -> int:
        return len(self.men[seat]) + self.in_hand[seat]

    def flies(self, seat: int) -> bool:
        return not self.no_flying and self.count(seat) == 3


class MorrisView(GameView, frozen=True):
    """`board` maps points to seats. `quiet` lists the moves since a man was placed or taken."""

    board: dict[str, int]
    in_hand: tuple[int, ...]
    flying: tuple[bool, ...]
    mills: tuple[tuple[str, ...], ...]
    quiet: tuple[str, ...]
    legal: tuple[str, ...]


class MorrisResult(Result, frozen=True):
    """Whether the move made a mill, and the point of the man that it took."""

    mill: bool
    captured: str | None


def makes_mill(men: Men, point: str) -> bool:
    """Whether a man on `point` stands in a mill with two of `men`."""
    across, down = _PARTNERS[point]
    return across <= men or down <= men


def takeable(state: MorrisState, victim: int) -> list[str]:
    """Men in a mill are safe, unless all of them are."""
    men = state.men[victim]
    loose = [point for point in men if not makes_mill(men, point)]
    return sorted(loose or (() if state.safe_mills else men), key=POINTS.index)


def steps(state: MorrisState, seat: int) -> Iterator[tuple[str | None, str]]:
    """Every (source, target) open to a seat, leaving captures aside."""
    mine, taken = state.men[seat], state.men[0] | state.men[1]
    if state.in_hand[seat]:
        return ((None, point) for point in POINTS if point not in taken)
    flies = state.flies(seat)
    return (
        (source, target)
        for source in POINTS
        if source in mine
        for target in (POINTS if flies else NEIGHBOURS[source])
        if target not in taken
    )


def legal(state: MorrisState, seat: int) -> tuple[str, ...]:
    mine = state.men[seat]
    moves = []
    victims = None
    for source, target in steps(state, seat):
        step = f"{source}-{target}" if source else target
        across, down = _PARTNERS[target]
        if (across <= mine and source not in across) or (down <= mine and source not in down):
            victims = victims or takeable(state, 1 - seat)
            moves += [f"{step}x{victim}" for victim in victims] or [step]
        else:
            moves.append(step)
    return tuple(moves)


class Morris(Game[MorrisState, MorrisMove, MorrisView]):
    name = "morris"
    title = "Nine Men's Morris"
    aliases = ("nine-mens-morris", "mill")
    summary = "Line up three men to take one of theirs."
    rules = (
        "Two players have nine men each. Take turns to place them on the points, and after that "
        "to move one along a line to the next point. With only three men left you may fly to "
        "any free point.\n\n"
        "Three of your men along one line make a mill, and you must then take one enemy man, "
        "even while placing. Two mills at once take one man. Men in a mill are safe, unless all "
        "the enemy's men are in mills.\n\n"
        "You lose when you are down to two men or cannot move. The same position for the third "
        "time is a tie, and so are 100 moves in a row after the placing with no capture."
    )
    notation = (
        "Name a point by its column and rank, with a1 at the bottom left. d7 places a man and "
        "d7-a7 moves one. Add the man that a mill takes after an x: a7xb6 or d7-a7xb6."
    )
    options = (
        Switch("no_flying", "Three men still move only along the lines."),
        Switch("safe_mills", "When all enemy men are in mills, nothing is taken."),
    )
    reasons = {
        "two_men": "down to two men",
        "blocked": "no man can move",
        "repetition": "the same position three times",
        "no_capture": "100 moves without a capture",
    }
    open_information = True
    view_type = MorrisView
    result_type = MorrisResult

    def start(self, options: Options, seats: int, first: int, seed: bytes) -> MorrisState:
        nobody: Men = frozenset()
        house_rules = options["no_flying"], options["safe_mills"]
        return MorrisState((nobody, nobody), (MEN, MEN), *house_rules, to_move=(first,))

    def parse(self, text: str) -> MorrisMove:
        match = _MOVE.fullmatch(text.replace(" ", ""))
        if not match:
            raise BadNotation(f"{quote(text)} is not a move: they look like d7, d7-a7 or a7xb6.")
        move = MorrisMove(match[1], match[2], tuple(match[3].split("x")[1:]))
        for point in (move.source, move.target, *move.captures):
            if point and point not in NEIGHBOURS:
                raise BadNotation(f"{point} is not one of the 24 points.")
        return move

    def spell(self, move: MorrisMove) -> str:
        step = f"{move.source}-{move.target}" if move.source else move.target
        return "x".join((step, *move.captures))

    def apply(
        self, state: MorrisState, seat: int, move: MorrisMove
    ) -> tuple[MorrisState, MorrisResult]:
        _check_step(state, seat, move)
        mine = state.men[seat] - {move.source} | {move.target}
        mill = makes_mill(mine, move.target)
        if mill or move.captures:
            self._check_capture(state, seat, move, mill)
        theirs = state.men[1 - seat].difference(move.captures)
        in_hand, quiet = list(state.in_hand), Quiet()
        if move.source is None:
            in_hand[seat] -= 1
        elif not move.captures:
            moves, positions = state.quiet.moves, state.quiet.positions
            quiet = Quiet((*moves, self.spell(move)), (*positions, (*state.men, seat)))
        after = replace(
            state,
            men=(theirs, mine) if seat else (mine, theirs),
            in_hand=tuple(in_hand),
            quiet=quiet,
            to_move=(1 - seat,),
        )
        outcome = _judge(after, 1 - seat)
        result = MorrisResult(mill, move.captures[0] if move.captures else None)
        return (after.ended(outcome) if outcome else after), result

    def _check_capture(self, state: MorrisState, seat: int, move: MorrisMove, mill: bool) -> None:
        victims = takeable(state, 1 - seat) if mill else []
        if not victims:
            if not move.captures:
                return
            rule = "Every enemy man is safe in a mill." if mill else "Only a mill takes a man."
        elif not move.captures:
            rule = "That makes a mill, so you must take a man."
        elif len(move.captures) > 1:
            rule = "A move takes one man, even with two mills."
        elif move.captures[0] not in state.men[1 - seat]:
            rule = f"There is no enemy man to take on {move.captures[0]}."
        elif move.captures[0] not in victims:
            rule = f"{move.captures[0]} is in a mill, and safe while other men are not."
        else:
            return
        raise IllegalMove(rule, self.spell(move._replace(captures=tuple(victims[:1]))))

    def view(self, state: MorrisState, seat: int | None) -> MorrisView:
        zero, one = state.men
        return MorrisView(
            {p: 1 if p in one else 0 for p in POINTS if p in zero or p in one},
            state.in_hand,
            (state.flies(0) and not state.in_hand[0], state.flies(1) and not state.in_hand[1]),
            tuple([mill for mill in MILLS if zero.issuperset(mill) or one.issuperset(mill)]),
            state.quiet.moves,
            legal(state, state.to_move[0]) if state.to_move else (),
        )

    def legal_moves(self, view: MorrisView) -> Sequence[str]:
        return view.legal

    def restore(self, view: MorrisView, options: Options, seat: int) -> MorrisState:
        men = [frozenset(p for p, owner in view.board.items() if owner == s) for s in (0, 1)]
        now = men[0], men[1]
        positions, mover = [], seat
        for step in reversed(view.quiet):
            mover = 1 - mover
            men[mover] ^= frozenset(step.split("-"))
            positions.append((men[0], men[1], mover))
        return MorrisState(
            now,
            (view.in_hand[0], view.in_hand[1]),
            options["no_flying"],
            options["safe_mills"],
            Quiet(view.quiet, tuple(reversed(positions))),
            to_move=(seat,),
        )


def _check_step(state: MorrisState, seat: int, move: MorrisMove) -> None:
    source, target, _ = move
    if source is None and not state.in_hand[seat]:
        raise IllegalMove("All your men are placed, so move one from point to point.")
    if source is not None and state.in_hand[seat]:
        raise IllegalMove("Place all your men before you move one.")
    if source is not None and source not in state.men[seat]:
        raise IllegalMove(f"You have no man on {source} to move.")
    if target in state.men[0] or target in state.men[1]:
        raise IllegalMove(f"{target} is taken, and a man goes on a free point.")
    if source is not None and target not in NEIGHBOURS[source] and not state.flies(seat):
        raise IllegalMove(f"A man moves along a line to the next point, and {target} is not one.")


def _judge(state: MorrisState, seat: int) -> Outcome | None:
    """Whether the game ends as it comes to this seat's turn."""
    if state.count(seat) < 3:
        return Outcome((1 - seat,), "two_men")
    if not state.in_hand[seat] and next(steps(state, seat), None) is None:
        return Outcome((1 - seat,), "blocked")
    if state.quiet.positions.count((*state.men, seat)) >= 2:
        return Outcome((), "repetition")
    if len(state.quiet.moves) >= QUIET_LIMIT:
        return Outcome((), "no_capture")
    return None
