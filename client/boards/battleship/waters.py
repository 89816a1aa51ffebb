"""One player's 10 by 10 waters on the canvas, and what is known of each square."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pencilgames.client.boards.canvas import Canvas
from pencilgames.client.boards.style import BAD, FAINT, NOTE, RED, SLATE, Span, filled
from pencilgames.protocol.games.battleship import Salvo, ShipView
from pencilgames.protocol.games.fleet import INDEX, SIZE, SQUARES

SEA: Span = (FAINT, "·")
MISS: Span = (SLATE, "o")
HIT: Span = (BAD, "X")
HULL = filled(SLATE)
HOLED = filled(RED)


class Waters(NamedTuple):
    """Where square 1-A is drawn, and the columns and rows from one square to the next."""

    x: int
    y: int
    columns: int
    rows: int

    @property
    def right(self) -> int:
        return self.cell(SQUARES[-1])[0]

    @property
    def bottom(self) -> int:
        return self.cell(SQUARES[-1])[1]

    def cell(self, square: str) -> tuple[int, int]:
        row, column = divmod(INDEX[square], SIZE)
        return self.x + column * self.columns, self.y + row * self.rows

    def paint(self, canvas: Canvas, squares: dict[str, Span]) -> None:
        for square in SQUARES:
            x, y = self.cell(square)
            style, text = squares.get(square, SEA)
            canvas.put(x, y, text, style)
            if y == self.y:
                canvas.put(x, y - 1, square[-1], FAINT)

    def paint_numbers(self, canvas: Canvas, x: int) -> None:
        for row in range(SIZE):
            canvas.put(x, self.y + row * self.rows, f"{row + 1:>2}", FAINT)

    def paint_hull(self, canvas: Canvas, squares: Sequence[str], style: str) -> None:
        """The ground under a ship's letters, which joins them up."""
        (left, top), (right, bottom) = self.cell(squares[0]), self.cell(squares[-1])
        beam = self.columns > 2
        canvas.down(left - beam, range(top, bottom + 1), " " * (right - left + 1 + 2 * beam), style)

    def make_clickable(self, canvas: Canvas) -> None:
        for square in SQUARES:
            x, y = self.cell(square)
            left, top = x - (self.columns - 1) // 2, y - (self.rows - 1) // 2
            canvas.region(left, top, self.columns, self.rows, square)


def stepped(square: str, dx: int, dy: int) -> str:
    row, column = divmod(INDEX[square], SIZE)
    return SQUARES[(row + dy) % SIZE * SIZE + (column + dx) % SIZE]


def letter(kind: str) -> str:
    return kind[0].upper()


def as_announced(salvos: Iterable[Salvo], numbered: bool = True) -> dict[str, Span]:
    """The shots as the shooter knows them. One that may have hit bears its salvo's number."""
    squares = {}
    for number, salvo in enumerate(salvos, 1):
        for square in salvo.squares:
            if salvo.hit_squares is not None:
                squares[square] = HIT if square in salvo.hit_squares else MISS
            elif any(salvo.hits.values()):
                squares[square] = NOTE, str(number) if numbered else "?"
            else:
                squares[square] = MISS
    return squares


def as_they_are(ships: Iterable[ShipView], salvos: Iterable[Salvo]) -> dict[str, Span]:
    """A fleet and the shots at it, as its owner knows them."""
    squares = {square: MISS for salvo in salvos for square in salvo.squares}
    for ship in ships:
        squares |= dict.fromkeys(ship.squares, (HULL, letter(ship.kind)))
        squares |= dict.fromkeys(ship.hits, (HOLED, "X"))
    return squares
