"""Exhaustive checks of the engines, which the benchmark runs too."""

from collections import Counter
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from pencilgames.client.engines import find_level
from pencilgames.client.engines.boxes.position import BoxesPosition
from pencilgames.client.engines.morris import bits
from pencilgames.client.engines.morris.endgames import entry, load_tables
from pencilgames.client.engines.playouts import compiled_playouts
from pencilgames.protocol.games.morris import POINTS
from tests.protocol.table import Table

#: The opener's published margin in Boxes under perfect play, by rows and columns of boxes.
MARGINS = {(1, 1): -1, (1, 2): 0, (2, 2): 2, (2, 3): -2, (2, 4): 2, (2, 5): -2, (3, 3): -3}


def seated(table, level, seat=None, rng=None, depth=None):
    """A level in a seat, which is the mover's unless it is given."""
    seat = table.mover if seat is None else seat
    return find_level(table.game, level)(table.game, table.options, seat, rng or Random(1), depth)


def boxes_margin(rows, cols):
    """The opener's margin, as the engine finds it."""
    table = Table("boxes", rows=rows + 1, cols=cols + 1, practice=True)
    engine = seated(table, "best").engine
    engine.load(BoxesPosition.of(table.view()))
    with engine.limit(10**9, None):
        return max(margin for margin, _ in engine.improve(1))


class Choices(Random):
    """Notes all that a level was willing to choose from."""

    def choice(self, options):
        self.options = options
        return options[0]


def every_ending():
    """How Tick-Tack-Toe's `best` fares, over every move it might pick and every reply."""
    table, rng, endings = Table("tictactoe"), Choices(), Counter()
    game = table.game

    def walk(state, best):
        if state.outcome:
            winners = state.outcome.winners
            endings["won" if best.seat in winners else "lost" if winners else "tied"] += 1
            return
        view, mover = game.view(state, None), state.to_move[0]
        moves = view.legal
        if mover == best.seat:
            best.choose(view, 1)
            moves = [str(space.bit_length()) for space in rng.options]
        for move in moves:
            walk(game.play(state, mover, move).state, best)

    for seat in (0, 1):
        walk(table.state, seated(table, "best", seat, rng))
    return endings


class BoxesOracle:
    """By brute force, the margin of every position that can follow from a state."""

    def __init__(self, state):
        self._bits = {line: 1 << i for i, line in enumerate(state.free)}
        board = state.grid
        self._boxes = {
            line: [self._mask(board.sides[box]) for box in board.beside[line]]
            for line in state.free
        }
        self._margins = np.zeros(1 << len(state.free), np.int8)
        sizes = np.bitwise_count(np.arange(len(self._margins), dtype=np.int32))
        for size in range(1, len(state.free) + 1):
            sets = np.flatnonzero(sizes == size).astype(np.int32)
            self._margins[sets] = -127
            for line, bit in self._bits.items():
                free = sets[sets & bit != 0]
                self._margins[free] = np.maximum(self._margins[free], self._after(free, line))

    def _mask(self, lines):
        return sum(self._bits.get(line, 0) for line in lines)

    def _after(self, free, line):
        rest = free ^ self._bits[line]
        closed = sum(np.int8(rest & box == 0) for box in self._boxes[line])
        return np.where(closed, closed + self._margins[rest], -self._margins[rest])

    def margin(self, state, line=None):
        """What the mover gains on the other from here on, at best or by drawing `line`."""
        free = self._mask(state.free)
        return int(self._after(free, line) if line else self._margins[free])


def morris_table(own, other, **options):
    """A game after the placing, with seat 0 to move. Men are given as text or as bits."""
    table = Table("morris", **options)
    men = tuple(
        frozenset(side.split() if isinstance(side, str) else _named(side)) for side in (own, other)
    )
    both = tuple(sum(1 << POINTS.index(point) for point in side) for side in men)
    table.state = replace(table.state, bits=both, in_hand=(0, 0))
    return table


def _named(men):
    return (name for point, name in enumerate(bits.NAMES) if men >> point & 1)


