"""Where a server is, as people write it: `HOST`, `HOST:PORT`, `[IPV6]:PORT`, `tls://HOST`."""

import re
from typing import NamedTuple

from pencilgames.protocol.errors import Failure, quote
from pencilgames.protocol.messages import DEFAULT_PORT

_HOST = r"[^\s:/\[\]#@,]+"
_IPV6 = r"[0-9a-f.]*:[0-9a-f.]*:[0-9a-f:.]*(?:%[\w.-]+)?"
_ADDRESS = (
    rf"(?:(?P<tls>tls://)|(?P<plain>plain://))?"
    rf"(?:(?P<host>{_HOST}|\[{_IPV6}\])(?::(?P<port>[0-9]{{1,5}}))?"
    rf"|(?P<bare>{_IPV6}))/?(?(tls)(?:#(?P<pin>[0-9a-f]{{64}}))?)"
)


class Address(NamedTuple):
    """`pin` is the SHA-256 of the one certificate to trust, written after a `#`.

    With `source`, a connection begins with a PROXY header that gives that IP address as its own.
    `plain`, written `plain://`, is consent to go without TLS to a server that had it.
    """

    host: str
    port: int = DEFAULT_PORT
    tls: bool = False
    pin: str | None = None
    source: str | None = None
    plain: bool = False

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == DEFAULT_PORT else f":{self.port}"
        return f"{'tls://' if self.tls else ''}{host}{port}"


def read_addresses(text: str) -> tuple[Address, ...]:
    """One address, or several with commas between: all lead to the same games."""
    return tuple(_read(part.strip()) for part in text.split(","))


def _read(text: str) -> Address:
    match = re.fullmatch(_ADDRESS, text, re.IGNORECASE)
    port = int(match["port"] or DEFAULT_PORT) if match else 0
    if not match or not 0 < port < 65536:
        raise Failure(
            f"{quote(text)} is not an address. Write HOST or HOST:PORT, such as "
            f"192.168.1.5:{DEFAULT_PORT} or [::1]:{DEFAULT_PORT}, starting with tls:// for TLS."
        )
    host, percent, zone = (match["host"] or match["bare"]).strip("[]").partition("%")
    pin = match["pin"] and match["pin"].lower()
    tls, plain = bool(match["tls"]), bool(match["plain"])
    return Address(host.lower() + percent + zone, port, tls, pin, plain=plain)
