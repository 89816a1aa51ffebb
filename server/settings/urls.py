"""Database URLs, and keeping their passwords out of sight."""

import re
from urllib.parse import unquote

HIDDEN = "***"

_USER_PASSWORD = re.compile(r"(\bpostgres(?:ql)?://[^:/@\s]*):([^/@]*)(?=@)")
_PARAMETER = re.compile(r"(password=)[^&\s]*")
# A stray @ or / would make part of the password a host, a port or a database's name, and a bad
# escape gets it quoted: either way it would turn up in libpq's errors.
_WELL_FORMED = re.compile(r"postgres(?:ql)?://(?:[^/@]*@)?[^@]*")
_BAD_CHARACTER = re.compile(r"\s|%(?![0-9a-fA-F]{2})|%00")


def is_well_formed(url: str) -> bool:
    return bool(_WELL_FORMED.fullmatch(url)) and not _BAD_CHARACTER.search(url)


def without_passwords(text: str) -> str:
    return _PARAMETER.sub(rf"\1{HIDDEN}", _USER_PASSWORD.sub(rf"\1:{HIDDEN}", text))


def split_password(url: str) -> tuple[str, str]:
    """The URL without its password, and the password."""
    password = match[2] if (match := _USER_PASSWORD.match(url)) else ""
    base, _, query = _USER_PASSWORD.sub(r"\1", url).partition("?")
    kept = []
    for parameter in filter(None, query.split("&")):
        if parameter.startswith("password="):
            password = parameter.removeprefix("password=")
        else:
            kept.append(parameter)
    return f"{base}?{'&'.join(kept)}" if kept else base, unquote(password)
