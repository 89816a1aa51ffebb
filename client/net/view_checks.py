"""Checks that a built-in game's view and moves fit its room's seats and options.

A view that passes can be drawn and played on. It need not be one that legal moves can reach.
"""

from collections.abc import Collection, Container, Iterable
from functools import lru_cache

from pencilgames.protocol.errors import BadMove, Failure
from pencilgames.protocol.games import GAMES, battleship, boxes, fleet, morris, tictactoe, tiptaptoe
from pencilgames.protocol.messages import Last, RoomInfo, Update

_SPACES = frozenset(tictactoe.SPACES)
_POINTS = frozenset(morris.POINTS)
_SQUARES = frozenset(fleet.SQUARES)
_SHIPS = [fleet.KINDS[length] for length in fleet.LENGTHS]


class Impossible(Failure):
    """A server sent something that no working server can. It ends the session."""

    def __init__(self, what: str) -> None:
        super().__init__(what)
        self.what = what

    def __str__(self) -> str:
        return f"The server sent something impossible: {self.what}. Tell whoever runs it."


def require(condition: object, what: str) -> None:
    if not condition:
        raise Impossible(what)


def check_view(info: RoomInfo, update: Update) -> None:
    view, seats = update.view, len(info.players)
    match view:
        case tictactoe.TickTackToeView():
            fits = _fits_tictactoe(view)
        case boxes.BoxesView():
            fits = _fits_boxes(view, info) and _fits_rotation(view, update, seats)
        case morris.MorrisView():
            fits = _fits_morris(view)
        case tiptaptoe.TipTapToeView():
            fits = _fits_tiptaptoe(view, info) and _fits_rotation(view, update, seats)
        case battleship.BattleshipView():
            fits = _fits_battleship(view, update)
        case _:
            return
    stuck = update.to_move and getattr(view, "legal", None) == ()
    require(fits and not stuck, "a board that does not fit its game")


def check_move(info: RoomInfo, last: Last) -> None:
    move, result = last.move, last.result
    fits: object
    match info.game:
        case "tictactoe":
            fits = move in _SPACES
        case "boxes":
            grid = _grid(info)
            fits = move in grid.beside and result and _among(result.closed, grid.sides)
        case "morris":
            fits = move and _is_morris_move(move) and result and result.captured in {*_POINTS, None}
        case "tiptaptoe":
            fits = move and _is_spelt("tiptaptoe", move) and result and _is_tap(result, info)
        case "battleship" if result:
            fits = move and _is_salvo(result, move.split())
        case "battleship":
            fits = move is None or (":" in move and _is_spelt("battleship", move))
        case _:
            return
    require(fits, "a move that does not fit its game")


def _among(items: Collection[object], known: Iterable[object]) -> bool:
    """Whether the items are all different, and all known."""
    return len(set(items).intersection(known)) == len(items)


def _all_in(items: Iterable[object], known: Container[object]) -> bool:
    return all(item in known for item in set(items))


@lru_cache(maxsize=4096)
def _is_spelt(game: str, move: str) -> bool:
    try:
        return GAMES[game].spell(GAMES[game].read(move)) == move
    except BadMove:
        return False


def _number(info: RoomInfo, name: str) -> int:
    value = info.options.get(name)
    if not isinstance(value, int):
        raise Impossible(f"a room without its option {name}")
    return value


def _fits_tictactoe(view: tictactoe.TickTackToeView) -> bool:
    return (
        _among([*view.board, *view.legal], _SPACES)
        and _all_in(view.board.values(), (0, 1))
        and sorted(view.marks) == ["O", "X"]
        and (view.line is None or (len(view.line) == 3 and _among(view.line, view.board)))
    )


def _fits_rotation(
    view: boxes.BoxesView | tiptaptoe.TipTapToeView, update: Update, seats: int
) -> bool:
    return (
        len(view.scores) == seats
        and _all_in(view.scores, range(2000))
        and _among([*view.retired, *update.to_move], range(seats))
    )


def _grid(info: RoomInfo) -> boxes.Grid:
    return boxes.grid(_number(info, "rows"), _number(info, "cols"))


