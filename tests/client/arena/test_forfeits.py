"""A bot that goes wrong loses that game, with the reason, and the run goes on."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from pencilgames.client.arena.match import Match
from pencilgames.client.arena.show import report_text
from pencilgames.client.runner import child, process
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.record import read_record, verify
from tests.client.kit.author import RANDOM, arena, program, results, write
from tests.processes import all_end, started_here

#: Goes wrong in the first game only, on line 4.
ONCE = """import os, signal, sys, time
def choose(view):
    if view.game_id.startswith("1-"):
        {}
    return view.random_move()
"""
PROGRAM_ONCE = """import json, sys, time
for line in sys.stdin:
    turn = json.loads(line)
    if turn["game_id"].startswith("1-"):
        {}
    print(turn["random_move"])
"""


def only_fault(bot, **settings):
    report = arena(bot, "random", games=4, **settings)
    [fault] = report.faults
    assert (report.games, report.players[0].forfeits, fault.game) == (4, 1, 1)
    record = read_record(Path(fault.record).read_text())
    verify(record)
    assert (record.outcome.winners, record.outcome.reason) == ((1,), "forfeit")
    assert fault.traceback in Path(fault.record).with_suffix(".log").read_text()
    text = report_text(Match("tictactoe", [bot, "random"]), report)
    assert fault.reason in text
    assert "pencilgames bot debug" in text
    assert not started_here()
    return fault


@pytest.mark.parametrize(
    ("mishap", "kind", "reason", "traceback"),
    [
        ("1 / 0", "crash", "ZeroDivisionError: division by zero (bot.py, line 4)", "1 / 0"),
        ("sys.exit(3)", "crash", "SystemExit: 3", "line 4, in choose"),
        ("os._exit(3)", "crash", "exited with status 3", ""),
        ("signal.raise_signal(signal.SIGSEGV)", "crash", "Segmentation", "line 4 in choose"),
        ("raise ValueError('\\x1b[2J\\ud800')", "crash", "ValueError: [2J?", "line 4"),
        ("return None", "crash", "a move is text", ""),
        ("return 'z9'", "illegal", "it played 'z9'", ""),
        ("return 'b2'", "illegal", "b2 is taken", ""),
    ],
)
def test_a_python_bot_forfeits_one_game(mishap, kind, reason, traceback):
    fault = only_fault(write(ONCE.format(mishap)))
    assert fault.kind == kind
    assert reason in fault.reason
    assert traceback in fault.traceback
    assert "pencilgames" not in fault.traceback


def test_a_bot_that_hangs_is_shown_where():
    fault = only_fault(write(ONCE.format("while True: pass")), move_time=0.7)
    assert (fault.kind, fault.reason) == ("timeout", "no answer within 0.7 s")
    assert 'bot.py", line 4 in choose' in fault.traceback


@pytest.mark.parametrize("start", [child.ProcessGroupChild, child.Child])
@pytest.mark.parametrize(
    ("mishap", "kind", "told"),
    [
        ("raise KeyError('oops')", "crash", "KeyError: 'oops'"),
        ("break", "crash", "keep reading lines"),
        ("print('thinking')", "illegal", "it played 'thinking'"),
        ("print('x' * 10**6, end='')", "illegal", "it played 'xxx"),
    ],
)
def test_a_program_forfeits_one_game_on_any_system(monkeypatch, start, mishap, kind, told):
    monkeypatch.setattr(process, "start_child", start)
    fault = only_fault(program(PROGRAM_ONCE.format(mishap)))
    assert fault.kind == kind
    assert told in fault.reason + fault.traceback


@pytest.mark.parametrize("start", [child.ProcessGroupChild, child.Child])
def test_a_silent_program_is_late_on_any_system(monkeypatch, start):
    monkeypatch.setattr(process, "start_child", start)
    monkeypatch.setattr(process, "STARTING_SECONDS", 0)
    report = arena("exec:sleep 1000", "random", move_time=0.05)
    assert results(report) == [(0, 0, 2, 2), (2, 0, 0, 0)]
    assert report.faults[0].kind == "timeout"
    assert "flush" in report.faults[0].reason
    assert not started_here()


def test_a_game_for_three_goes_on_without_the_one_who_forfeits():
    bot = write("def choose(view): return 'nowhere'")
    report = arena(bot, "random", "random", game="boxes", seats=3, games=3)
    assert results(report)[0] == (0, 0, 3, 3)
    assert report.players[0].score == 0
    for path in report.records:
        assert read_record(Path(path).read_text()).outcome.reason == "all_closed"


def test_a_bot_may_print_freely():
    bot = write("""
        import os
        print("loaded")
        def choose(view):
            print(view, "x" * 200_000)
            os.write(1, b"\\xff\\n")
            return view.legal_moves[0]
    """)
    report = arena(bot, "medium")
    assert not report.faults
    assert "xxx" in Path(report.records[0]).with_suffix(".log").read_text()


def test_a_bot_is_told_nothing_of_the_other_fleet():
    spy = program("""
        import json, sys
        with open("told", "w", buffering=1) as told:
            for line in sys.stdin:
                told.write(line)
                print(json.loads(line)["random_move"])
    """)
    assert not arena("random", spy, game="battleship", games=1).faults
    turns = [json.loads(line) for line in Path("told").read_text().splitlines()]
    assert turns[0]["last"] == {"seat": 0, "move": None, "result": None}
    assert {turn["view"]["fleets"][0] for turn in turns} == {None}
    assert "hit_squares" not in Path("told").read_text()


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("def choose(view)\n", r"SyntaxError.*bot.py, line 1"),
        ("\nimport absent", r"No module named 'absent' \(bot.py, line 2\)"),
    ],
)
def test_a_file_that_cannot_be_loaded_stops_the_run_until_it_is_mended(source, reason):
    with pytest.raises(Failure, match=f"Cannot load bot.py.*{reason}"):
        arena(write(source), "random", folder="run")
    assert not started_here()
    assert arena(write(RANDOM), "random", folder="run").games == 2


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_is_left_however_the_arena_is_stopped(how):
    os.mkfifo("thinking")
    write("""
        import signal, subprocess
        def choose(view):
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            subprocess.Popen(["sleep", "1000"])
            with open("thinking", "w") as pipe:
                pipe.write("hard")
            signal.pause()
    """)
    command = "pencilgames arena tictactoe bot.py random --move-time 1000 --jobs 1"
    with subprocess.Popen(command.split(), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert Path("thinking").read_text() == "hard"
        assert started_here("sleep")
        run.send_signal(how)
        assert b"Traceback" not in run.communicate()[1]
    assert all_end()


def test_a_traceback_holds_only_the_authors_frames():
    (fault,) = arena(write("def choose(view): return 1 / 0"), "random").faults
    frames = [line for line in fault.traceback.splitlines() if line.startswith("  File")]
    assert frames == [f'  File "{Path("bot.py").absolute()}", line 1, in choose']
