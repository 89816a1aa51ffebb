"""The admin sockets: one for each running server, in a folder that only its owner can enter."""

import errno
import logging
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

logger = logging.getLogger(__name__)

#: Bytes that fit a socket's address on every system.
_LONGEST_PATH = 100


def available() -> bool:
    return hasattr(socket, "AF_UNIX")


def sockets_in(data: Path) -> list[Path]:
    """Some may be left over from servers that were killed. Raises `OSError`."""
    try:
        return sorted(path for path in (data / "admin").iterdir() if path.suffix == ".sock")
    except (FileNotFoundError, NotADirectoryError):
        return []


def connect(path: Path, seconds: float) -> socket.socket:
    with ExitStack() as undo, _short(path) as address:
        sock = undo.enter_context(socket.socket(socket.AF_UNIX))
        sock.settimeout(seconds)
        sock.connect(address)
        undo.pop_all()
        return sock


def open_admin_socket(data: Path, stack: ExitStack) -> socket.socket | None:
    """A listening socket; or None where there can be none, since the games do not need it."""
    try:
        return _listen(data, stack)
    except OSError as error:
        reason = error.strerror or error
        logger.warning("`pencilgames admin` will not work: no socket in %s: %s", data, reason)
        return None


def _listen(data: Path, stack: ExitStack) -> socket.socket:
    if not available():
        raise OSError(errno.EAFNOSUPPORT, "this system has no Unix sockets")
    folder = data / "admin"
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    folder.chmod(0o700)
    for path in sockets_in(data):
        _remove_if_stale(path)
    listener = stack.enter_context(socket.socket(socket.AF_UNIX))
    # It gets its name once it listens, or a server starting beside it would take it for stale.
    new = folder / secrets.token_hex(4)
    with _short(new) as address:
        listener.bind(address)
    listener.listen()
    new.chmod(0o600)
    stack.callback(_remove, new.rename(new.with_suffix(".sock")))
    return listener


def _remove_if_stale(path: Path) -> None:
    with suppress(OSError):
        try:
            connect(path, 0).close()
        except ConnectionRefusedError:
            path.unlink()


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def _short(path: Path) -> Iterator[str]:
    """The path; or, if it is too long for a socket, a way there through a passing link."""
    if len(os.fsencode(path)) <= _LONGEST_PATH:
        yield str(path)
        return
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as private:
        link = Path(private, "to")
        link.symlink_to(path.parent.absolute())
        yield str(link / path.name)
