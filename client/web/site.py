"""The ASGI application: the page's files, the guest's cookie, and who may open a socket."""

import gzip
import hashlib
import re
import secrets
import socket
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any
from urllib.parse import urlsplit

from pencilgames.client.web.guests import IDENTITY_SECONDS, GuestRegistry
from pencilgames.client.web.tab_socket import ROOM_CODE, Receive, Send, TabSocket
from pencilgames.protocol.errors import Failure, quote

_PAGE = "index.html"
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "
    "trusted-types 'none'; connect-src 'self'"
)
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::[0-9]{1,5})?")


class StaticFile:
    def __init__(self, name: str, content: bytes) -> None:
        self.type = f"{_TYPES[name.rpartition('.')[2]]}; charset=utf-8"
        self.content, self.zipped = content, gzip.compress(content)
        self.tag = f'W/"{hashlib.sha256(content).hexdigest()[:16]}"'


class SiteAddress:
    """Where the page is. `url` is its public address behind the reverse `proxies`, if any."""

    def __init__(self, host: str, url: str = "", proxies: Sequence[str] = ()) -> None:
        match = re.fullmatch(rf"(https?)://({_HOST.pattern})/?", url.lower())
        if url and not match:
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


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        parsed = ip_address(text.strip().partition("%")[0])
        return getattr(parsed, "ipv4_mapped", None) or parsed
    return None


class Site:
    def __init__(self, address: SiteAddress, guests: GuestRegistry) -> None:
        self._address, self._guests = address, guests
        self._files = {
            file.name: StaticFile(file.name, file.read_bytes())
            for file in (files(__package__) / "static").iterdir()
            if file.name.rpartition(".")[2] in _TYPES
        }

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        headers: dict[str, str] = {}
        for raw_name, raw_value in scope["headers"]:
            name, value = raw_name.decode("latin-1"), raw_value.decode("latin-1")
            headers[name] = f"{headers[name]},{value}" if name in headers else value
        origin = self._address.origin(headers.get("host", ""))
        # Over HTTPS, a name with this prefix cannot be set by a neighbouring site.
        secure = self._address.secure and origin == self._address.url
        name = "__Host-pencilgames" if secure else "pencilgames"
        pattern = rf"(?:^|[;,] ?){name}=([A-Za-z0-9_-]{{43}})(?![^;,])"
        found = re.search(pattern, headers.get("cookie", ""))
        if scope["type"] == "http":
            cookie = f"{name}={found[1] if found else secrets.token_urlsafe(32)}"
            cookie += f"; Max-Age={IDENTITY_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
            await self._answer(scope, headers, origin, cookie + "; Secure" * secure, send)
            return
        await receive()
        if not origin or headers.get("origin") != origin or scope["path"] != "/page/socket":
            await send({"type": "websocket.close"})
            return
        await send({"type": "websocket.accept"})
        if not found:
            reason = "Allow cookies for this page, and load it again. One cookie keeps your seat."
            await send({"type": "websocket.close", "code": 4000, "reason": reason})
            return
        forwarded_for = headers.get("x-forwarded-for", "")
        address = self._address.guest_address(scope["client"][0], forwarded_for)
        await TabSocket(receive, send).run(
            self._guests, found[1], address, self._address.url or origin
        )

    async def _answer(
        self, scope: Any, headers: dict[str, str], origin: str | None, cookie: str, send: Send
    ) -> None:
        is_page = re.fullmatch(rf"/({ROOM_CODE}(/show)?/?)?", scope["path"])
        file = self._files.get(_PAGE if is_page else scope["path"].removeprefix("/page/"))
        # Not every browser takes 'self' to cover WebSockets.
        sockets = f" ws{origin.removeprefix('http')}" if origin and "[" not in origin else ""
        answer = {
            "content-type": "text/plain; charset=utf-8",
            "content-security-policy": _POLICY + sockets,
            "x-content-type-options": "nosniff",
            "referrer-policy": "same-origin",
            "cross-origin-resource-policy": "same-origin",
            "cache-control": "private, no-cache",
        }
        if not origin:
            status = 421
            body = b"This page does not go by that name. Use its IP address, or give it --url.\n"
        elif scope["method"] not in ("GET", "HEAD"):
            status, body, answer["allow"] = 405, b"Only GET is allowed.\n", "GET, HEAD"
        elif not file:
            status, body = 404, b"There is no such page. Check the link.\n"
        else:
            status, body = 200, file.content
            answer |= {"content-type": file.type, "etag": file.tag, "vary": "accept-encoding"}
            if "gzip" in headers.get("accept-encoding", ""):
                body, answer["content-encoding"] = file.zipped, "gzip"
            # A frame or picture on another site comes without the cookie, and must not replace it.
            if is_page and headers.get("sec-fetch-dest", "document") == "document":
                answer["set-cookie"] = cookie
            elif headers.get("if-none-match") == file.tag:
                status = 304
        answer["content-length"] = str(len(body))
        encoded = [(name.encode(), value.encode()) for name, value in answer.items()]
        await send({"type": "http.response.start", "status": status, "headers": encoded})
        await send({"type": "http.response.body", "body": body})
