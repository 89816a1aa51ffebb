"""One rules module is enough for a game to be played everywhere."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.server.harness import Process, play


@pytest.fixture(autouse=True)
def with_nim(tmp_path, monkeypatch):
    """Every Python that a test starts, the arena's workers included, registers it."""
    shutil.copy(Path(__file__).with_name("nim.py"), tmp_path / "sitecustomize.py")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def pencilgames(*arguments, typed=""):
    command = [sys.executable, "-m", "pencilgames", *map(str, arguments)]
    done = subprocess.run(command, input=typed, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


async def test_on_a_server_through_a_crash_and_into_a_record(tmp_path):
    server = Process(tmp_path / "server")
    try:
        await server.start()
        room, ada, sam = await server.table("nim", options={"strokes": 6})
        await play(room, [ada, sam], ["2", "3"])
        await server.start()
        ada, sam = await server.back(ada), await server.back(sam)
        assert ada.updates[room]["view"] == {"strokes": 1, "legal": ["1"]}
        refusal = await ada.move(room, "2")
        assert refusal["message"] == "There are not that many strokes. Try 1"
        await play(room, [ada, sam], ["1"])
        (game,) = (await sam.do("history"))["games"]
        record = (await sam.do("record", record=game["record"]))["text"]
    finally:
        server.kill()
        await server.close_clients()
    (file := tmp_path / "game.txt").write_text(record)
    assert "the last stroke is crossed out" in pencilgames("replay", file, "--verify")


def test_in_the_arena(tmp_path):
    (bot := tmp_path / "perfect.py").write_text("def choose(view): return str(view.strokes % 4)")
    seats = bot, bot, "--games", 10, "--seed", 1, "--jobs", 1
    report = json.loads(pencilgames("arena", "nim", *seats, "--option", "strokes=3", "--json"))
    assert [(each["wins"], each["forfeits"]) for each in report["players"]] == [(5, 0), (5, 0)]


def test_line_by_line():
    arguments = "nim", "--vs", "random", "--option", "strokes=5", "--name", "Ada", "--plain"
    said = pencilgames("play", *arguments, typed="seven\n1\n3\n2\n1\n")
    assert "A move is 1, 2 or 3." in said
    assert "You win" in said and "the last stroke is crossed out" in said
