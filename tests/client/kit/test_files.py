"""What a bot's file may hold, and running it again under a debugger."""

from pathlib import Path

import pytest

from pencilgames.client.kit.debug import debug_bot
from pencilgames.client.kit.starters import write_starter
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.record import read_record
from tests.client.kit.author import RANDOM, arena, load, program, run, write


def lost(bot, opponent="medium", **settings):
    path = arena(bot, opponent, **settings).players[0].records[0]
    return path, read_record(Path(path).read_text())


def debug(bot, record, move=None, from_start=False):
    return debug_bot(bot, record, move, 5, from_start=from_start, step=False)


def test_each_game_gets_an_instance_which_is_dropped_after_it():
    Path("mine").mkdir()
    write("def first(moves): return moves[0]", "mine/client.py")
    bot = write(
        """
        import weakref
        from dataclasses import dataclass, field
        from client import first
        alive = weakref.WeakSet()

        class Base:
            def choose(self, view): ...

        @dataclass(eq=False)
        class Counter(Base):
            moves: list = field(default_factory=list)
            def choose(self, view):
                alive.add(self)
                assert len(alive) == 1
                assert {*self.moves} == {s for s, seat in view.board.items() if seat == view.seat}
                self.moves.append(first(view.legal_moves))
                return self.moves[-1]

        if __name__ == "__main__":
            raise SystemExit
        """,
        "mine/bot.py",
    )
    assert not arena(bot, "random", games=6).faults


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("", "Add `def choose"),
        ("async def choose(view): ...", "without `async`"),
        ("class A:\n def choose(s, v): ...\nclass B:\n def choose(s, v): ...", "`Bot`"),
    ],
)
def test_a_file_without_one_clear_bot_is_refused(source, advice):
    with pytest.raises(Failure, match=advice):
        load(write(source))


def test_a_starter_overwrites_nothing():
    with pytest.raises(Failure, match="exists"):
        write_starter(GAMES["boxes"], Path(write("mine")))
    assert Path("bot.py").read_text() == "mine"


@pytest.mark.parametrize("game", ["battleship", "tiptaptoe"])
def test_debugging_gives_each_move_that_was_played(game, capsys):
    bot = write(RANDOM)
    _, record = lost(bot, "easy", game=game, games=4, openings=2)
    seat = record.players.index(bot)
    own = [(n, act.move) for n, act in enumerate(record.acts, 1) if act.seat == seat and n > 2]
    for number, move in own[:5]:
        assert debug(bot, record, number)
        assert f"bot.py chooses {move} in" in capsys.readouterr().out
    assert debug(bot, record)
    assert f"Move {own[-1][0]} of" in capsys.readouterr().out
    with pytest.raises(Failure, match="Give --move from 1 to"):
        debug(bot, record, 10_000)


def test_a_crash_that_needs_the_earlier_turns_comes_again_from_the_start(capsys):
    bot = write("""
        class Bot:
            turns = 0
            def choose(self, view):
                self.turns += 1
                return view.legal_moves[1 // (3 - self.turns)]
    """)
    _, record = lost(bot, "random", game="boxes")
    assert debug(bot, record)
    assert not debug(bot, record, from_start=True)
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_levels_and_programs_can_be_asked_too(capsys):
    _, record = lost("random", games=6)
    assert debug("hard", record)
    assert not debug(program("input(); print('z9')"), record)
    assert "chooses 'z9', which is refused" in capsys.readouterr().err


def test_the_debugger_stops_in_the_bot():
    write("def choose(view):\n    return view.legal_moves[0]")
    path, _ = lost("random", games=6)
    done = run(f"pencilgames bot debug bot.py {path} --pdb", typed="p view.game * 2\ncontinue\n")
    assert "bot.py(2)choose()" in done.stdout
    assert "tictactoetictactoe" in done.stdout
    assert done.returncode == 0
