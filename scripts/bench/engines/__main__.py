"""How strong the built-in opponents are, as a Markdown table.

    python -m scripts.bench.engines              every row
    python -m scripts.bench.engines boxes ladder-morris    the rows whose names begin so

Scores count a tie as half, and intervals are 95%.
"""

import sys
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from pencilgames.client.engines import LEVELS
from pencilgames.protocol.games import GAMES
from scripts.bench.engines import battleship, boxes, morris, toes
from scripts.bench.engines.matches import SECONDS, SEED, play, row, score

#: For each game, the games on each step of the ladder from `easy` up, and the score to reach.
LADDERS = {
    "tictactoe": ((2000, 2000, 2000, 2000), "none"),
    "boxes": ((200, 200, 100, 40), "65%"),
    "morris": ((200, 100, 60, 20), "65%"),
    "battleship": ((400, 400, 200, 1000), "65%"),
    "tiptaptoe": ((2000, 2000, 1000, 1000), "none"),
}


def step(game: str, level: str, below: str, games: int, target: str) -> str:
    result = score(play(game, [level, below], games))
    return row(GAMES[game].title, f"`{level}` against `{below}`", target, result)


ROWS: dict[str, Callable[[], str]] = {
    **toes.ROWS,
    **boxes.ROWS,
    **morris.ROWS,
    **battleship.ROWS,
    **{
        f"ladder-{game}-{level}": partial(step, game, level, below, games, target)
        for game, (counts, target) in LADDERS.items()
        for (below, level), games in zip(pairwise(LEVELS), counts, strict=True)
    },
}


def main(wanted: tuple[str, ...]) -> None:
    for start in wanted:
        if not any(name.startswith(start) for name in ROWS):
            sys.exit(f"No row begins with {start!r}. The rows are: {', '.join(ROWS)}.")
    print(f"Seed {SEED}, {SECONDS} s a move.\n")
    print(row("game", "measure", "target", "result"), row(*["---"] * 4), sep="\n")
    for name, measure in ROWS.items():
        if name.startswith(wanted or ""):
            print(measure(), flush=True)


if __name__ == "__main__":
    main(tuple(sys.argv[1:]))
