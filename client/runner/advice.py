"""Hints and reviews of records, from the built-in levels.

Both think in another process, and both are safe to cancel.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from random import Random

import msgspec
import trio

from pencilgames.client.engines import find_level, installed_levels, level_up_to
from pencilgames.client.engines.level import Progress
from pencilgames.client.engines.review import ReviewingLevel, Verdict
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.runner.computer import Computer
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.game import AnyGame
from pencilgames.protocol.games import find_game
from pencilgames.protocol.messages import Update
from pencilgames.protocol.options import Options
from pencilgames.protocol.record import Record, replay

#: Seconds for which a hint waits for `best` to get ready, before `hard` gives it.
_READY_SECONDS = 2.0
#: Seconds that a review may spend on one move, and about the most that it spends on all.
_MOVE_SECONDS, _REVIEW_SECONDS = 0.5, 60.0


async def hint(computer: Computer, update: Update, options: Options) -> str:
    """A strong move for `update.seat`, which is to move, found from that seat's view alone."""
    level = "hard"
    with trio.move_on_after(_READY_SECONDS):
        await computer.prepare(update.game, computer.levels[-1], options, lambda what, done: None)
        level = computer.levels[-1]
    return await computer.choose(level, update, options)


class Mistake(msgspec.Struct, frozen=True):
    """A move that worsened its seat's result. It is `record.acts[act]`."""

    act: int
    seat: int
    move: str
    verdict: Verdict

    def __str__(self) -> str:
        basis = "proven" if self.verdict.proven else "an estimate"
        return f"{self.move} {self.verdict.cost} ({basis}). Better: {self.verdict.better}."


def can_review(game: AnyGame) -> bool:
    """Whether `review` has an engine for the game. Imports none that needs numba."""
    return issubclass(find_level(game, level_up_to(game, "hard")), ReviewingLevel)


def find_mistakes(record: Record, progress: Progress) -> Iterator[Mistake]:
    """A record's mistakes, the last first, so that each search can build on the one before."""
    game = find_game(record.game)
    kinds = (find_level(game, level_up_to(game, level)) for level in installed_levels()[::-1])
    kind = next(kind for kind in kinds if issubclass(kind, ReviewingLevel))
    kind.prepare(record.options, progress)
    reviewers = [kind(game, record.options, seat, Random(0)) for seat in range(len(record.players))]
    steps = list(replay(record))
    count = len(record.acts)
    for act in reversed(range(count)):
        progress("Reviewing", 1 - (act + 1) / count)
        (before, _), (_, last) = steps[act : act + 2]
        if last and last.move:
            view = game.view(before, last.seat)
            if verdict := reviewers[last.seat].judge(
                view, last.move, min(_MOVE_SECONDS, _REVIEW_SECONDS / count)
            ):
                yield Mistake(act, last.seat, last.move, verdict)


async def review(record: Record, found: Callable[[Mistake], None], progress: Progress) -> None:
    """Tell `found` of each mistake in a verified record, the last first; or raise `Failure`."""
    game = find_game(record.game)
    if not can_review(game):
        raise Failure(f"{game.title} has no engine that can review a game.")
    run = partial(
        trio.run_process,
        (sys.executable, "-P", "-m", __name__),
        stdin=msgspec.json.encode(record),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        check=False,
    )
    async with open_tasks() as tasks:
        process = await tasks.start(run)
        assert isinstance(process, trio.Process) and process.stdout
        unread = b""
        async with process.stdout:
            async for data in process.stdout:
                *lines, unread = (unread + data).split(b"\n")
                for line in lines:
                    news = msgspec.json.decode(line, type=Mistake | tuple[str, float])
                    found(news) if isinstance(news, Mistake) else progress(*news)
        if status := await process.wait():
            raise Failure(f"The review stopped early: its engine ended with status {status}.")


def _serve_review() -> None:
    def tell(news: object) -> None:
        sys.stdout.buffer.write(msgspec.json.encode(news) + b"\n")
        sys.stdout.buffer.flush()

    record = msgspec.json.decode(sys.stdin.buffer.read(), type=Record)
    for mistake in find_mistakes(record, lambda what, done: tell((what, done))):
        tell(mistake)


if __name__ == "__main__":
    _serve_review()
