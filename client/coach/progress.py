"""A player's results against the computer, and the level that follows them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pencilgames.client.engines import LEVELS
from pencilgames.client.state.profile import KeptGame

#: In place of a level: the one that `next_level` gives.
AUTO = "auto"

_FIRST_NUMBER = 2


def level_number(level: str) -> int:
    """From 1 to 10 for a numbered level. A named one counts as the numbered one below it."""
    return sum(each.startswith("level") for each in LEVELS[: LEVELS.index(level) + 1])


class GameProgress:
    """Results in one game, from the kept games for two that were played against a level."""

    def __init__(self, kept: Iterable[KeptGame], game: str) -> None:
        #: Each game's level and result, the oldest first.
        self.results = [
            (each.level, each.result)
            for each in kept
            if each.game == game and each.level is not None and each.level in LEVELS
        ]

    def by_level(self) -> dict[str, Counter[str]]:
        """How many were won, tied and lost, the weakest level first."""
        played = sorted({level for level, _ in self.results}, key=LEVELS.index)
        return {level: Counter(r for at, r in self.results if at == level) for level in played}

    def highest_beaten(self) -> str | None:
        beaten = (level for level, result in self.results if result == "won")
        return max(beaten, key=LEVELS.index, default=None)

    def next_level(self, installed: Sequence[str]) -> str:
        """One above a level just beaten, and one lower after a loss.

        A win over a weaker level changes nothing, and nor does a loss to a stronger one.
        """
        number, highest = _FIRST_NUMBER, max(map(level_number, installed))
        for level, result in self.results:
            if result == "won":
                number = min(max(number, level_number(level) + 1), highest)
            elif result == "lost" and level_number(level) <= number:
                number = max(number - 1, 1)
        return f"level{number}"