def any_endgame(rng):
    """The men of the mover and of the other, in a position that the tables hold."""
    mine, theirs = rng.choice([(3, 3), (3, 4), (4, 3)])
    points = [1 << point for point in rng.sample(range(24), mine + theirs)]
    return sum(points[:mine]), sum(points[mine:])


def won_endgame(rng, at_least):
    """A game that the tables say seat 0 wins, in no fewer moves than that."""
    while True:
        men = any_endgame(rng)
        length = entry(load_tables(0), *men) - 1
        if length >= at_least and length % 2:
            return morris_table(*men)


class Audit(NamedTuple):
    positions: int
    wrong: int
    won: int
    longest: int


def audit_endgames(rules):
    """Check every entry against those one move on. If all agree, each win leads to a shorter."""
    import numba

    @numba.njit
    def audit(tables, owns, others, rules, moves):
        positions = wrong = won = longest = 0
        hand = rules & 0
        for own in owns:
            for other in others[others & own == 0]:
                quickest, slowest, tie = 999, 0, False
                for number in range(bits.list_moves(own, other, hand, rules, moves)):
                    mover, waiter, _ = bits.play(own, other, hand, moves[number])
                    after = entry(tables, mover, waiter)
                    quickest = min(quickest, after) if after % 2 else quickest
                    slowest, tie = max(slowest, after), tie or after == 0
                due = quickest + 1 if quickest < 999 else 0 if tie else slowest + 1
                positions += 1
                wrong += entry(tables, own, other) != due
                if quickest < 999:
                    won, longest = won + 1, max(longest, quickest)
        return positions, wrong, won, longest

    tables, moves, parts = load_tables(rules), np.zeros(bits.MOST_MOVES, np.int64), []
    sets = tables["sets"].astype(np.int64)
    sizes, least = np.bitwise_count(sets), tables["turns"] & 1 == 1
    for mine, theirs in (3, 3), (3, 4), (4, 3):
        owns, others = sets[least & (sizes == mine)], sets[sizes == theirs]
        parts.append(audit(tables, owns, others, rules, moves))
    *counts, longest = zip(*parts, strict=True)
    return Audit(*map(sum, counts), max(longest))


def salvos_to_sink(fleet, level, rng, **options):
    """How many salvos of four a level needs against a fleet that does not fire back."""
    table = Table("battleship", **options)
    table.play(table.random_move(rng), fleet)
    gunner = seated(table, level, 0, rng)
    while not table.outcome:
        table.state = replace(table.state, to_move=(0,))
        table.play(gunner.choose(table.view(0), 1))
    assert table.outcome.winners == (0,)
    return len(table.view(0).salvos[0])


def _tally(outcome, seats):
    return np.array([*(seat in outcome.winners for seat in range(seats)), not outcome.winners])


def random_odds(table):
    """By the rules, the exact chance of each seat's win and of a tie under random play."""
    game, seats, known = table.game, len(table.game.scores(table.state) or "XO"), {}

    def odds(state):
        if state.outcome:
            return _tally(state.outcome, seats)
        view, mover = game.view(state, None), state.to_move[0]
        key = view.legal, mover, game.scores(state) or frozenset(view.board.items())
        if key not in known:
            known[key] = np.mean([odds(game.play(state, mover, m).state) for m in view.legal], 0)
        return known[key]

    return odds(table.state)


def playouts_error(table, games, rng):
    """The most standard errors by which compiled playouts differ from games played by the rules."""
    game, seats, many = table.game, len(table.game.scores(table.state) or "XO"), 50 * games
    wins, ties = compiled_playouts(game, table.view(), table.options, table.mover, many, 1)
    total = np.zeros(seats + 1)
    for _ in range(games):
        state = table.state
        while not state.outcome:
            move = rng.choice(game.view(state, None).legal)
            state = game.play(state, state.to_move[0], move).state
        total += _tally(state.outcome, seats)
    odds = np.array([*wins, ties]) / many
    spread = np.sqrt((odds * (1 - odds) + 1 / games) * (1 / games + 1 / many))
    return max(abs(total / games - odds) / spread)
