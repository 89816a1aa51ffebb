"""The admin socket where there are no Unix sockets: a loopback port, and a file of two secrets.

Any user can reach the port, but only the owner can read the file. The client sends one secret. The
server answers with the other, so that whatever has taken a dead server's port is not believed.
"""

import secrets
import socket
from contextlib import ExitStack
from pathlib import Path

import msgspec
import trio

from pencilgames.protocol.files import KIB, read_limited
from pencilgames.server.net.short_requests import StreamHandler, read_until

SUFFIX = ".port"
_HOST = "127.0.0.1"
#: A port that is listened on accepts at once, but Windows takes two seconds to refuse.
_CONNECT_SECONDS = 0.5


class _PortFile(msgspec.Struct):
    version: int
    port: int
    client_secret: str
    server_secret: str


def listen(file: Path, answer: StreamHandler, listener: socket.socket) -> StreamHandler:
    """Bind `listener` and write `file`. Returns `answer`, for clients with the secret."""
    if exclusive := getattr(socket, "SO_EXCLUSIVEADDRUSE", None):
        listener.setsockopt(socket.SOL_SOCKET, exclusive, 1)
    listener.bind((_HOST, 0))
    listener.listen()
    ours = _PortFile(1, listener.getsockname()[1], secrets.token_hex(), secrets.token_hex())
    file.write_bytes(msgspec.json.encode(ours))

    async def answer_if_authorised(stream: trio.SocketStream) -> None:
        given = await read_until(stream, b"\n") or b""
        if secrets.compare_digest(given, ours.client_secret.encode()):
            await stream.send_all(ours.server_secret.encode())
            await answer(stream)

    return answer_if_authorised


def connect(file: Path, seconds: float) -> socket.socket:
    """Raises `ConnectionRefusedError` if the server that wrote the file has gone."""
    with ExitStack() as undo:
        try:
            theirs = msgspec.json.decode(read_limited(file, 64 * KIB), type=_PortFile)
            sock = undo.enter_context(socket.socket())
            sock.settimeout(_CONNECT_SECONDS)
            sock.connect((_HOST, theirs.port))
        except (msgspec.DecodeError, ValueError, OverflowError, TimeoutError):
            raise ConnectionRefusedError from None
        sock.settimeout(seconds)
        sock.sendall(f"{theirs.client_secret}\n".encode())
        wanted, given = theirs.server_secret.encode(), b""
        while len(given) < len(wanted) and (more := sock.recv(len(wanted) - len(given))):
            given += more
        if not secrets.compare_digest(given, wanted):
            raise ConnectionRefusedError
        undo.pop_all()
        return sock
