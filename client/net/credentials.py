"""What logging in needs from the client's storage. `state.memory.Memory` provides it."""

from contextlib import AbstractContextManager, ExitStack
from typing import Protocol


class Credentials(Protocol):
    tokens: dict[str, dict[str, str]]
    pins: dict[str, str]


class CredentialStore(Protocol):
    def read(self) -> Credentials: ...
    def change(self) -> AbstractContextManager[Credentials]: ...
    def claim(self, what: str, until: ExitStack) -> bool: ...
