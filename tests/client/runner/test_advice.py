from pencilgames.client.runner import advice
from tests.client.coach.games import record_of
from tests.processes import started_here


async def test_a_review_tells_of_each_mistake_and_leaves_no_process():
    progress = []
    record = record_of("tictactoe", ["a1", "b1", "b2", "c3", "c1", "a3", "b3", "a2", "c2"])
    review = await advice.review(record, lambda what, done: progress.append(done))
    assert [(mistake.at, mistake.seat) for mistake in review.mistakes] == [(2, 1), (5, 0)]
    assert str(review.mistakes[0]) == "Blunder: b1 turns a tie into a loss (proven). Better: b2."
    assert [chances[0] for chances in review.chances] == [0.5] * 2 + [1] * 3 + [0.5] * 5
    assert review.turning_point == 5
    assert progress == sorted(progress) and len(progress) == len(record.acts)
    assert not started_here()
