"""The ASGI application: the page's files, the guest's cookie, and who may open a socket."""

import gzip
import hashlib
import re
import secrets
from importlib.resources import files
from typing import Any

from pencilgames.client.web.addresses import SiteAddress
from pencilgames.client.web.guests import IDENTITY_SECONDS, GuestRegistry
from pencilgames.client.web.tab_socket import REFUSED, ROOM_CODE, Receive, Send, TabSocket

_PAGE = "index.html"
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "
    "trusted-types 'none'; connect-src 'self'"
)


class StaticFile:
    def __init__(self, name: str, content: bytes) -> None:
        self.type = f"{_TYPES[name.rpartition('.')[2]]}; charset=utf-8"
        self.content, self.zipped = content, gzip.compress(content)
        self.tag = f'W/"{hashlib.sha256(content).hexdigest()[:16]}"'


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
            await send({"type": "websocket.close", "code": REFUSED, "reason": reason})
            return
        forwarded_for = headers.get("x-forwarded-for", "")
        address = self._address.guest_address(scope["client"][0], forwarded_for)
        link = self._address.url or origin
        await TabSocket(receive, send).run(self._guests, found[1], address, link)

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
