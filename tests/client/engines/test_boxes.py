from random import Random

import pytest

from tests.client.engines.oracles import MARGINS, BoxesOracle, boxes_margin, seated
from tests.protocol.table import Table

#: Two rows of four boxes, each row a chain that is open at both ends.
TWO_CHAINS = [f"{a}{row}-{b}{row}" for row in "123" for a, b in zip("abcd", "bcde", strict=True)]


@pytest.mark.parametrize("size", MARGINS, ids=str)
def test_best_finds_the_known_margin(size):
    assert boxes_margin(*size) == MARGINS[size]


@pytest.mark.parametrize(("level", "lines"), [("hard", 12), ("best", 17)])
@pytest.mark.parametrize("seed", range(4))
def test_the_endgame_agrees_with_brute_force(level, lines, seed):
    table, rng = Table("boxes"), Random(seed)
    while len(table.view().legal) > lines:
        table.play(seated(table, "medium", rng=rng).choose(table.view(), 1))
    start, oracle = table.state, BoxesOracle(table.state)
    players = [seated(table, level, seat, rng, depth=1000) for seat in (0, 1)]
    for _ in range(5):
        table.state = start
        while not table.outcome:
            move = players[table.mover].choose(table.view(), 1)
            assert oracle.margin(table.state, move) == oracle.margin(table.state)
            table.play(move if rng.random() < 0.7 else table.random_move(rng))


def test_the_double_cross():
    table = Table("boxes", rows=3, cols=5, practice=True)
    table.play(*TWO_CHAINS, "a1-a2", "b1-b2", "c1-c2")
    levels = {level: seated(table, level, depth=10) for level in ("medium", "hard", "best")}
    moves = {level: player.choose(table.view(), 1) for level, player in levels.items()}
    assert moves == {"medium": "d1-d2", "hard": "e1-e2", "best": "e1-e2"}
    verdict = levels["hard"].judge(table.view(), "d1-d2", 1)
    assert (verdict.better, verdict.cost) == ("e1-e2", "turns a win into a tie")
    assert verdict.proven


@pytest.mark.parametrize("level", ["hard", "best"])
def test_on_the_largest_board_it_gives_nothing_away_early_and_plays_on_late(level):
    table, rng = Table("boxes", rows=20, cols=20), Random(1)
    players = [seated(table, level, seat, rng, depth=1) for seat in (0, 1)]
    while not table.outcome:
        left = len(table.state.free)
        player = players[table.mover] if left % 20 == 0 else seated(table, "medium", rng=rng)
        table.play(player.choose(table.view(), 1))
        assert left < 450 or table.view().scores == (0, 0)
    assert sum(table.outcome.scores) == 19 * 19
