"""A program written against a release works with every later one."""

from tests.release.surface import facts, promised


def test_nothing_that_was_promised_is_removed_or_changed():
    assert sorted(promised() - facts()) == []


def test_nothing_becomes_public_by_accident():
    assert sorted(facts() - promised()) == [], "if meant: python -m tests.release.surface"
