import pytest

from pencilgames.client.coach.progress import GameProgress
from pencilgames.client.engines import LEVELS
from pencilgames.client.state.profile import KeptGame
from pencilgames.protocol.game import Outcome

WINNERS = {"W": (0,), "T": (), "L": (1,)}


def progress(results):
    games = [
        KeptGame(1, "", "boxes", 0, ("Ada", level), 0, Outcome(WINNERS[result], ""), "", level)
        for result, level in (each.split(":") for each in results.split())
    ]
    return GameProgress(games, "boxes")


@pytest.mark.parametrize(
    ("results", "level", "beaten"),
    [
        ("", "level2", None),
        ("W:level2 W:level3 T:level4", "level4", "level3"),
        ("L:level2 L:level1 L:level1", "level1", None),
        ("W:level5 L:best W:easy", "level6", "level5"),
        ("W:best W:level99", "level10", "best"),
    ],
)
def test_the_level_follows_the_results(results, level, beaten):
    assert progress(results).next_level(LEVELS) == level
    assert progress(results).highest_beaten() == beaten


def test_it_stays_within_the_installed_levels():
    assert progress("W:hard").next_level(LEVELS[: LEVELS.index("hard") + 1]) == "level6"
