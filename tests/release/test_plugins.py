"""An installed package adds a game, and one that is broken stops nothing."""

import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest

from pencilgames.protocol.games import GAMES
from pencilgames.protocol.plugin import GROUP
from tests.server.harness import Process, play
from tests.terminal import Terminal

NIM = Path(__file__).with_name("nim_package")


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())["project"]


def install(folder, name, entry_points):
    """Add the metadata that pip writes, since a build backend would have to be downloaded."""
    (info := folder / f"{name}-1.0.dist-info").mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    lines = "".join(f"{key} = {value}\n" for key, value in entry_points.items())
    (info / "entry_points.txt").write_text(f"[{GROUP}]\n{lines}")


@pytest.fixture(autouse=True)
def packages(tmp_path, monkeypatch):
    """A folder with Nim installed, which every Python that a test starts can import from."""
    folder = tmp_path / "packages"
    shutil.copytree(NIM / "pencilgames_nim", folder / "pencilgames_nim")
    install(folder, "pencilgames_nim", project(NIM)["entry-points"][GROUP])
    monkeypatch.setenv("PYTHONPATH", str(folder))
    return folder


def python(*arguments, typed=""):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, input=typed, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def pencilgames(*arguments, typed=""):
    return python("-m", "pencilgames", *arguments, typed=typed).stdout


def test_the_built_in_games_are_entry_points():
    declared = project(NIM.parents[2])["entry-points"][GROUP]
    assert list(declared) == list(GAMES)
    for name, where in declared.items():
        assert resolve_name(where) is GAMES.plugins[name]


def test_a_built_in_game_loads_no_plugin_and_rules_load_no_client():
    script = """
import sys
from pencilgames.protocol.games import GAMES, find_game
find_game("Tick Tack Toe")
print("pencilgames_nim" in sys.modules, "importlib.metadata" in sys.modules)
print(list(GAMES)[5:], "pencilgames.client" in sys.modules)
"""
    assert python("-c", script).stdout == "False False\n['nim'] False\n"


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


def test_in_the_arena_whose_workers_must_find_it_afresh(tmp_path):
    (bot := tmp_path / "perfect.py").write_text("def choose(view): return view.spare() or 1")
    script = (
        "from pencilgames.cli import main; from pencilgames.client.arena import workers;"
        "workers.START_METHOD = 'spawn'; main()"
    )
    match = "nim", bot, "hard", "--games", 10, "--jobs", 2, "--option", "strokes=7", "--json"
    report = json.loads(python("-c", script, "arena", *match).stdout)
    assert [(each["wins"], each["forfeits"]) for each in report["players"]] == [(5, 0), (5, 0)]


def test_on_the_full_screen_with_its_own_board_and_level():
    with Terminal("play", "nim", "--vs", "hard", "--name", "Ada") as terminal:
        terminal.wait_for("10 left: ||||||||||")
        terminal.type("1\r")
        terminal.wait_for("8 left")


def test_its_starter_and_its_encoding(tmp_path):
    script = """
from pencilgames.cli import main
from pencilgames.client import pettingzoo_env
print(*pettingzoo_env("nim").action_names)
main()
"""
    assert python("-c", script, "bot", "new", "nim", tmp_path / "mine.py").stdout.startswith(
        "1 2 3\n"
    )
    assert "view.strokes % 4" in (tmp_path / "mine.py").read_text()


BROKEN = {
    "missing": ("import nowhere", "No module named 'nowhere'"),
    "syntax": ("def", "SyntaxError"),
    "wrong": ("GAME = 3", "must be a GamePlugin"),
    "exits": ("import sys; sys.exit('two\\nlines')", "SystemExit: two lines"),
    "taken": ("class Other(Nim): name = 'boxes'\nGAME = GamePlugin(Other())", "already taken"),
    "spaced": ("class Other(Nim): name = 'A b'\nGAME = GamePlugin(Other())", "name must be"),
}


def test_each_plugin_that_fails_is_named_in_one_line(packages):
    imports = "from pencilgames_nim import GamePlugin, Nim\n"
    for name, (source, _) in BROKEN.items():
        (packages / f"bad_{name}.py").write_text(imports + source)
    install(packages, "bad", {name: f"bad_{name}:GAME" for name in BROKEN})
    (damaged := packages / "damaged-1.dist-info").mkdir()
    (damaged / "entry_points.txt").write_text(f"[{GROUP}]\nno equals sign")
    done = python("-m", "pencilgames", "rules")
    assert "Nim. Cross out" in done.stdout and "Boxes. " in done.stdout
    *lines, last = done.stderr.splitlines()
    for line, (name, (_, reason)) in zip(lines, BROKEN.items(), strict=True):
        assert f"plug-in {name} (" in line and reason in line
    assert "plug-in damaged failed" in last


def test_each_part_that_fails_is_named_and_the_general_one_is_used(packages, tmp_path):
    for part in ("board", "levels"):
        (packages / f"pencilgames_nim/{part}.py").write_text("NimBoard = LEVELS = 3")
    (packages / "pencilgames_nim/starter.py").unlink()
    play = "play", "nim", "--vs", "random", "--option", "strokes=2", "--plain"
    done = python("-m", "pencilgames", *play, typed="seven\n1\n")
    assert "A move is 1, 2 or 3." in done.stdout
    assert "strokes: 2" in done.stdout and "the last stroke is crossed out" in done.stdout
    assert sorted(line.split()[1] for line in done.stderr.splitlines()) == ["board", "levels"]
    done = python("-m", "pencilgames", "bot", "new", "nim", tmp_path / "mine.py")
    assert done.stderr.startswith("The starter part of the game plug-in nim")
    assert "view.random_move()" in (tmp_path / "mine.py").read_text()


def test_register_adds_rules_without_a_package():
    script = """
from pencilgames.protocol.game import View
from pencilgames.protocol.games import find_game, register
from pencilgames_nim import Nim
class Other(Nim): name = "other"
register(Other())
print(find_game("other").title)
"""
    assert python("-c", script).stdout == "Nim\n"
