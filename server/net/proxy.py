"""The PROXY protocol, versions 1 and 2, by which a load balancer names the real client."""

from ipaddress import ip_address

import trio

_SIGNATURE = b"\r\n\r\n\0\r\nQUIT\n"
_LONGEST_LINE = 107
_ADDRESS_BYTES = {0x11: 4, 0x21: 16}  # TCP over IPv4 and over IPv6


class Missing(ValueError):
    """Something else has come in the header's place, so the balancer is not set to send one."""


async def read_header(stream: trio.abc.ReceiveStream) -> str | None:
    """The client's address, or None for the balancer's own traffic. Raises `ValueError`.

    Nothing past the header is read, since what follows may belong to TLS.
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
        return str(ip_address(body[:size])) if size else None
    while header.startswith(b"PROXY ") and len(header) <= _LONGEST_LINE:
        if header.endswith(b"\r\n"):
            words = header.decode("ascii").split()
            if words[1:2] == ["UNKNOWN"]:
                return None
            _, _, source, _, _, _ = words
            return str(ip_address(source))
        header += await take(1)
    raise Missing("there is no header")