def _fits_boxes(view: boxes.BoxesView, info: RoomInfo) -> bool:
    grid = _grid(info)
    lines = {*view.lines, *view.legal}
    return (
        (view.rows, view.cols) == (grid.rows, grid.cols)
        and len(lines) == len(view.lines) + len(view.legal)
        and (lines == grid.beside.keys() if view.legal else lines <= grid.beside.keys())
        and view.boxes.keys() <= grid.sides.keys()
        and _all_in(view.boxes.values(), range(len(info.players)))
    )


@lru_cache(maxsize=4096)
def _is_morris_move(move: str) -> bool:
    points = move.replace("x", "-").split("-")
    return len(points) <= 3 and _among(points, _POINTS) and _is_spelt("morris", move)


def _fits_morris(view: morris.MorrisView) -> bool:
    return (
        _among(view.board, _POINTS)
        and _all_in(view.board.values(), (0, 1))
        and len(view.in_hand) == len(view.flying) == 2
        and _all_in(view.in_hand, range(morris.MEN + 1))
        and _among(view.mills, morris.MILLS)
        and all(_among(mill, view.board) for mill in view.mills)
        and len(view.quiet) <= morris.QUIET_LIMIT
        and len(set(view.legal)) == len(view.legal)
        and all(map(_is_morris_move, (*view.quiet, *view.legal)))
    )


def _wedges(info: RoomInfo) -> range:
    step = 5 if info.options.get("fives") else 1
    return range(step, step * _number(info, "wedges") + 1, step)


def _is_tap(tap: tiptaptoe.TapResult, info: RoomInfo) -> bool:
    on_wedge = tap.landed in ("wedge", "crossed")
    return (
        (tap.wedge in _wedges(info) if on_wedge else tap.wedge is None)
        and tap.points in (0, tap.wedge)
        and max(abs(tap.x), abs(tap.y)) < 100
    )


def _fits_tiptaptoe(view: tiptaptoe.TipTapToeView, info: RoomInfo) -> bool:
    seats = range(len(info.players))
    return (
        view.wedges == tuple(_wedges(info))
        and len(view.owners) == len(view.wedges)
        and _all_in(view.owners, (None, *seats))
        and view.first in seats
        and view.rounds == _number(info, "rounds")
        and min(view.round, view.taps) >= 0
        and len(view.seed_hash) == 64
        and len(view.seed or "") <= 256
        and len(view.legal) <= 3 * len(view.wedges) + 2
        and all(_is_spelt("tiptaptoe", aim) for aim in view.legal)
    )


def _is_salvo(result: battleship.SalvoResult, squares: Collection[str]) -> bool:
    return (
        1 <= len(squares) <= len(_SHIPS)
        and _among(squares, _SQUARES)
        and _among(result.hit_squares or (), squares)
        and _all_in([*result.hits, *result.sunk], _SHIPS)
        and _all_in(result.hits.values(), range(len(squares) + 1))
        and len(result.sunk) <= len(_SHIPS)
    )


def _is_fleet(ships: tuple[battleship.ShipView, ...]) -> bool:
    return (
        [ship.kind for ship in ships] == _SHIPS
        and [len(ship.squares) for ship in ships] == list(fleet.LENGTHS)
        and all(
            _among(ship.squares, _SQUARES) and _among(ship.hits, ship.squares) for ship in ships
        )
    )


def _fits_battleship(view: battleship.BattleshipView, update: Update) -> bool:
    fired = [[square for salvo in salvos for square in salvo.squares] for salvos in view.salvos]
    firing = view.phase == "firing" and update.seat is not None
    return (
        len(view.placed) == len(view.fleets) == len(view.afloat) == len(view.salvos) == 2
        and (view.phase == "over") == bool(update.outcome)
        and all(ships is None or _is_fleet(ships) for ships in view.fleets)
        and all(kinds.count(k) <= _SHIPS.count(k) for kinds in view.afloat for k in kinds)
        and all(_among(squares, _SQUARES) for squares in fired)
        and all(_is_salvo(salvo, salvo.squares) for salvos in view.salvos for salvo in salvos)
        and _among(view.unfired, _SQUARES)
        and 0 <= view.shots <= min(len(_SHIPS), len(view.unfired))
        and not (firing and (view.fleets[update.seat or 0] is None or not view.shots))
    )
