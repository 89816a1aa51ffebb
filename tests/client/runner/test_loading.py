"""Settings, folders and environments; and whatever works under `python` works as a bot."""

import json
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from pencilgames.client.runner.spec import read_spec
from pencilgames.protocol.errors import Failure
from tests.client.kit.author import RANDOM, arena, load, program, write


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("a,b=1.py", {}),
        ("a,b=1.py,depth=2", {"depth": 2}),
        ('bot.py,w=[1,2],name="a,b=c",on=true', {"w": [1, 2], "name": "a,b=c", "on": True}),
        ("bot.py, style = bold, max-depth=1e3,", {"style": "bold", "max_depth": 1000}),
        ("bot.py,file=1.py,on=False,none=", {"file": "1.py", "on": False, "none": ""}),
    ],
)
def test_settings_are_json_where_they_can_be(text, settings):
    write(RANDOM), write(RANDOM, "a,b=1.py")
    spec = read_spec(text)
    assert json.loads(spec.settings) == settings
    assert read_spec(spec.text) == spec


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("bot.py,dept=1", "no setting 'dept'. It has: depth, style"),
        ("bot.py", "Add ,depth=VALUE"),
        ("bot.py,depth", "as NAME=VALUE"),
        ("bot.py,depth=1,depth=2", "twice"),
        ("absent.py,depth=1", "There is no file absent.py"),
        ("easy,depth=1", "takes no settings"),
        ("bot.py,@venv=nowhere", "python -m venv"),
        (".", "__init__.py"),
    ],
)
def test_a_wrong_setting_is_one_clear_error(text, advice):
    write("def choose(view, depth, style=None): ...")
    with pytest.raises(Failure, match=advice):
        spec = read_spec(text)
        load(spec.words[0], spec.settings)


#: It uses a model saved by itself as a script, and a pool of processes that import it afresh.
SCRIPT = """
    import multiprocessing, os, pathlib, pickle
    from concurrent.futures import ProcessPoolExecutor
    saved = pathlib.Path(__file__).with_name("model")

    class Model:
        pick = 0

    def first(moves):
        return moves[Model().pick]

    if __name__ == "__main__":
        saved.write_bytes(pickle.dumps(Model()))
        raise SystemExit
    if "LOADED" not in os.environ:  # under `python` too, a spawned process could not do this
        model, os.environ["LOADED"] = pickle.loads(saved.read_bytes()), "yes"

    def choose(view):
        if view.board:
            return view.legal_moves[model.pick]
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(first, view.legal_moves).result()
"""


@pytest.mark.parametrize(("file", "bot"), [("my-bot.py",) * 2, ("mine/__init__.py", "mine")])
def test_a_bot_unpickles_its_own_class_and_spawns_its_own_function(file, bot):
    Path("mine").mkdir()
    subprocess.run([sys.executable, write(SCRIPT, file)], check=True)
    assert not arena(bot, "random", move_time=30).faults


def test_a_folder_has_relative_imports_data_settings_and_its_own_environment():
    Path("json").mkdir()
    venv.create("json/.venv", symlinks=True)
    [packages] = Path("json/.venv").glob("lib/*/site-packages")
    write("AT = -1", packages / "only_here.py")
    write("legal_moves", "json/data.txt")
    write("from .player import Player", "json/__init__.py")
    write(
        """
        from importlib.util import find_spec
        from only_here import AT
        from pencilgames.client import View
        assert not find_spec("trio")

        class Player:
            def __init__(self, seen):
                assert seen == []
                seen.append(self)

            def choose(self, view: View):
                assert view.state.playouts(2) and str(view)
                return getattr(view, open("data.txt").read())[AT]
        """,
        "json/player.py",
    )
    assert not arena("json,seen=[]", "random").faults


def test_numpy_draws_the_same_numbers_however_late_it_is_imported():
    bot = write("""
        def choose(view):
            import numpy as np
            print(np.random.random(), file=open("drawn", "a"))
            return view.random_move()
    """)
    for _ in range(2):
        assert not arena(bot, "random", games=1, move_time=30).faults
    drawn = Path("drawn").read_text().split()
    assert drawn == 2 * list(dict.fromkeys(drawn))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_program_may_start_with_a_byte_order_mark(encoding):
    bot = program(f"""
        import codecs, json, sys
        encode = codecs.getincrementalencoder("{encoding}")().encode
        for line in sys.stdin:
            sys.stdout.buffer.write(encode(json.loads(line)["random_move"] + "\\r\\n"))
    """)
    assert not arena(bot, "random").faults
