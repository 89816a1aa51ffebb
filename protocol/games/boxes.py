"""Boxes. A dot is (row, column) from the top left, and a box is named after its top left dot."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct

from pencilgames.protocol.errors import BadNotation, IllegalMove, Refused, quote
from pencilgames.protocol.game import GameView, Result
from pencilgames.protocol.games.rotation import RotationGame, RotationState
from pencilgames.protocol.options import Number, Options, Switch

Dot = tuple[int, int]
Line = tuple[Dot, Dot]

_LINE = re.compile(r"([a-z])([0-9]{1,2}) ?[- ] ?([a-z])([0-9]{1,2})")


def dot_name(dot: Dot) -> str:
    return f"{chr(ord('a') + dot[1])}{dot[0] + 1}"


def line_name(line: Line) -> str:
    return f"{dot_name(line[0])}-{dot_name(line[1])}"


class Grid(Struct, frozen=True):
    """The geometry of one size of board. Lines are in reading order."""

    rows: int
    cols: int
    #: Each line's one or two boxes.
    beside: dict[str, tuple[str, ...]]
    #: Each box's four lines.
    sides: dict[str, frozenset[str]]


@lru_cache(maxsize=32)
def grid(rows: int, cols: int) -> Grid:
    beside: dict[str, tuple[str, ...]] = {
        line_name(((r, c), end)): ()
        for r in range(rows)
        for c in range(cols)
        for end in ((r, c + 1), (r + 1, c))
        if end[0] < rows and end[1] < cols
    }
    sides = {}
    for r in range(rows - 1):
        for c in range(cols - 1):
            nw, ne, sw, se = (r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)
            box = dot_name(nw)
            sides[box] = frozenset(map(line_name, ((nw, ne), (nw, sw), (ne, se), (sw, se))))
            for side in sides[box]:
                beside[side] += (box,)
    return Grid(rows, cols, beside, sides)


class BoxesState(RotationState, frozen=True):
    grid: Grid
    lines: tuple[str, ...]
    free: tuple[str, ...]
    boxes: dict[str, int]


class BoxesView(GameView, frozen=True):
    """`rows` and `cols` count dots, `lines` is in the order drawn, and `boxes` maps to owners."""

    rows: int
    cols: int
    lines: tuple[str, ...]
    boxes: dict[str, int]
    scores: tuple[int, ...]
    retired: tuple[int, ...]
    legal: tuple[str, ...]


class BoxesResult(Result, frozen=True):
    """The boxes that the line closed."""

    closed: tuple[str, ...]


class Boxes(RotationGame[BoxesState, Line, BoxesView]):
    name = "boxes"
    title = "Boxes"
    aliases = ("dots-and-boxes",)
    summary = "Join the dots and close the most boxes."
    rules = (
        "Two to eight players take turns to join two neighbouring dots, across or down.\n\n"
        "Draw the fourth side of a box and it is yours, whoever drew the other three. You then "
        "move again: once, even if your line closed two boxes. You never have to close a box.\n\n"
        "When every box is closed, most boxes wins. A player who resigns keeps their boxes on "
        "the board but cannot win."
    )
    notation = (
        "Name a line by its two dots, in either order. A dot is its column and row, with a1 at "
        "the top left: a1-b1 goes across and a1-a2 goes down."
    )
    options = (
        Number("rows", "Rows of dots, 5 to 20.", 2, 20, (5, 7, 9)),
        Number("cols", "Columns of dots, 5 to 20.", 2, 20, (5, 7, 9)),
        Switch("practice", "Allow small boards, down to 2 by 2 dots."),
    )
    reasons = {"all_closed": "every box is closed"}
    open_information = True
    view_type = BoxesView
    result_type = BoxesResult

    def resolve(self, asked: Options, seats: int) -> dict[str, Any]:
        options = super().resolve(asked, seats)
        if min(options["rows"], options["cols"]) < 5 and not options["practice"]:
            raise Refused(
                "bad_options", "Set rows and cols from 5 to 20, or set practice to go down to 2."
            )
        return options

    def start(self, options: Options, seats: int, first: int, seed: bytes) -> BoxesState:
        board = grid(options["rows"], options["cols"])
        return BoxesState(board, (), tuple(board.beside), {}, scores=(0,) * seats, to_move=(first,))

    def parse(self, text: str) -> Line:
        match = _LINE.fullmatch(text)
        if not match:
            raise BadNotation(f"{quote(text)} is not a line: name its two dots.")
        one = int(match[2]) - 1, ord(match[1]) - ord("a")
        other = int(match[4]) - 1, ord(match[3]) - ord("a")
        return (one, other) if one < other else (other, one)

    def spell(self, move: Line) -> str:
        return line_name(move)

    def apply(self, state: BoxesState, seat: int, move: Line) -> tuple[BoxesState, BoxesResult]:
        board, line = state.grid, line_name(move)
        if line not in board.beside:
            if all(0 <= r < board.rows and c < board.cols for r, c in move):
                raise IllegalMove("A line joins two neighbouring dots, across or down.")
            corner = dot_name((board.rows - 1, board.cols - 1))
            raise IllegalMove(f"{line} is off the board: the dots run from a1 to {corner}.")
        try:
            at = state.free.index(line)
        except ValueError:
            raise IllegalMove(f"{line} is drawn already, and a line is drawn once.") from None
        free = state.free[:at] + state.free[at + 1 :]
        closed = tuple([box for box in board.beside[line] if board.sides[box].isdisjoint(free)])
        boxes, scores = state.boxes, state.scores
        if closed:
            boxes = boxes | dict.fromkeys(closed, seat)
            scores = (*scores[:seat], scores[seat] + len(closed), *scores[seat + 1 :])
        after = BoxesState(
            board,
            (*state.lines, line),
            free,
            boxes,
            scores=scores,
            retired=state.retired,
            to_move=(seat if closed else state.after(seat),),
        )
        return (after if free else after.ended(after.on_points("all_closed"))), BoxesResult(closed)

    def view(self, state: BoxesState, seat: int | None) -> BoxesView:
        return BoxesView(
            state.grid.rows,
            state.grid.cols,
            state.lines,
            state.boxes.copy(),
            state.scores,
            state.retired,
            state.free if state.to_move else (),
        )

    def legal_moves(self, view: BoxesView) -> Sequence[str]:
        return view.legal

    def restore(self, view: BoxesView, options: Options, seat: int) -> BoxesState:
        return BoxesState(
            grid(view.rows, view.cols),
            view.lines,
            view.legal,
            view.boxes.copy(),
            scores=view.scores,
            retired=view.retired,
            to_move=(seat,),
        )
