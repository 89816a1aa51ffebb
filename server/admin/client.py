"""The operator's end of the admin socket."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedRWPair
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from pencilgames.protocol.errors import Failure
from pencilgames.server.admin import endpoint, messages

T = TypeVar("T")

_GREETING_SECONDS = 5
_REPLY_SECONDS = 60


class NoServer(Failure):
    """No server is running on that data folder."""


class AdminClient(NamedTuple):
    """A server that has answered."""

    path: Path
    greeting: messages.Greeting

    def ask(self, command: str, result: type[T], **arguments: object) -> T:
        if any(len(str(argument)) > messages.LONGEST_TEXT for argument in arguments.values()):
            raise Failure(f"That is too long. Keep it to {messages.LONGEST_TEXT} characters.")
        try:
            data = msgspec.json.encode({"type": command, **arguments}) + b"\n"
        except UnicodeError:
            raise Failure("That text is not in UTF-8. Check the terminal's encoding.") from None
        try:
            with _connect(self.path, _REPLY_SECONDS) as (stream, _):
                stream.write(data)
                stream.flush()
                reply = msgspec.json.decode(stream.readline(), type=messages.AdminReply)
            if reply.failure:
                raise Failure(reply.failure)
            return msgspec.json.decode(reply.result, type=result)
        except (OSError, msgspec.DecodeError):
            raise Failure("The server gave no answer. See in its log what came of this.") from None


def find_servers(data: Path, port: int | None) -> list[AdminClient]:
    """The servers on a data folder, and on `port` if one is given. Fails if there is none."""
    found, silent = [], False
    try:
        for path in endpoint.sockets_in(data):
            try:
                with _connect(path, _GREETING_SECONDS) as (_, greeting):
                    found.append(AdminClient(path, greeting))
            except (ConnectionError, FileNotFoundError, msgspec.DecodeError):
                continue  # it has stopped, or is stopping
            except (TimeoutError, BlockingIOError):
                silent = True
    except PermissionError:
        raise Failure(f"Only its owner may use {data}. Run this as that user.") from None
    except OSError as error:
        raise Failure(f"Cannot reach a server in {data}: {error.strerror or error}.") from None
    if chosen := [client for client in found if port in (None, client.greeting.port)]:
        return sorted(chosen, key=lambda client: client.greeting.port)
    if silent:
        raise Failure(f"The server in {data} does not answer. See its log, or restart it.")
    if found:
        raise Failure(f"No server in {data} has port {port}. Try {_ports(found)}.")
    raise NoServer(f"No server is running in {data}. Start it, or give its --config or --data.")


def find_service(data: Path, port: int | None) -> AdminClient:
    """Any one of the servers, so long as they share their games."""
    found = find_servers(data, port)
    if len({client.greeting.database for client in found}) > 1:
        raise Failure(f"The servers in {data} have different databases. Add {_ports(found)}.")
    return found[0]


def _ports(found: list[AdminClient]) -> str:
    return " or ".join(f"--port {client.greeting.port}" for client in found)


@contextmanager
def _connect(path: Path, seconds: float) -> Iterator[tuple[BufferedRWPair, messages.Greeting]]:
    with endpoint.connect(path, seconds) as sock, sock.makefile("rwb") as stream:
        greeting = msgspec.json.decode(stream.readline(), type=messages.Greeting)
        if greeting.version != messages.VERSION:
            raise Failure("The server is another release of pencilgames. Restart it.")
        yield stream, greeting
