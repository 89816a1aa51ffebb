"""The admin sockets: one for each running server, in a folder that only its owner can enter."""

import logging
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pencilgames.server.admin import loopback
from pencilgames.server.admin.permissions import make_private
from pencilgames.server.net.short_requests import StreamHandler

logger = logging.getLogger(__name__)

#: Bytes that fit a socket's address on every system.
_LONGEST_PATH = 100
_SUFFIX = ".sock"


def sockets_in(data: Path) -> list[Path]:
    """Some may be left over from servers that were killed. Raises `OSError`."""
    try:
        paths = sorted((data / "admin").iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [path for path in paths if path.suffix == _suffix()]


def connect(path: Path, seconds: float) -> socket.socket:
    if path.suffix == loopback.SUFFIX:
        return loopback.connect(path, seconds)
    with ExitStack() as undo, _short(path) as address:
        sock = undo.enter_context(_new_socket())
        sock.settimeout(seconds)
        sock.connect(address)
        undo.pop_all()
        return sock


def open_admin_socket(
    data: Path, answer: StreamHandler, stack: ExitStack
) -> tuple[socket.socket, StreamHandler] | None:
    """A listening socket and its handler; or None, since the games do not need them."""
    try:
        return _listen(data, answer, stack)
    except OSError as error:
        reason = error.strerror or error
        logger.warning("`pencilgames admin` will not work: no socket in %s: %s", data, reason)
        return None


def _listen(
    data: Path, answer: StreamHandler, stack: ExitStack
) -> tuple[socket.socket, StreamHandler]:
    folder = data / "admin"
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    make_private(folder)
    for path in sockets_in(data):
        _remove_if_stale(path)
    listener = stack.enter_context(_new_socket())
    # It gets its name once it listens, or a server starting beside it would take it for stale.
    new = folder / secrets.token_hex(4)
    if _suffix() == loopback.SUFFIX:
        answer = loopback.listen(new, answer, listener)
    else:
        with _short(new) as address:
            listener.bind(address)
        listener.listen()
    make_private(new)
    stack.callback(_remove, new.rename(new.with_suffix(_suffix())))
    return listener, answer


def _suffix() -> str:
    return _SUFFIX if hasattr(socket, "AF_UNIX") else loopback.SUFFIX


def _new_socket() -> socket.socket:
    return socket.socket(getattr(socket, "AF_UNIX", socket.AF_INET))


def _remove_if_stale(path: Path) -> None:
    with suppress(OSError):
        try:
            connect(path, 0.2).close()
        except ConnectionRefusedError:
            path.unlink()


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def _short(path: Path) -> Iterator[str]:
    """The path; or, if it is too long for a socket, one through a temporary symlink."""
    if len(os.fsencode(path)) <= _LONGEST_PATH:
        yield str(path)
        return
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as private:
        link = Path(private, "to")
        link.symlink_to(path.parent.absolute())
        yield str(link / path.name)
