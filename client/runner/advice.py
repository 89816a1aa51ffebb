"""Hints and reviews of records, from the built-in levels.

Both think in another process, and both are safe to cancel.
"""

import subprocess
import sys
from functools import partial

import msgspec
import trio

from pencilgames.client.coach.review import Review, can_review, review_game
from pencilgames.client.engines.level import Progress
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.runner.computer import Computer
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games import find_game
from pencilgames.protocol.messages import Update
from pencilgames.protocol.options import Options
from pencilgames.protocol.record import Record

#: Seconds for which a hint waits for `best` to get ready, before `hard` gives it.
_READY_SECONDS = 2.0
#: Reviews that run at once. A page's guests share this process, and each review takes a core.
_REVIEWS = trio.CapacityLimiter(2)


async def hint(computer: Computer, update: Update, options: Options, player: int = 0) -> str:
    """A strong move for `update.seat`, which is to move, found from that seat's view alone."""
    level = "hard"
    with trio.move_on_after(_READY_SECONDS):
        best = computer.levels[-1]
        await computer.prepare(update.game, best, options, lambda what, done: None, player)
        level = best
    return await computer.choose(level, update, options, player)


async def review(record: Record, progress: Progress) -> Review:
    """The review of a verified record, or a `Failure`."""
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
    async with _REVIEWS, open_tasks() as tasks:
        process = await tasks.start(run)
        assert isinstance(process, trio.Process) and process.stdout
        unread, found = b"", None
        async with process.stdout:
            async for data in process.stdout:
                *lines, unread = (unread + data).split(b"\n")
                for line in lines:
                    news = msgspec.json.decode(line, type=Review | tuple[str, float])
                    if isinstance(news, Review):
                        found = news
                    else:
                        progress(*news)
        status = await process.wait()
    if not found:
        raise Failure(f"The review stopped early: its engine ended with status {status}.")
    return found


def _serve_review() -> None:
    def tell(news: object) -> None:
        sys.stdout.buffer.write(msgspec.json.encode(news) + b"\n")
        sys.stdout.buffer.flush()

    record = msgspec.json.decode(sys.stdin.buffer.read(), type=Record)
    tell(review_game(record, lambda what, done: tell((what, done))))


if __name__ == "__main__":
    _serve_review()
