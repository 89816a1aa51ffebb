"""How much one guest, one address and everybody together may use of the page's process."""

from collections import Counter

import trio

GUESTS_PER_ADDRESS = 64
TABS_PER_GUEST = 4
#: TCP connections. A browser opens a few while it loads the page, and then keeps one.
CONNECTIONS_PER_GUEST = 6
#: Those, the connection to the server, and the locks on the guest's name and token.
FILES_PER_GUEST = CONNECTIONS_PER_GUEST + 4
MESSAGE_BYTES = 8192
#: How many a second, and how many at once.
INPUT_RATE = 30, 60
#: For one connection, whatever the bytes are.
BYTE_RATE = 16_384, 65_536
#: For one address: opened pages and answered questions, which may be guesses at a secret.
GUESS_RATE = 2, 200


class TokenBucket:
    def __init__(self, per_second: float, burst: int) -> None:
        self._step, self._slack = 1 / per_second, burst / per_second
        self._full_at = 0.0

    @property
    def full(self) -> bool:
        return self._full_at <= trio.current_time()

    def delay(self, tokens: int = 1) -> float:
        """Take tokens, and return the seconds to wait for them."""
        now = trio.current_time()
        self._full_at = max(self._full_at, now) + self._step * tokens
        return max(0, self._full_at - now - self._slack)


class Quota:
    """Counts something in all, and for each address group."""

    def __init__(self, most: int, most_for_one: int) -> None:
        self._most, self._most_for_one = most, most_for_one
        self._held: Counter[str | None] = Counter()
        self._total = 0

    def has_room(self, group: str | None) -> bool:
        return self._total < self._most and (not group or self._held[group] < self._most_for_one)

    def take(self, group: str | None) -> None:
        self._held[group] += 1
        self._total += 1

    def release(self, group: str | None) -> None:
        self._held[group] -= 1
        self._total -= 1
        if not self._held[group]:
            del self._held[group]
