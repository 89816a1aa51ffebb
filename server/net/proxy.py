"""The PROXY protocol, versions 1 and 2, by which a load balancer names the real client."""

import struct
from ipaddress import ip_address

import trio

from pencilgames.protocol.identity import spell_endpoint

_SIGNATURE = b"\r\n\r\n\0\r\nQUIT\n"
_LONGEST_LINE = 107
_LOCAL, _PROXY = 0x20, 0x21
#: Two addresses and two ports, for TCP over IPv4 and over IPv6.
_LAYOUTS = {0x11: struct.Struct("!4s4sHH"), 0x21: struct.Struct("!16s16sHH")}


class Missing(ValueError):
    """Something else has come in the header's place, so the balancer is not set to send one."""


async def read_header(stream: trio.abc.ReceiveStream) -> tuple[str, str] | None:
    """The client's address and the endpoint that it reached, or None for the balancer's own.

    Raises `ValueError`. Nothing past the header is read, since the rest may belong to TLS.
    """
    start = await _take(stream, len(_SIGNATURE))
    if start == _SIGNATURE:
        return await _read_version_2(stream)
    if start.startswith(b"PROXY "):
        return await _read_version_1(stream, start)
    raise Missing("there is no header")


async def _read_version_1(stream: trio.abc.ReceiveStream, line: bytes) -> tuple[str, str] | None:
    while not line.endswith(b"\r\n"):
        if len(line) >= _LONGEST_LINE:
            raise ValueError("the header is too long")
        line += await _take(stream, 1)
    words = line.decode("ascii").split()
    if words[1:2] == ["UNKNOWN"]:
        return None
    _, _, source, target, _, port = words
    return str(ip_address(source)), spell_endpoint(target, int(port))


async def _read_version_2(stream: trio.abc.ReceiveStream) -> tuple[str, str] | None:
    command, family, length = struct.unpack("!BBH", await _take(stream, 4))
    body = await _take(stream, length)
    if command not in (_LOCAL, _PROXY):
        raise ValueError("unknown version or command")
    if command == _LOCAL or not (layout := _LAYOUTS.get(family)):
        return None
    if len(body) < layout.size:
        raise ValueError("the addresses are cut short")
    source, target, _, port = layout.unpack_from(body)
    return str(ip_address(source)), spell_endpoint(str(ip_address(target)), port)


async def _take(stream: trio.abc.ReceiveStream, count: int) -> bytes:
    data = b""
    while len(data) < count:
        if not (more := await stream.receive_some(count - len(data))):
            raise ValueError("the header is cut short")
        data += more
    return data
