import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from pencilgames.client.state.profile import Profile
from pencilgames.client.ui.kept_games import record_of

FIXTURE = Path(__file__).parents[2] / "fixtures" / "profile-1"


@pytest.fixture
def profile(tmp_path):
    return Profile(shutil.copytree(FIXTURE, tmp_path / "profile"))


def test_format_1_opens_whole(profile):
    games, notes = profile.games(), profile.notes()
    assert [(game.game, game.level, game.result) for game in games] == [
        ("tictactoe", "level2", "lost"),
        ("tictactoe", None, "won"),
    ]
    assert all(record_of(game).outcome == game.outcome for game in games)
    assert notes.setups["Play the computer: tictactoe"].others == ["auto"]
    assert notes.lessons == ["tictactoe"] and len(notes.puzzles["tictactoe"]) == 1
    assert not profile.problem


@pytest.mark.parametrize(
    "damage",
    [
        lambda line: line[:90],
        lambda line: b"\0\xff" * 40,
        lambda line: b"[" * 100_000,
        lambda line: line.replace(b'"version":1', b'"version":2'),
        lambda line: line.replace(b'"seat":0', b'"seat":7'),
    ],
)
def test_a_damaged_entry_costs_only_itself_and_is_left_in_place(profile, damage):
    first, second = profile.games()
    lines = profile.games_path.read_bytes().splitlines()
    damaged = b"\n".join([damage(lines[0]), lines[1], lines[0][:30]])
    profile.games_path.write_bytes(damaged)
    for _ in range(2):
        profile.keep(third := replace(first, key="another"))
    assert profile.games() == [second, third]
    assert profile.problem.startswith("Line 1 of")
    assert profile.games_path.read_bytes().startswith(damaged)


def test_unreadable_notes_are_moved_aside_and_an_unwritable_folder_is_reported(profile):
    profile.notes_path.write_bytes(b"{")
    profile.change(lambda notes: notes.lessons.append("boxes"))
    assert profile.notes().lessons == ["boxes"]
    assert profile.notes_path.with_suffix(".unreadable").read_bytes() == b"{"
    blocked = Profile(profile.notes_path / "folder")
    blocked.keep(profile.games()[0])
    assert blocked.problem.startswith("Cannot write") and not blocked.games()
