"""The PROXY protocol, versions 1 and 2, by which a load balancer names the real client."""

from ipaddress import ip_address

import trio

from pencilgames.protocol.identity import spell_endpoint

_SIGNATURE = b"\r\n\r\n\0\r\nQUIT\n"
_LONGEST_LINE = 107
_ADDRESS_BYTES = {0x11: 4, 0x21: 16}  # TCP over IPv4 and over IPv6


class Missing(ValueError):
    """Something else has come in the header's place, so the balancer is not set to send one."""


async def read_header(stream: trio.abc.ReceiveStream) -> tuple[str, str] | None:
    """The client's address and the endpoint that it reached, or None for the balancer's own.

    Raises `ValueError`. Nothing past the header is read, since the rest may belong to TLS.
    """

    async def take(count: int) -> bytes:
        data = b""
        while len(data) < count:
            if not (more := await stream.receive_some(count - len(data))):
                raise ValueError("the header is cut short")
            data += more
        return data

    header = await take(len(_SIGNATURE))
    if header == _SIGNATURE:
        command, family, *length = await take(4)
        body = await take(int.from_bytes(length))
        if command not in (0x20, 0x21):
            raise ValueError("unknown version or command")
        size = _ADDRESS_BYTES.get(family) if command == 0x21 else None
        if size and len(body) < 2 * size + 4:
            raise ValueError("the addresses are cut short")
        if not size:
            return None
        source, target = (str(ip_address(body[at : at + size])) for at in (0, size))
        return source, spell_endpoint(target, int.from_bytes(body[2 * size + 2 : 2 * size + 4]))
    while header.startswith(b"PROXY ") and len(header) <= _LONGEST_LINE:
        if header.endswith(b"\r\n"):
            words = header.decode("ascii").split()
            if words[1:2] == ["UNKNOWN"]:
                return None
            _, _, source, target, _, port = words
            return str(ip_address(source)), spell_endpoint(target, int(port))
        header += await take(1)
    raise Missing("there is no header")
