from random import Random

import pytest

from pencilgames.client import bots
from pencilgames.client.bots import check_level, find_level, level_up_to
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.options import Switch
from tests.protocol.table import Table


def play(table, levels, rng):
    players = [
        find_level(table.game, level)(table.game, table.options, seat, rng)
        for seat, level in enumerate(levels)
    ]
    while not table.outcome:
        table.play(players[table.mover].choose(table.view(table.mover), 1))
    return table.outcome


@pytest.mark.parametrize("name", GAMES)
def test_easy_beats_random(name):
    rng, wins, losses = Random(1), 0, 0
    for number in range(200 if name == "tiptaptoe" else 30):
        table = Table(name, first=number % 2, seed=b"%d" % number)
        winners = play(table, ["easy", "random"], rng).winners
        wins, losses = wins + (winners == (0,)), losses + (winners == (1,))
    assert wins > 1.3 * losses


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_easy_plays_a_full_table_with_every_switch_on(game):
    switches = {option.name: True for option in game.options if isinstance(option, Switch)}
    table = Table(game.name, game.max_seats, **switches)
    assert play(table, ["easy"] * game.max_seats, Random(2)).reason in game.reasons


def test_an_unknown_level_names_the_nearest():
    assert check_level(" Easy") == "easy"
    with pytest.raises(Failure, match="Did you mean medium"):
        check_level("medum")


def test_best_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(bots, "find_spec", lambda name: None)
    assert "best" not in bots.installed_levels()
    with pytest.raises(Failure, match="engines"):
        check_level("best")


def test_a_game_without_bots_has_random(monkeypatch):
    monkeypatch.delitem(bots.MODULES, "boxes")
    assert level_up_to(GAMES["boxes"], "hard") == "random"
    assert play(Table("boxes"), ["random", "random"], Random(3)).reason == "all_closed"
    with pytest.raises(Failure, match="no level easy. Choose from: random"):
        find_level(GAMES["boxes"], "easy")
