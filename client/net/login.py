"""Logging in: opening a connection, coming back as the same player, or finding a free name."""

import os
import secrets
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from ipaddress import ip_address
from typing import TypeVar

import trio

from pencilgames.client.net.address import Address
from pencilgames.client.net.checks import MessageChecker
from pencilgames.client.net.credentials import CredentialStore
from pencilgames.client.net.dial import Unreachable, dial, peer_of
from pencilgames.client.net.stream import REPLY_TIMEOUT, MessageStream
from pencilgames.client.net.tokens import CODE_ADVICE, UNPROVED, Proof, SavedTokens, save_token
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.identity import spell_endpoint, token_hint
from pencilgames.protocol.text import NAME_LENGTH, check_name, name_key
from pencilgames.protocol.wire import Malformed, frame

R = TypeVar("R", bound=wire.Reply)

_MOST_NAME_TRIES = 64
#: A server on this network that is gone for longer than a restart is looked for at other addresses.
_RESTART_SECONDS = _SEARCH_SECONDS = 3


@dataclass(frozen=True)
class Login:
    """A name and a server. All `addresses` lead to the same games, and share one token.

    With `numbered`, a name that is in use becomes `Ada 2`, then `Ada 3`, with a notice. Without it,
    this client takes over from another of this user's, and a stranger's name is refused. `label` is
    the key for the token of a server that this program runs. `code` is a device or entry code. A
    bot or a `headless` command takes one from PENCILGAMES_CODE, if no token lets it in.
    """

    addresses: Sequence[Address]
    name: str
    password: str | None = None
    bot: bool = False
    numbered: bool = False
    label: str | None = None
    code: str | None = None
    headless: bool = False

    @property
    def server(self) -> str:
        return self.label or ",".join(sorted(map(str, self.addresses)))


