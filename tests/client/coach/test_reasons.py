"""What the coach says of a move is checked against the rules, which share no code with it."""

import re
from random import Random

import pytest
from msgspec.structs import replace

from pencilgames.client.coach.games import find_coach
from pencilgames.client.coach.lessons import LESSONS
from pencilgames.client.coach.ship_map import map_ships
from pencilgames.protocol.record import Act
from tests.client.coach.games import played, position_of


def reason(position, move):
    seat = position.state.to_move[0]
    view = position.game.view(position.state, seat)
    return find_coach(position.game, position.options).reason(view, seat, move)


@pytest.mark.parametrize(
    ("name", "moves", "expected"),
    [
        ("tictactoe", "a1 b1 a2 b2 a3", "wins: three in a row"),
        ("tictactoe", "a1 b2 b1 c1", "blocks X on row 1"),
        ("tictactoe", "a1 b1 b2 c3 a3", "makes a fork: O cannot block both c1 and a2"),
        ("tictactoe", "a1 b2", "is the only move that keeps X from a fork"),
        ("morris", "d7 a1 d6 d5", "blocks the mill on the d line"),
        ("morris", "a7 b2 d7 f4 g7xb2", "closes the mill on rank 7 and takes b2"),
        ("morris", "a7 c3 g1 e5 g7", "threatens two mills, at d7 and g4"),
        ("boxes", "a1-b1", "is safe: it gives no box a third side"),
        ("boxes", "a1-b1 a1-a2 a2-b2", "sacrifices a box instead of drawing a safe line"),
    ],
)
def test_a_reason_is_in_the_games_own_words(name, moves, expected):
    *before, move = moves.split()
    assert reason(position_of(name, before), move) == expected


def test_boxes_names_the_double_cross_and_its_opposite():
    position = LESSONS["boxes"].start()
    for seat, move in ((0, "c1-d1"), (1, "a1-a2"), (0, "b1-b2")):
        position = position.after(Act(seat, move))
    assert reason(position, "d1-d2") == (
        "gives up two boxes to keep control of the long chain; it wins by force"
    )
    assert reason(position, "c1-c2").startswith("takes the last boxes on offer, and must then open")


def test_what_is_said_of_mills_is_so():
    def mills_open_to(position, seat):
        view = position.game.view(replace(position.state, to_move=(seat,)), seat)
        return {move.partition("x")[0][-2:] for move in view.legal if "x" in move}

    said, rng = set(), Random(1)
    for position in played("morris", "easy", 2, limit=40)[:-1]:
        seat = position.state.to_move[0]
        legal = position.game.view(position.state, seat).legal
        for move in rng.sample(legal, min(4, len(legal))):
            text, after = reason(position, move), position.after(Act(seat, move))
            said.add(text.split()[0])
            if after.state.outcome or "x" in move:
                assert text.startswith(("wins", "ties") if after.state.outcome else "closes")
                continue
            assert ("blocks" in text) == (move[-2:] in mills_open_to(position, 1 - seat))
            assert bool(re.search("threatens|opens", text)) == bool(mills_open_to(after, seat))
            assert set(re.findall(r"\b[a-g][1-7]\b", text)) <= mills_open_to(after, seat)
    assert {"blocks", "closes", "threatens"} <= said


def test_the_map_holds_the_real_fleet_and_uses_only_the_announcements():
    for position in played("battleship", "medium", 3)[2:-1:9]:
        game, state, seat = position.game, position.state, position.state.to_move[0]
        ship_map = map_ships(game.view(state, seat), seat)
        fleet = game.view(state, 1 - seat).fleets[1 - seat]
        unhit = {square for ship in fleet for square in ship.squares} - ship_map.fired
        assert unhit <= ship_map.chances.keys()
        assert sum(ship_map.chances.values()) == pytest.approx(len(unhit))
        assert map_ships(game.view(state, None), seat) == ship_map
        assert re.fullmatch(r"[\n A-Jx.0-9]+", "\n".join(ship_map.rows()))
