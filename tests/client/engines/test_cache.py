import importlib
import sys

import pytest

from pencilgames.client.engines.cache import cached


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "pencilgames"


def test_a_table_is_built_once_for_each_version():
    assert cached("table", 1, lambda: b"first") == b"first"
    assert cached("table", 2, lambda: b"second") == b"second"
    assert cached("table", 1, pytest.fail) == b"first"


@pytest.mark.parametrize("damage", [lambda d: d[:-1], lambda d: b"", lambda d: d[:-1] + b"?"])
def test_a_damaged_table_is_set_aside_and_built_again(folder, damage):
    cached("table", 1, lambda: b"first")
    file = folder / "table.v1"
    file.write_bytes(damage(file.read_bytes()))
    assert cached("table", 1, lambda: b"again") == b"again"
    assert sorted(path.name for path in folder.iterdir()) == ["table.v1", "table.v1.damaged"]


def test_it_works_where_nothing_can_be_written(folder):
    folder.write_text("not a folder")
    assert cached("table", 1, lambda: b"first") == b"first"


def test_machine_code_is_kept_until_its_source_changes(tmp_path, monkeypatch):
    from pencilgames.client.engines import native

    def load(factor):
        """The answer, and whether the code for it came from the cache."""
        source = f"from {native.__name__} import compiled\ntimes = compiled(lambda n: n * {factor})"
        (tmp_path / "inner_loop.py").write_text(source)
        monkeypatch.delitem(sys.modules, "inner_loop", raising=False)
        importlib.invalidate_caches()
        native._fingerprint.cache_clear()
        times = importlib.import_module("inner_loop").times
        return times(7), bool(times.stats.cache_hits)

    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    assert [load(2), load(2), load(3)] == [(14, False), (14, True), (21, False)]
