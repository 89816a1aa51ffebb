"""Limits on how often an address, or a player, may do something."""

from collections import Counter
from collections.abc import Callable
from ipaddress import ip_address, ip_network
from typing import Literal

from pencilgames.protocol.errors import Refused
from pencilgames.server.config import CurrentConfig

Counted = Literal[
    "wrong_passwords", "wrong_codes", "wrong_rooms", "new_players", "new_rooms", "new_tournaments"
]


def origin(address: str) -> str:
    """What limits and bans count as one address: an IPv4 address, or an IPv6 /64."""
    if ":" not in address:
        return address
    parsed = ip_address(address.partition("%")[0])
    if mapped := getattr(parsed, "ipv4_mapped", None):
        return str(mapped)
    return "::1" if parsed.is_loopback else str(ip_network((parsed, 64), strict=False))


class RateLimiter:
    """Counts each address's connections, and what it has done in the current minute."""

    def __init__(self, current: CurrentConfig, now: Callable[[], float]) -> None:
        self._current = current
        self._now = now
        self._connections: Counter[str] = Counter()
        self._counts: Counter[tuple[str | int, str]] = Counter()
        #: When each player who has chatted lately will have their whole allowance back.
        self._chat_due: dict[int, float] = {}
        self._minute_ends = 0.0

    def opened(self, address: str) -> int:
        """Count a connection, and say by how many the address is over its limit."""
        self._connections[address] += 1
        excess = self._connections[address] - self._current.config.limits.connections_per_address
        return 0 if self._is_exempt(address) else excess

    def closed(self, address: str) -> None:
        self._connections[address] -= 1
        if not self._connections[address]:
            del self._connections[address]

    def check(self, address: str, what: Counted) -> None:
        self._forget_old_counts()
        limit = getattr(self._current.config.limits, f"{what}_per_minute")
        if self._counts[address, what] >= limit and not self._is_exempt(address):
            things = what.replace("_", " ")
            raise Refused("limit", f"Too many {things} from your address. Try again in a minute.")

    def count(self, address: str, what: Counted, times: int = 1) -> None:
        self._counts[address, what] += times

    def use(self, address: str, what: Counted) -> None:
        self.check(address, what)
        self.count(address, what)

    def use_as_player(
        self, player: int, what: Literal["invitations", "device_codes"], times: int = 1
    ) -> None:
        self._forget_old_counts()
        limit = getattr(self._current.config.limits, f"{what}_per_minute")
        if self._counts[player, what] + times > limit:
            things = what.replace("_", " ")
            raise Refused("limit", f"You may have {limit} {things} a minute. Wait a little.")
        self._counts[player, what] += times

    def use_chat(self, player: int) -> None:
        """Half a minute's allowance may be used at once."""
        self._forget_old_counts()
        now = self._now()
        due = max(self._chat_due.get(player, now), now)
        if due > now + 30:
            raise Refused("limit", "That is too much chat, or too many hints. Wait a moment.")
        self._chat_due[player] = due + 60 / self._current.config.limits.chat_per_minute

    def _forget_old_counts(self) -> None:
        if (now := self._now()) >= self._minute_ends:
            self._counts.clear()
            self._chat_due = {player: due for player, due in self._chat_due.items() if due > now}
            self._minute_ends = now + 60

    def _is_exempt(self, address: str) -> bool:
        is_loopback = address == "::1" or address.startswith("127.")
        return is_loopback and not self._current.config.limits.limit_loopback
