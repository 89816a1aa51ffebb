"""Rules for what players write, so that it stays text on every screen and in every log."""

import re
import unicodedata

from pencilgames.protocol.errors import Refused

NAME_LENGTH = 24

# Some scripts and emoji are spelt with these, and they can neither move a cursor nor turn text.
_JOINERS = "\u200c\u200d\u180e" + "".join(map(chr, range(0x13430, 0x13440)))
# Letters and symbols by category, but drawn as nothing.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800"

_SPACE = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_BREAK = re.compile("[\t-\r\x1c-\x1f\x85\u2028\u2029]")
# What is unsafe is listed by number, and all else is text. Python's own tables would refuse each
# letter and emoji that is newer than they are.
_UNSAFE = (
    "\x00-\x1f\x7f-\x9f\u2028\u2029"  # controls and line breaks
    "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # changes of direction
    "\xad\u200b\u2060-\u2065\u206a-\u206f\ufeff\ufff0-\ufffb"  # invisible formatting
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e00ff\U000e01f0-\U000e0fff"
    "\ud800-\uf8ff\U000f0000-\U0010ffff"  # surrogates and private use
    "\ufdd0-\ufdef"  # these and the last two of each plane are never characters
) + "".join(chr(plane << 16 | last) for plane in range(15) for last in (0xFFFE, 0xFFFF))
#: Tags can hide text, so they are kept only where they spell a region's flag, such as Scotland's.
_FLAG = "\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7}\U000e007f"
_DROPPED = f"({_FLAG})|[{_UNSAFE}]+"  # compiled at first use, which most runs never reach


def printable(text: str) -> str:
    """`text` with every kind of space made plain, and control and direction characters dropped."""
    if text.isprintable():
        return text
    return re.sub(_DROPPED, r"\1", _SPACE.sub(" ", _BREAK.sub(" ", text)))


def name_key(name: str) -> str:
    """What two names must share to be the same name."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join("".join(c for c in folded if not _is_invisible(c)).split())


def _is_invisible(c: str) -> bool:
    selector = "\ufe00" <= c <= "\ufe0f" or "\U000e0100" <= c <= "\U000e01ef"
    return selector or c in _JOINERS or c in _BLANKS or c == "\u034f"


def check_name(name: str) -> str:
    """The name with plain spaces and none around it, or a refusal."""
    name = _SPACE.sub(" ", name).strip(" ")
    if len(name) > NAME_LENGTH or printable(name) != name or not name_key(name):
        raise Refused("bad_message", f"Choose a name of 1 to {NAME_LENGTH} printable characters.")
    return name
