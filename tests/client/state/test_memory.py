import errno
import json
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from pencilgames.client.state.memory import Memory
from pencilgames.protocol.errors import Failure


@pytest.mark.parametrize(
    ("content", "complaint"),
    [("{", "damaged"), ('{"version": 1, "tokens": 3}', "damaged"), ('{"version": 2}', "newer")],
)
def test_a_damaged_or_newer_memory_is_left_alone(tmp_path, content, complaint):
    memory = Memory(tmp_path)
    memory.path.write_text(content)
    with pytest.raises(Failure, match=complaint), memory.change() as remembered:
        remembered.name = "Ada"
    assert memory.path.read_text() == content


def test_play_goes_on_where_nothing_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    memory = Memory(tmp_path / "file" / "below")
    with memory.change() as remembered:
        remembered.name = "Ada"
    assert memory.read().name == "Ada"
    assert "Cannot write" in memory.write_error


def test_a_system_without_file_locks_still_remembers(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    memory = Memory(tmp_path)
    with ExitStack() as held, memory.change() as remembered:
        assert memory.claim("Ada", held)
        remembered.name = "Ada"
    assert Memory(tmp_path).read().name == "Ada"


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_a_claim_keeps_other_clients_out_until_it_ends(tmp_path, monkeypatch, platform):
    monkeypatch.setattr("pencilgames.client.state.files.sys", SimpleNamespace(platform=platform))
    with ExitStack() as first, ExitStack() as second:
        assert Memory(tmp_path).claim("Ada", first)
        assert not Memory(tmp_path).claim("Ada", second)
        first.close()
        assert Memory(tmp_path).claim("Ada", second)


def test_clients_keep_each_others_changes(tmp_path):
    one, other = Memory(tmp_path), Memory(tmp_path)
    for memory, server in ((one, "a"), (other, "b"), (one, "c")):
        with memory.change() as remembered:
            remembered.tokens[server] = {"ada": server}
    assert list(json.loads(one.path.read_text())["tokens"]) == ["a", "b", "c"]
