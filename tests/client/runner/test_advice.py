from random import Random

import pytest

from pencilgames.client.runner import advice
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.record import Act, Record, replay
from tests.processes import started_here
from tests.protocol.table import Table


def record_of(name, choose, resign_after=None):
    table, acts = Table(name), []
    while not table.outcome:
        seat = table.mover
        if len(acts) == resign_after:
            acts.append(Act(seat, reason="resigned"))
            table.resign(seat)
        else:
            acts.append(Act(seat, table.play(choose(table)).played.move))
    return Record(name, table.options, ("Ann", "Bo"), 0, b"seed", tuple(acts), table.outcome)


async def test_a_review_tells_of_each_mistake_and_leaves_no_process():
    moves = iter(["a1", "b1", "b2", "c3", "c1", "a3", "b3", "a2", "c2"])
    found, progress = [], []
    record = record_of("tictactoe", lambda table: next(moves))
    await advice.review(record, found.append, lambda what, done: progress.append(done))
    assert [(mistake.act, mistake.seat) for mistake in found] == [(4, 0), (1, 1)]
    assert str(found[1]) == "b1 turns a tie into a loss (proven). Better: b2."
    assert progress == sorted(progress) and len(progress) == len(record.acts)
    assert not started_here()


@pytest.mark.parametrize("levels", [("hard",), ("hard", "best")], ids="+".join)
@pytest.mark.parametrize("name", GAMES)
def test_every_game_is_reviewed_with_legal_better_moves(name, levels, monkeypatch):
    monkeypatch.setattr(advice, "installed_levels", lambda: levels)
    monkeypatch.setattr(advice, "_MOVE_SECONDS", 0.02)
    rng = Random(4)
    record = record_of(name, lambda table: table.random_move(rng), resign_after=36)
    mistakes = list(advice.find_mistakes(record, lambda what, done: None))
    states = [state for state, _ in replay(record)]
    assert mistakes or name in ("morris", "tiptaptoe", "boxes")  # theirs depend on the time given
    for mistake in mistakes:
        assert record.acts[mistake.act].move == mistake.move
        better = GAMES[name].play(states[mistake.act], mistake.seat, mistake.verdict.better)
        assert better.move != mistake.move
