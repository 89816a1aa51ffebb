"""Getting in: a stream, a name that is free, and the token that goes with it."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import trio

from pencilgames.client.net.address import Address
from pencilgames.client.net.dial import Unreachable, dial
from pencilgames.client.state.memory import Memory
from pencilgames.protocol.errors import Refused
from pencilgames.protocol.messages import VERSION, AnyPush, AnyReply, Error, Hello, Welcome
from pencilgames.protocol.text import NAME_LENGTH, check_name, name_key, printable
from pencilgames.protocol.wire import TO_CLIENT_LIMIT, Frames, Malformed, frame, read_from_server

#: Seconds for which a server may owe an answer and say nothing.
PATIENCE = 10
_NAMESAKES = 64


@dataclass(frozen=True)
class Login:
    """Who goes where. All `addresses` lead to the same games, and share one token.

    With `numbered`, a name that is in use becomes `Ada 2`, then `Ada 3`. Without it, this client
    takes over from another of this user's, and a stranger's name is refused. `label` files the
    token of a server whose address changes from run to run.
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


class Line:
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


class Door:
    """Lets one client in, as the same player each time. Its name is held `until` that closes."""

    def __init__(
        self, login: Login, memory: Memory, until: ExitStack, tell: Callable[[str], None]
    ) -> None:
        self._login, self._memory, self._until, self._tell = login, memory, until, tell
        self._addresses = list(login.addresses)
        self._name = check_name(login.name)
        self._token: str | None = None

    async def enter(self) -> tuple[Line, Welcome]:
        login, memory = self._login, self._memory
        for number in range(1, _NAMESAKES):
            suffix = f" {number}" if number > 1 else ""
            name = self._name[: NAME_LENGTH - len(suffix)] + suffix
            with ExitStack() as claimed:
                free = memory.claim(f"{login.server} {name_key(name)}", claimed)
                if not free and login.numbered:
                    continue
                try:
                    self._token = memory.read().tokens.get(login.server, {}).get(name_key(name))
                    entered = await self._enter_as(name)
                except Refused as refusal:
                    if refusal.code == "name_taken" and login.numbered:
                        continue
                    raise
                self._until.push(claimed.pop_all())
                return entered
        raise Refused("name_taken", f"The name {self._name} is taken. Choose another with --name.")

    async def reenter(self) -> tuple[Line, Welcome]:
        return await self._enter_as(self._name)

    async def _enter_as(self, name: str) -> tuple[Line, Welcome]:
        try:
            line, welcome = await self._greet(name, self._token)
        except Refused as refusal:
            if refusal.code != "bad_token":
                raise
            line, welcome = await self._greet(name, None)
        self._name, self._token = welcome.name, welcome.token
        with self._memory.change() as remembered:
            tokens = remembered.tokens.setdefault(self._login.server, {})
            tokens[name_key(name)] = welcome.token
        return line, welcome

    async def _greet(self, name: str, token: str | None) -> tuple[Line, Welcome]:
        line = Line(*await dial(self._addresses, self._memory, self._tell))
        # Should this address fail us, the others are tried first.
        self._addresses.sort(key=line.address.__eq__)
        try:
            hello = Hello(VERSION, name, token, self._login.password, self._login.bot)
            return line, await _welcomed(line, hello)
        except BaseException:
            await trio.aclose_forcefully(line.stream)
            raise


async def _welcomed(line: Line, hello: Hello) -> Welcome:
    address = line.address
    try:
        with trio.fail_after(PATIENCE):
            await line.stream.send_all(frame(hello))
            while not isinstance(reply := await line.receive(), Welcome | Error):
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
