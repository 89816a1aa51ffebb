"""A program written against a release works with every later one."""

import re

from tests.release.surface import facts, promised


def needed(fact):
    match = re.fullmatch(r"((?:python|command): .*) needs \((.*)\)", fact)
    return match and (match[1], set(re.findall(r"[\w-]+", match[2])))


def test_nothing_that_was_promised_is_removed_or_changed():
    """A call or a command may come to need fewer of its arguments."""
    now = facts()
    needs = dict(filter(None, map(needed, now)))
    relaxed = {
        line for line in promised() if (was := needed(line)) and needs.get(was[0], {0}) < was[1]
    }
    assert sorted(promised() - now - relaxed) == []


def test_nothing_becomes_public_by_accident():
    assert sorted(facts() - promised()) == [], "if meant: python -m tests.release.surface"
