"""Reading what people type: width, dashes, look-alike signs, separators and stray punctuation."""

import re
import unicodedata
from typing import NamedTuple

#: Longer text is no move, name of a game or option, and is not worth the work of folding.
LONGEST = 500

_LOOK_ALIKES = {
    "a": "АаΑα",
    "b": "ВвΒβ",
    "c": "СсϹϲ",
    "d": "ԁ",
    "e": "ЕеΕε",
    "h": "НнһΗ",
    "i": "ІіΙιı",
    "j": "Јј",
    "k": "КкΚκ",
    "m": "МмΜ",
    "n": "Ν",
    "o": "ОоΟο",
    "p": "РрΡρ",
    "s": "Ѕѕ",
    "t": "ТтΤτ",
    "x": "ХхΧχ×✕✖✗✘⨯❌╳",
    "-": "−ーｰ─━⁃˗➖ـ→⇒⟶➔➜➝➞➡↔",
    ":": "∶꞉ː։",
    "+": "➕",
    "*": "∗",
    " ": "、。،؛·・•´¡¿؟।",
}
_PLAIN = {ord(sign): plain for plain, signs in _LOOK_ALIKES.items() for sign in signs}
_BY_CATEGORY = {"Pd": "-", "Mn": "", "Me": "", "Cf": ""} | dict.fromkeys(
    ("Ps", "Pe", "Pi", "Pf"), " "
)

_DASH = re.compile(r"[-=]+>|(?<=[a-z0-9])(?:\.\.+|[>~])(?=[a-z0-9])| [>~] |(?<![a-z])to(?![a-z])")
_STRAY = re.compile(r"""[\s"'`()\[\]{}<>.,;!?_/\\|#&]+""")
_JOIN = re.compile(r" ?(?:(-)[- ]*|(:) ?)")
_POINT = re.compile(r"([-: ]?)(?:([a-z])[- ]?([0-9]{1,3})(?![0-9])|([0-9]{1,3})[- ]?([a-z]))")


class GridPoint(NamedTuple):
    """A letter with a number. `joiner` is what came before it: a dash, a colon, a space or none."""

    letter: str
    number: int
    joiner: str


def fold(text: str) -> str:
    """Lower-case text with single spaces, and with ASCII for each sign that looks like it."""
    if not text.isascii() and len(text) <= LONGEST:
        text = "".join(map(_fold_sign, unicodedata.normalize("NFKD", text.translate(_PLAIN))))
    return " ".join(text.lower().split())


def _fold_sign(sign: str) -> str:
    if sign.isascii():
        return sign
    if sign.isdecimal():
        return str(int(sign))
    return _PLAIN.get(ord(sign)) or _BY_CATEGORY.get(unicodedata.category(sign), sign)


def tidy(text: str) -> str:
    """Folded text without stray punctuation, its parts joined by one space, dash or colon.

    A dash at either end stays, since -1 is not 1 and `d7-` is half a move.
    """
    if len(text) > LONGEST:
        return ""
    return _JOIN.sub(r"\1\2", _STRAY.sub(" ", _DASH.sub("-", text)).strip(" *"))


def read_points(text: str) -> list[GridPoint]:
    """The points in text such as `a1-b1`, `a1b1` or `1 a, 1 b`; none if it has anything else."""
    text, points, at = tidy(text), [], 0
    while at < len(text):
        match = _POINT.match(text, at)
        if not match or (match[1] and not at):
            return []
        points.append(GridPoint(match[2] or match[5], int(match[3] or match[4]), match[1]))
        at = match.end()
    return points
