"""Rules for what players write, so that it stays text on every screen and in every log."""

import unicodedata

from pencilgames.protocol.errors import Refused

NAME_LENGTH = 24

# Some scripts and emoji are spelt with these, and they can neither move a cursor nor turn text.
_JOINERS = "\u200c\u200d"
# Letters and symbols by category, but drawn as nothing.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800"


def _is_safe(character: str) -> bool:
    return character.isprintable() or character in _JOINERS


def printable(text: str) -> str:
    """`text` with every kind of space made plain, and control and direction characters dropped."""
    if text.isprintable():
        return text
    return "".join(" " if c.isspace() else c for c in text if c.isspace() or _is_safe(c))


def name_key(name: str) -> str:
    """What two names must share to be the same name."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join("".join(c for c in folded if not _is_invisible(c)).split())


def _is_invisible(c: str) -> bool:
    selector = "\ufe00" <= c <= "\ufe0f" or "\U000e0100" <= c <= "\U000e01ef"
    return selector or c in _JOINERS or c in _BLANKS or c == "\u034f"


def check_name(name: str) -> str:
    """The name without spaces around it, or a refusal."""
    name = name.strip(" ")
    if len(name) > NAME_LENGTH or not all(map(_is_safe, name)) or not name_key(name):
        raise Refused("bad_message", f"Choose a name of 1 to {NAME_LENGTH} printable characters.")
    return name
