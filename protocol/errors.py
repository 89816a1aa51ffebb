"""What can go wrong without being a bug: someone's mistake, or the world's."""

from collections.abc import Iterable
from difflib import get_close_matches


class Failure(Exception):
    """Something that a person can put right. Its text is one line that says how."""


class Refused(Failure):
    """A request was turned down and changed nothing. `message` tells a person what to do."""

    code: str
    message: str

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class BadMove(Refused):
    """A move was refused: `rule` is what it broke, and `example` a move that would work."""

    def __init__(self, rule: str, example: str | None = None) -> None:
        super().__init__(self.code, f"{rule} Try {example}" if example else rule)
        self.args = (rule, example)
        self.rule = rule
        self.example = example


class BadNotation(BadMove):
    """The text cannot be read as a move of this game."""

    code = "bad_notation"


class IllegalMove(BadMove):
    """The move can be read, but the rules forbid it here."""

    code = "illegal_move"


def quote(text: str) -> str:
    """Someone's text, made short and harmless enough to stand in a message."""
    return repr(text if len(text) <= 32 else text[:31] + "…")


def nearest(word: str, known: Iterable[str]) -> str:
    """The known word most like `word`."""
    return get_close_matches(word[:64].lower(), list(known), n=1, cutoff=0)[0]
