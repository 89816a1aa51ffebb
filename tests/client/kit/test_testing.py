"""What an author's own tests use: views after given moves, playouts, and a policy's steps."""

import random

import numpy as np
import pytest

from pencilgames.client import Refused, move_of, observation_of, pettingzoo_env, view_of
from pencilgames.client.kit.debug import debug_bot
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.record import read_record
from tests.client.kit.author import write


def test_a_view_is_that_of_the_seat_to_move():
    view = view_of("boxes", ["a1-b1", "a1-a2"], options={"rows": 6, "cols": 6}, seats=3)
    assert (view.seat, view.rows, view.last.move, view.state.to_move) == (2, 6, "a1-a2", 2)
    placed = view_of("battleship", [view_of("battleship").random_move()])
    assert (placed.seat, placed.last.move, placed.fleets[0]) == (1, None, None)
    taps = [view_of("tiptaptoe", ["7"], seed=seed).last.result for seed in (1, 1, 2)]
    assert taps[0] == taps[1] != taps[2]
    with pytest.raises(Refused, match=r"Move 2, 'b2': .*taken"):
        view_of("tictactoe", ["b2", "b2"])
    with pytest.raises(Refused, match="ends the game"):
        view_of("tictactoe", ["a1", "a2", "b1", "b2", "c1"])


@pytest.mark.parametrize("compiled", [True, False])
def test_playouts_give_the_known_odds_of_random_tick_tack_toe(compiled, monkeypatch):
    if not compiled:
        monkeypatch.setattr("pencilgames.client.runner.view.compiled_playouts", lambda *_: None)
    random.seed(1)
    games = view_of("tictactoe").state.playouts(2000)
    assert [*games.wins, games.ties] == pytest.approx([1170, 576, 254], abs=70)
    won = view_of("tictactoe", ["a1", "a2", "b1", "b2"]).state.play("c1")
    assert won.playouts(3) == ((3, 0), 0)
    if not compiled:
        assert len(view_of("boxes", seats=3).state.playouts(1).wins) == 3


@pytest.mark.parametrize("game", [name for name in GAMES if name != "tiptaptoe"])
def test_a_bot_sees_and_does_what_its_policy_did_in_training(game):
    env, rng, moves, actions = pettingzoo_env(game), random.Random(1), [], []
    env.reset(seed=1)
    for _ in range(60):
        seen, _, over, *_ = env.last()
        if over:
            break
        view = view_of(game, moves)
        ours = observation_of(view, actions)
        assert all(np.array_equal(ours[key], seen[key]) for key in seen)
        actions.append(rng.choice(np.flatnonzero(seen["action_mask"])))
        env.step(actions[-1])
        if move := move_of(view, actions):
            moves, actions = [*moves, move], []
    assert len(moves) >= 5
    with pytest.raises(Refused, match="rules out"):
        move_of(view, [999])


def test_an_unfinished_record_is_debugged_at_the_move_to_come(capsys):
    head = "pencilgames record 1\ngame: tictactoe\nplayer 0: A\nplayer 1: B\nfirst: 0\n"
    bot = write("def choose(view, at): return view.legal_moves[at]")
    assert debug_bot(
        f"{bot},at=-1", read_record(f"{head}0 b2"), None, 5, from_start=True, step=False
    )
    said = capsys.readouterr().out
    assert "Move 2: B (seat 1) is to move." in said
    assert "chooses c3" in said
