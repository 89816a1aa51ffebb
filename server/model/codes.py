"""The short codes by which people name rooms."""

import secrets

#: No vowels, so no words; and none of 0, 1, L, 5, S, 2 and Z, which are taken for one another.
ALPHABET = "BCDFGHJKMPQRTVWXY346789"


def new_code(private: bool, collisions: int) -> str:
    """A private room's code is its secret, so it is longer. So are all, on a crowded server."""
    length = (6 if private else 4) + collisions // 3
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def new_tournament_code(collisions: int) -> str:
    """Its length is one that a room's seldom has, so that people can use either in one place."""
    return new_code(False, 3 + collisions)


def read_code(text: str) -> str:
    """A code in its usual spelling. What cannot be one becomes empty, and so matches nothing."""
    code = text.strip().upper()
    return code if len(code) <= 16 and code.isascii() and code.isalnum() else ""
