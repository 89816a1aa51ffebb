"""What a bot's author does: write a file in the working folder, and type commands."""

import os
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from typer.testing import CliRunner

from pencilgames.cli import load_app
from pencilgames.client.arena.match import Match
from pencilgames.client.arena.run import run_arena
from pencilgames.client.runner.loading import load_bot
from pencilgames.client.runner.turn import LoadBot
from pencilgames.protocol.record import read_record

ROOT = Path(__file__).parents[3]
RANDOM = "def choose(view): return view.random_move()"


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    """An empty working folder, and this environment's commands first on the path."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    # Loading a bot in this process changes these.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    for name in ("path", "meta_path", "argv"):
        monkeypatch.setattr(sys, name, list(getattr(sys, name)))


def write(source, name="bot.py"):
    Path(name).write_text(textwrap.dedent(source), encoding="utf-8")
    return name


def program(source, name="program.py"):
    """A bot that speaks JSON lines."""
    return "exec:" + shlex.join([sys.executable, "-S", write(source, name)])


def run(line, typed=""):
    return subprocess.run(shlex.split(line), input=typed, capture_output=True, text=True)


def invoke(line):
    """What a command prints, run in this process. A `Failure` is raised."""
    done = CliRunner().invoke(load_app(), line, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def arena(*bots, game="tictactoe", games=2, seed=1, jobs=1, folder=None, keep=100, **more):
    match = Match(game, bots, games, seed, **more)
    return run_arena(match, jobs=jobs, folder=folder and Path(folder), keep=keep)


def results(report):
    return [(p.wins, p.draws, p.losses, p.forfeits) for p in report.players]


def records(report):
    return [read_record(Path(path).read_text()) for path in report.records]


def load(path, settings="{}"):
    return load_bot(LoadBot(str(path), settings, None))