class Authenticator:
    """Logs one client in, as the same player each time. `login` follows a server that moves."""

    def __init__(self, login: Login, store: CredentialStore, notify: Callable[[str], None]) -> None:
        self.login, self._store, self._notify = login, store, notify
        self._addresses = list(login.addresses)
        self._name = check_name(login.name)
        self._code, self._cannot_ask = login.code, login.bot or login.headless
        self._spare_code = os.environ.get("PENCILGAMES_CODE") or None if self._cannot_ask else None
        #: Marks the player as in use by this client, for as long as it is connected.
        self._claims = ExitStack()
        self._returning = self._on_lan = False
        self._released = 0.0

    def release(self) -> None:
        """The connection is over, so another client of this user's may be this player."""
        self._claims.close()
        self._released = trio.current_time()

    async def log_in(self) -> tuple[MessageStream, wire.Welcome]:
        wanted, why = self._name, ""
        for number in range(1, _MOST_NAME_TRIES):
            suffix = f" {number}" if number > 1 else ""
            name = wanted[: NAME_LENGTH - len(suffix)] + suffix
            try:
                connection, welcome = await self._enter(name)
            except Refused as refusal:
                if refusal.code == "code_needed" and why == "replaced" and self._cannot_ask:
                    raise Failure(f"{wanted} is playing in another window. Close that.") from None
                if refusal.code not in ("name_taken", "replaced") or not self.login.numbered:
                    raise
                # The code would sign out the window that a numbered name is to leave alone.
                why, self._spare_code = why or refusal.code, None
                continue
            if why == "replaced":
                self._notify(f"{wanted} is playing in another window, so you are {welcome.name}.")
            elif why:
                ours = "use the address and the device that you used before"
                ours = CODE_ADVICE if "people" in welcome.features else ours
                advice = "" if self.login.bot else f" If {wanted} is you, {ours}."
                self._notify(f"The name {wanted} is taken here, so you are {welcome.name}.{advice}")
            self._returning = True
            return connection, welcome
        raise Refused("name_taken", f"The name {wanted} is taken. Choose another.")

    async def log_in_again(self) -> tuple[MessageStream, wire.Welcome]:
        try:
            return await self._enter(self._name)
        except Unreachable:
            gone = trio.current_time() > self._released + _RESTART_SECONDS
            if self._on_lan and gone and (found := await self._find_moved_server()):
                return found
            raise

    async def redeem(self, code: str) -> None:
        """Be the player whose code this is, from the next connection on."""
        self._code = code
        try:
            connection, _ = await self._enter(self._name)
        finally:
            self._code = None
        await trio.aclose_forcefully(connection.stream)

    async def _find_moved_server(self) -> tuple[MessageStream, wire.Welcome] | None:
        from pencilgames.client.net.discovery import BrowseResult, browse

        results = [BrowseResult()]
        with trio.move_on_after(_SEARCH_SECONDS) as searching:

            def report(result: BrowseResult) -> None:
                results.append(result)
                if result.servers:  # others will answer at about the same time
                    searching.deadline = min(searching.deadline, trio.current_time() + 0.5)

            await browse(report)
        for address in [a for server in results[-1].servers for a in server.addresses]:
            try:
                return await self._enter(self._name, replace(self.login, addresses=[address]))
            except Failure as failure:
                if isinstance(failure, Refused) and failure.code == "replaced":
                    raise
        return None

    async def _enter(
        self, name: str, moved: Login | None = None
    ) -> tuple[MessageStream, wire.Welcome]:
        """`moved` is a server that we were not sent to. It is greeted only if it proves itself."""
        login = moved or self.login
        saved = SavedTokens(self._store.read(), login.server, name)
        addresses = moved.addresses if moved else self._addresses
        connection, proof = await self._identify(addresses, saved)
        try:
            with ExitStack() as claims:
                token = self._choose(saved, proof)
                if moved and not (token and proof and proof.identity and proof.identity.own):
                    raise Unreachable(f"{connection.address} is another server.")
                self._claim(name, token, login, claims)
                try:
                    welcome = await self._say_hello(connection, name, token, saved, proof)
                except Refused as refusal:
                    enrolled = refusal.code == "code_needed" and token and self._spare_code
                    if moved or not (refusal.code == "bad_token" or enrolled):
                        raise
                    await trio.aclose_forcefully(connection.stream)
                    connection, token = await self._dial([connection.address]), None
                    welcome = await self._say_hello(connection, name, None, saved, proof)
                self._store.claim(hint := token_hint(welcome.token), claims)
                if login.label:
                    self._store.claim(f"{hint} labelled", claims)
                self._claims.push(claims.pop_all())
        except BaseException:
            await trio.aclose_forcefully(connection.stream)
            raise
        with self._store.change() as stored:
            # A code must not cost this device the player that it already has under the name.
            for each in {welcome.name, welcome.name if self._code and saved.usual else name}:
                save_token(stored, login.server, each, welcome, proof)
        if moved:
            self.login, self._addresses = moved, list(moved.addresses)
            self._notify(f"The server has moved to {connection.address}.")
        elif saved.usual and not (token or self._code or login.label):
            self._notify("This server does not know you from before, so you are a new player here.")
        self._name, self._code = welcome.name, None
        return connection, welcome

    def _choose(self, saved: SavedTokens, proof: Proof | None) -> str | None:
        if self._code:
            return None
        try:
            return saved.choose(proof) if proof else saved.usual
        except Refused:
            if self._spare_code:
                return None
            raise

    def _claim(self, name: str, token: str | None, login: Login, claims: ExitStack) -> None:
        """Raises `Refused` if another client of this user's is this player, and is to stay so."""
        yields = login.numbered or self._returning
        if token and not login.label:
            with ExitStack() as trying:  # a host that was replaced would take its server with it
                yields = yields or not self._store.claim(f"{token_hint(token)} labelled", trying)
        what = token_hint(token) if token else f"{login.server} {name_key(name)}"
        if not self._code and not self._store.claim(what, claims) and yields:
            raise Refused("replaced", f"{name} is playing in another window. Play on there.")

    async def _dial(self, addresses: Sequence[Address]) -> MessageStream:
        connection = MessageStream(*await dial(addresses, self._store, self._notify))
        # If this connection is lost, the others are tried first.
        self._addresses.sort(key=connection.address.__eq__)
        return connection

    async def _identify(
        self, addresses: Sequence[Address], saved: SavedTokens
    ) -> tuple[MessageStream, Proof | None]:
        """A connection that is ready for `hello`. A server of our own needs to prove nothing."""
        connection = await self._dial(addresses)
        address = connection.address
        try:
            if not (peer := peer_of(connection.stream)):
                raise Unreachable(f"Cannot reach {address}: it hung up. Try again.")
            reached = ip_address(peer[0])
            if self.login.label and reached.is_loopback:
                return connection, None
            if not self._returning:
                local = reached.is_private and not reached.is_loopback
                self._on_lan = local and not (address.tls or self.login.label or addresses[1:])
            asked = wire.Identify(secrets.token_hex(16), spell_endpoint(*peer), saved.hints)
            with suppress(_NoIdentify):
                identity = await _ask(connection, asked, wire.Identity)
                return connection, Proof(address, asked, identity)
        except BaseException:
            await trio.aclose_forcefully(connection.stream)
            raise
        await trio.aclose_forcefully(connection.stream)
        connection = await self._dial([address])
        # A name may lead elsewhere the second time.
        asked = wire.Identify(asked.nonce, spell_endpoint(*peer_of(connection.stream) or peer), ())
        return connection, Proof(address, asked, None)

    async def _say_hello(
        self,
        connection: MessageStream,
        name: str,
        token: str | None,
        saved: SavedTokens,
        proof: Proof | None,
    ) -> wire.Welcome:
        login, code = self.login, self._code or (None if token else self._spare_code)
        if self._code and proof and not proof.identity:
            raise Refused("bad_code", "This server is too old to take codes. Go on without one.")
        hello = wire.Hello(
            wire.VERSION, saved.name_for(token), token, login.password, login.bot, code
        )
        try:
            return await _ask(connection, hello, wire.Welcome)
        except Refused as refusal:
            if refusal.code == "code_needed" and self._cannot_ask:
                raise Refused(refusal.code, f"{refusal} Put it in PENCILGAMES_CODE.") from None
            known = proof and proof.identity and not (token or code or login.label)
            if refusal.code == "name_taken" and proof and known and saved.has_visited(proof):
                raise Refused(
                    UNPROVED,
                    f"{connection.address} has a player called {name}, but does not know this "
                    f"device as theirs any more. If that is you, {CODE_ADVICE}.",
                ) from None
            raise


class _NoIdentify(Exception):
    """A 1.0.0 server has refused `identify`, and hangs up."""


async def _ask(connection: MessageStream, request: wire.AnyRequest, answer: type[R]) -> R:
    address = connection.address
    try:
        with trio.fail_after(REPLY_TIMEOUT):
            await connection.stream.send_all(frame(request))
            while not isinstance(reply := await connection.receive(), answer | wire.Error):
                pass
    except UnicodeError:
        raise Refused("bad_password", "Give the password as UTF-8 text.") from None
    except (trio.TooSlowError, trio.BrokenResourceError, Malformed):
        advice = "" if address.tls else f" If it uses TLS, write tls://{address}"
        raise Unreachable(
            f"{address} does not answer as a pencilgames server. Check the port.{advice}"
        ) from None
    MessageChecker({}).check(reply)
    if not isinstance(reply, wire.Error):
        return reply
    if isinstance(request, wire.Identify) and reply.code == "bad_message":
        raise _NoIdentify
    raise Refused(reply.code, reply.message)
