"""What logging in needs from the client's storage. `state.memory.Memory` provides it."""

from contextlib import AbstractContextManager, ExitStack
from typing import Protocol

from msgspec import Struct


class TokenUse(Struct, omit_defaults=True):
    """What is known of the server that issued a token. Tokens saved by 1.0.0 have none of it."""

    #: The player's name there, which a code or the operator may have changed.
    name: str | None = None
    #: The server's own id, once it has shown that it can prove who it is.
    server: str | None = None
    #: Whether the token was last sent in TLS.
    tls: bool = False
    #: Addresses where the token is used although they are not the server's own, as behind NAT.
    forwarded: list[str] = []


class Credentials(Protocol):
    tokens: dict[str, dict[str, str]]
    token_uses: dict[str, TokenUse]
    pins: dict[str, str]


class CredentialStore(Protocol):
    def read(self) -> Credentials: ...
    def change(self) -> AbstractContextManager[Credentials]: ...
    def claim(self, what: str, until: ExitStack) -> bool: ...
