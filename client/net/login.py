"""Logging in: opening a connection, finding a free name, and storing its token."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import trio

from pencilgames.client.net.address import Address
from pencilgames.client.net.credentials import CredentialStore
from pencilgames.client.net.dial import Unreachable, dial
from pencilgames.protocol.errors import Refused
from pencilgames.protocol.messages import VERSION, AnyPush, AnyReply, Error, Hello, Welcome
from pencilgames.protocol.text import NAME_LENGTH, check_name, name_key, printable
from pencilgames.protocol.wire import TO_CLIENT_LIMIT, Frames, Malformed, frame, read_from_server

#: Seconds that a server may stay silent while a reply is due.
REPLY_TIMEOUT = 10
_MOST_NAME_TRIES = 64


@dataclass(frozen=True)
class Login:
    """A name and a server. All `addresses` lead to the same games, and share one token.

    With `numbered`, a name that is in use becomes `Ada 2`, then `Ada 3`. Without it, this client
    takes over from another of this user's, and a stranger's name is refused. `label` is the key
    for the token of a server whose address changes from run to run.
    """

    addresses: Sequence[Address]
    name: str
    password: str | None = None
    bot: bool = False
    numbered: bool = False
    label: str | None = None

    @property
    def server(self) -> str:
        return self.label or ",".join(sorted(map(str, self.addresses)))


class MessageStream:
    """One connection, read as messages."""

    def __init__(self, address: Address, stream: trio.abc.Stream) -> None:
        self.address = address
        self.stream = stream
        self._frames = Frames(TO_CLIENT_LIMIT)

    async def receive(self) -> AnyReply | AnyPush:
        while True:
            while (body := self._frames.pop()) is not None:
                if message := read_from_server(body):
                    return message
            if not (data := await self.stream.receive_some()):
                raise trio.BrokenResourceError
            self._frames.feed(bytes(data))


class Authenticator:
    """Logs one client in, as the same player each time. It holds the name until `until` closes."""

    def __init__(
        self, login: Login, store: CredentialStore, until: ExitStack, notify: Callable[[str], None]
    ) -> None:
        self._login, self._store, self._until, self._notify = login, store, until, notify
        self._addresses = list(login.addresses)
        self._name = check_name(login.name)
        self._token: str | None = None

    async def log_in(self) -> tuple[MessageStream, Welcome]:
        login, store = self._login, self._store
        for number in range(1, _MOST_NAME_TRIES):
            suffix = f" {number}" if number > 1 else ""
            name = self._name[: NAME_LENGTH - len(suffix)] + suffix
            with ExitStack() as claimed:
                free = store.claim(f"{login.server} {name_key(name)}", claimed)
                if not free and login.numbered:
                    continue
                try:
                    self._token = store.read().tokens.get(login.server, {}).get(name_key(name))
                    entered = await self._log_in_as(name)
                except Refused as refusal:
                    if refusal.code == "name_taken" and login.numbered:
                        continue
                    raise
                self._until.push(claimed.pop_all())
                return entered
        raise Refused("name_taken", f"The name {self._name} is taken. Choose another with --name.")

    async def log_in_again(self) -> tuple[MessageStream, Welcome]:
        return await self._log_in_as(self._name)

    async def _log_in_as(self, name: str) -> tuple[MessageStream, Welcome]:
        try:
            connection, welcome = await self._connect(name, self._token)
        except Refused as refusal:
            if refusal.code != "bad_token":
                raise
            connection, welcome = await self._connect(name, None)
        self._name, self._token = welcome.name, welcome.token
        with self._store.change() as stored:
            tokens = stored.tokens.setdefault(self._login.server, {})
            tokens[name_key(name)] = welcome.token
        return connection, welcome

    async def _connect(self, name: str, token: str | None) -> tuple[MessageStream, Welcome]:
        connection = MessageStream(*await dial(self._addresses, self._store, self._notify))
        # If this connection is lost, the others are tried first.
        self._addresses.sort(key=connection.address.__eq__)
        try:
            hello = Hello(VERSION, name, token, self._login.password, self._login.bot)
            return connection, await _send_hello(connection, hello)
        except BaseException:
            await trio.aclose_forcefully(connection.stream)
            raise


async def _send_hello(connection: MessageStream, hello: Hello) -> Welcome:
    address = connection.address
    try:
        with trio.fail_after(REPLY_TIMEOUT):
            await connection.stream.send_all(frame(hello))
            while not isinstance(reply := await connection.receive(), Welcome | Error):
                pass
    except UnicodeError:
        raise Refused("bad_password", "Give the password as UTF-8 text.") from None
    except (trio.TooSlowError, trio.BrokenResourceError, Malformed):
        advice = "" if address.tls else f" If it uses TLS, write tls://{address}"
        raise Unreachable(
            f"{address} does not answer as a pencilgames server. Check the port.{advice}"
        ) from None
    if isinstance(reply, Error):
        raise Refused(reply.code, printable(reply.message))
    return reply
