"""Splitting and quoting command lines as this system's shell does."""

import re
import shlex
import sys
from collections.abc import Iterable

#: A backslash is part of a path. Single quotes group only around a whole word, since the command
#: as a whole is already in double quotes, and a folder may be called O'Brien.
_WINDOWS_WORD = re.compile(r"""'([^']*)'(?!\S)|((?:"[^"]*"|[^\s"])+)|(")""")
#: What neither cmd nor PowerShell gives a meaning to.
_WINDOWS_PLAIN = re.compile(r"[\w.:/\\~+-]+")


def split_command(text: str) -> list[str]:
    """A command's words. Raises `ValueError` if a quote is left open."""
    if sys.platform != "win32":
        return shlex.split(text)
    found = _WINDOWS_WORD.findall(text)
    if any(open_quote for _, _, open_quote in found):
        raise ValueError("a quote is left open")
    return [single or other.replace('"', "") for single, other, _ in found]


def join_command(words: Iterable[str]) -> str:
    """A command for a person to paste."""
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(word if _WINDOWS_PLAIN.fullmatch(word) else _quoted(word) for word in words)


def _quoted(word: str) -> str:
    """Windows programs read a backslash as an escape only where it leads up to a quote."""
    escaped = re.sub(r'(\\*)("|$)', lambda end: 2 * end[1] + (end[2] and '\\"'), word)
    return f'"{escaped}"'
