"""Listening sockets, and the settings of those that they accept."""

import errno
import socket
import sys
from contextlib import ExitStack, suppress
from functools import cache

from pencilgames.protocol.errors import Failure
from pencilgames.protocol.keepalive import keepalive_options

_BACKLOG = 0xFFFF  # the system lowers it to its own limit
#: Files that are not connections: the database, backups, the computer's workers and so on.
_SPARE_FILES = 48
#: macOS reports no hard limit on open files, yet may refuse more than these.
_MACOS_FILES = 10_240

#: Why a port cannot be listened on. The numbers are Windows's.
_REASONS = {
    **dict.fromkeys((errno.EACCES, 10013), "permission denied"),
    **dict.fromkeys((errno.EADDRNOTAVAIL, 10049), "this machine does not have that address"),
    **dict.fromkeys((errno.EAFNOSUPPORT, 10047), "this machine does not have IPv6"),
}


def bind(host: str, port: int, stack: ExitStack) -> list[socket.socket]:
    """Listen on each of `host`'s addresses, all on one port. An empty host is every address."""
    where = f"{host or 'this machine'}, port {port}"
    try:
        listeners = _bind(host, port, stack)
    except (socket.gaierror, UnicodeError):
        raise Failure(f"Cannot find the host {host!r}. Give an address of this machine.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Failure(f"Port {port} is in use. Stop what uses it, or set --port.") from None
        reason = _REASONS.get(error.errno or 0, "the system refuses")
        raise Failure(f"Cannot listen on {where}: {reason}. Choose another host or port.") from None
    for listener in listeners:
        listener.setblocking(False)
    return listeners


def _bind(host: str, port: int, stack: ExitStack) -> list[socket.socket]:
    if not host:
        dual = socket.has_dualstack_ipv6()
        family = socket.AF_INET6 if dual else socket.AF_INET
        every = socket.create_server(
            ("", port), family=family, backlog=_BACKLOG, dualstack_ipv6=dual
        )
        return [stack.enter_context(every)]
    listeners: list[socket.socket] = []
    found = list(dict.fromkeys(socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)))
    for family, *_, address in found:
        try:
            wanted = (address[0], port, *address[2:])
            listener = socket.create_server(wanted, family=family, backlog=_BACKLOG)
        except OSError as error:
            # `localhost` has an IPv6 address even on a machine without IPv6.
            absent = error.errno in (errno.EAFNOSUPPORT, errno.EADDRNOTAVAIL)
            if absent and (listeners or address != found[-1][4]):
                continue
            raise
        listeners.append(stack.enter_context(listener))
        port = listener.getsockname()[1]
    return listeners


@cache
def _options(patience: int) -> list[tuple[int, int, int]]:
    return [(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1), *keepalive_options(30, 10, patience)]


def prepare(sock: socket.socket, patience: int = 60) -> None:
    """The system gives up on a peer that has not answered for `patience` seconds."""
    for option in _options(patience):
        with suppress(OSError):
            sock.setsockopt(*option)


def has_hung_up(sock: socket.socket) -> bool:
    """Whether the peer has gone and left nothing unread. This may be asked from any thread."""
    try:
        return not sock.recv(1, socket.MSG_PEEK)
    except OSError as error:
        return not isinstance(error, BlockingIOError)


def room_for(wanted: int) -> int:
    """Raise the open-file limit to fit `wanted` sockets, and return how many it does fit."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft == resource.RLIM_INFINITY:
            return wanted
        needed = wanted + _SPARE_FILES
        for most in (needed if hard == resource.RLIM_INFINITY else hard, _MACOS_FILES):
            if (raised := min(needed, most)) > soft:
                with suppress(OSError, ValueError):
                    resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
                    soft = raised
        wanted = min(wanted, max(soft - _SPARE_FILES, soft // 2))
    return wanted
