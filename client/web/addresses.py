"""The names that the page goes by, and the addresses that its guests come from."""

import re
import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from pencilgames.protocol.errors import Failure, quote

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")


class SiteAddress:
    """Where the page is. `url` is its public address behind the reverse `proxies`, if any."""

    def __init__(self, host: str, url: str = "", proxies: Sequence[str] = ()) -> None:
        if url and not re.fullmatch(rf"https?://{_HOST.pattern}/?", url.lower()):
            raise Failure(
                f"{quote(url)} cannot be the page's address. Write the likes of "
                "https://games.example.com, with no path."
            )
        self.url = re.sub(r"^(https.*):443$|^(http:.*):80$", r"\1\2", url.lower().rstrip("/"))
        self.secure = self.url.startswith("https:")
        machine = socket.gethostname().lower()
        self._names = {"localhost", host.lower(), machine, f"{machine.partition('.')[0]}.local"}
        try:
            self._proxies = [ip_network(text, strict=False) for text in proxies]
        except ValueError as error:
            raise Failure(f"{error}. Write a proxy as 127.0.0.1 or 10.0.0.0/24.") from None

    def origin(self, host: str) -> str | None:
        """The page's origin for a Host header; or None for a name that is not ours.

        A stranger's site can point its own name at this machine, but not an IP address.
        """
        if not (match := _HOST.fullmatch(host := host.lower())):
            return None
        name = match[1] or match[2]
        if self.url and name == urlsplit(self.url).hostname:
            return self.url
        return f"http://{host}" if name in self._names or _parse(name) else None

    def is_proxy(self, address: str) -> bool:
        parsed = _parse(address)
        return bool(parsed and any(parsed in network for network in self._proxies))

    def guest_address(self, peer: str, forwarded_for: str) -> str:
        """The last address on a request's way that is not one of our proxies."""
        address = str(_parse(peer))
        for earlier in map(_parse, reversed(forwarded_for.split(","))):
            if not (earlier and self.is_proxy(address)):
                break
            address = str(earlier)
        return address


def address_group(address: str) -> str | None:
    """What counts as one address: an IPv4 address, or an IPv6 /64. Loopback has no limits."""
    if not (parsed := _parse(address)) or parsed.is_loopback:
        return None
    return str(ip_network((parsed, 64), strict=False) if parsed.version == 6 else parsed)


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        parsed = ip_address(text.strip().partition("%")[0])
        return getattr(parsed, "ipv4_mapped", None) or parsed
    return None
