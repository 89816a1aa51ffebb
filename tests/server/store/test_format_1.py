"""Every release must open what the first one stored. Never change the files of format 1."""

import json
import shutil
from pathlib import Path
from random import Random

import pytest

from pencilgames.protocol.record import read_record, verify
from pencilgames.server.store.sqlite import FILE_NAME
from tests.server.harness import open_site, random_move
from tests.server.staging import Puppet, about, refused_hello

FOLDER = Path(__file__).parents[2] / "fixtures" / "format-1"


async def all_that_is_told(player):
    """What a player who has just come back can learn."""
    history = (await player.do("history"))["games"]
    games, rooms = ["tictactoe", "boxes"], player.welcome["rooms"]
    return {
        "token": player.token,
        "rooms": player.rooms,
        "updates": player.updates,
        "moves": {room: (await player.do("moves", room=room))["moves"] for room in rooms},
        "history": history,
        "ratings": [(await player.do("leaderboard", game=game))["you"] for game in games],
    }


def assert_holds(found, expected, where=""):
    """Later releases may add keys."""
    if where.endswith("clocks") and expected:
        assert found == about(*expected), where
    elif isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value, f"{where}/{key}")
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair, where)
    else:
        assert found == expected, where


async def test_the_database_opens_whole_and_its_games_go_on(tmp_path):
    shutil.copy(FOLDER / FILE_NAME, tmp_path)
    told = json.loads((FOLDER / "told.json").read_text("utf-8"))
    async with open_site(tmp_path) as site:
        await site.start(Puppet())
        banned = await refused_hello(site, token=told.pop("Mal")["token"])
        assert "2100-01-01" in banned["message"]
        players = [await site.player(name, token=told[name]["token"]) for name in told]
        for player in players:
            assert_holds(await all_that_is_told(player), told[player.name])

        ada, moved = players[0], set()
        past = (await ada.do("history"))["games"]
        texts = [(await ada.do("record", record=game["record"]))["text"] for game in past]
        for path in FOLDER.glob("*.txt"):
            assert read_record(path.read_text("utf-8")) in map(read_record, texts)
        for player in players:
            for room in player.updates:
                await player.drain()
                if (update := player.updates[room])["seat"] in update["to_move"]:
                    assert (await player.move(room, random_move(update, Random(0))))["type"] == "ok"
                    moved.add(update["game"])
        assert len(moved) == 5


@pytest.mark.parametrize("game", ["tictactoe", "boxes", "battleship", "morris", "tiptaptoe"])
def test_a_record_of_each_game_is_read_and_holds_true(game):
    record = read_record((FOLDER / f"{game}.txt").read_text("utf-8"))
    verify(record)
    assert (record.game, record.players[:2]) == (game, ("Ada", "Zoë"))
