"""Limits on how often an address, or a player, may do something."""

from collections import Counter
from ipaddress import ip_address, ip_network
from typing import Literal

from pencilgames.protocol.errors import Refused
from pencilgames.server.config import Limits

Deed = Literal["wrong_passwords", "wrong_rooms", "new_players", "new_rooms"]


def origin(address: str) -> str:
    """What limits and bans count as one address: an IPv4 address, or an IPv6 /64."""
    if ":" not in address:
        return address
    parsed = ip_address(address.partition("%")[0])
    if mapped := getattr(parsed, "ipv4_mapped", None):
        return str(mapped)
    return "::1" if parsed.is_loopback else str(ip_network((parsed, 64), strict=False))


def is_loopback(address: str) -> bool:
    return address == "::1" or address.startswith("127.")


class Guard:
    """Counts each address's connections, and what it has done in the current minute."""

    def __init__(self) -> None:
        self._connections: Counter[str] = Counter()
        self._deeds: Counter[tuple[str, Deed]] = Counter()
        #: When each player who has chatted lately will have their whole allowance back.
        self._chat_due: dict[int, float] = {}
        self._minute_ends = 0.0

    def opened(self, address: str, limits: Limits) -> int:
        """Count a connection, and say by how many the address is over its limit."""
        self._connections[address] += 1
        excess = self._connections[address] - limits.connections_per_address
        return 0 if _is_exempt(address, limits) else excess

    def closed(self, address: str) -> None:
        self._connections[address] -= 1
        if not self._connections[address]:
            del self._connections[address]

    def check(self, address: str, deed: Deed, limits: Limits, now: float) -> None:
        self._forget(now)
        used_up = self._deeds[address, deed] >= getattr(limits, f"{deed}_per_minute")
        if used_up and not _is_exempt(address, limits):
            what = deed.replace("_", " ")
            raise Refused("limit", f"Too many {what} from your address. Try again in a minute.")

    def count(self, address: str, deed: Deed) -> None:
        self._deeds[address, deed] += 1

    def count_chat(self, player: int, limits: Limits, now: float) -> None:
        """Half a minute's allowance may be used at once."""
        self._forget(now)
        due = max(self._chat_due.get(player, now), now)
        if due > now + 30:
            raise Refused("limit", "You are chatting too fast. Wait a moment.")
        self._chat_due[player] = due + 60 / limits.chat_per_minute

    def _forget(self, now: float) -> None:
        if now >= self._minute_ends:
            self._deeds.clear()
            self._chat_due = {player: due for player, due in self._chat_due.items() if due > now}
            self._minute_ends = now + 60


def _is_exempt(address: str, limits: Limits) -> bool:
    return is_loopback(address) and not limits.limit_loopback
