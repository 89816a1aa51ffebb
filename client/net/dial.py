"""Opening a stream to a server: the first of its addresses to answer, with TLS pinning."""

import errno
import hashlib
import socket
import ssl
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import trio

from pencilgames.client.net.address import Address
from pencilgames.client.net.credentials import CredentialStore
from pencilgames.client.net.tasks import first_of
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.keepalive import keepalive_options

_CONNECT_TIMEOUT = 5
_HEAD_START = 0.25
_PUBLIC = "public"
#: OpenSSL's codes for a certificate that no known authority has signed.
_UNKNOWN_AUTHORITY = (18, 19, 20, 21)
_CERTIFICATE_FAULTS = {
    9: "it is dated in the future, unless this machine's clock is wrong",
    10: "it has expired",
    **dict.fromkeys((62, 64), "it is for another host"),
}
#: Why a connection fails. The numbers are Windows's.
_REASONS = {
    **dict.fromkeys((errno.ECONNREFUSED, 10061), "connection refused"),
    **dict.fromkeys((errno.ETIMEDOUT, 10060), "no answer"),
    **dict.fromkeys((errno.ENETUNREACH, 10051), "this machine is not on its network"),
    **dict.fromkeys((errno.EHOSTUNREACH, 10065), "no route to it"),
    **dict.fromkeys((errno.EACCES, errno.EPERM, 10013), "a firewall forbids it"),
}


class Unreachable(Failure):
    """The server is not there just now. It is worth trying again."""


async def dial(
    addresses: Sequence[Address], store: CredentialStore, notify: Callable[[str], None]
) -> tuple[Address, trio.abc.Stream]:
    """Each address gets a short head start on the next. `notify` is told of a new pin."""
    opened: list[tuple[Address, trio.abc.Stream]] = []
    failures: list[Failure] = []

    async def attempt(address: Address, failed: trio.Event) -> None:
        try:
            opened.append((address, await _open(address, len(addresses) > 1, store, notify)))
            nursery.cancel_scope.cancel()
        except Failure as failure:
            failures.append(failure)
            failed.set()

    try:
        async with trio.open_nursery() as nursery:
            for address in addresses:
                nursery.start_soon(attempt, address, failed := trio.Event())
                with trio.move_on_after(_HEAD_START):
                    await failed.wait()
        if opened:
            return opened.pop(0)
    finally:
        for _, spare in opened:
            await trio.aclose_forcefully(spare)
    # A refused certificate matters more than a server that is down.
    raise min(failures, key=lambda failure: isinstance(failure, Unreachable))


def peer_of(stream: trio.abc.Stream) -> tuple[str, int] | None:
    """The IP address and port that a dialled stream reached, or None if it is already lost."""
    tcp = stream.transport_stream if isinstance(stream, trio.SSLStream) else stream
    assert isinstance(tcp, trio.SocketStream)
    try:
        host, port, *_ = tcp.socket.getpeername()
    except OSError:
        return None
    return host.partition("%")[0].removeprefix("::ffff:" if "." in host else ""), port


async def _open(
    address: Address, has_fallback: bool, store: CredentialStore, notify: Callable[[str], None]
) -> trio.abc.Stream:
    try:
        with trio.fail_after(_CONNECT_TIMEOUT):
            if address.tls:
                return await _open_trusted(address, has_fallback, store, notify)
            return await _open_tcp(address, has_fallback)
    except trio.TooSlowError:
        why = "no answer"
    except (socket.gaierror, UnicodeError):
        why = "no such host"
    except OSError as error:
        number = getattr(first_of(error.__cause__ or error), "errno", 0)
        why = _REASONS.get(number, "no way through")
    except trio.BrokenResourceError:
        # Whoever can cut a connection must not be able to make us advise dropping TLS.
        if not address.pin and str(address) not in store.read().pins:
            raise Unreachable(f"{address} does not answer in TLS. Try it without tls://.") from None
        why = "it hung up"
    raise Unreachable(f"Cannot reach {address}: {why}. Check the address, and that it is running.")


async def _open_tcp(address: Address, has_fallback: bool) -> trio.SocketStream:
    stream = await trio.open_tcp_stream(address.host, address.port)
    # With another address to try, a vanished server is given up sooner.
    for option in keepalive_options(1, 1, 1.5) if has_fallback else keepalive_options(5, 5, 15):
        with suppress(OSError):
            stream.setsockopt(*option)
    if address.source:
        await stream.send_all(_proxy_header(address.source, *stream.socket.getpeername()[:2]))
    return stream


def _proxy_header(source: str, host: str, port: int) -> bytes:
    """Version 1 of the PROXY protocol, in which both addresses are of one family."""
    both = [source.partition("%")[0], host.partition("%")[0]]
    if six := any(":" in each for each in both):
        both = [each if ":" in each else f"::ffff:{each}" for each in both]
    return f"PROXY TCP{6 if six else 4} {both[0]} {both[1]} 0 {port}\r\n".encode()


async def _open_tls(
    address: Address, has_fallback: bool, context: ssl.SSLContext
) -> trio.SSLStream[trio.SocketStream]:
    tcp = await _open_tcp(address, has_fallback)
    stream = trio.SSLStream(tcp, context, server_hostname=address.host, https_compatible=True)
    try:
        await stream.do_handshake()
    except BaseException:
        await trio.aclose_forcefully(tcp)
        raise
    return stream


def _verifying_contexts() -> Iterator[ssl.SSLContext]:
    """OpenSSL's comes first, since its verdicts mean the same on every system."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_default_certs()
    yield context
    # python.org's Python for macOS knows no authority, and Windows fetches them as they are needed.
    if sys.platform in ("darwin", "win32"):
        import truststore

        yield truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


async def _open_public(
    address: Address, has_fallback: bool, pin: str | None
) -> trio.SSLStream[trio.SocketStream] | None:
    """None unless an authority vouches for the certificate."""
    for attempt, context in enumerate(_verifying_contexts()):
        try:
            return await _open_tls(address, has_fallback, context)
        except trio.BrokenResourceError as error:
            if not isinstance(cause := error.__cause__, ssl.SSLCertVerificationError):
                raise
            if not attempt and cause.verify_code not in _UNKNOWN_AUTHORITY:
                if pin not in (None, _PUBLIC):
                    break
                why = _CERTIFICATE_FAULTS.get(cause.verify_code, "it is not fit for a server")
                raise Failure(
                    f"The certificate of {address} is not valid: {why}. "
                    "Tell whoever runs the server."
                ) from None
    return None


async def _open_trusted(
    address: Address, has_fallback: bool, store: CredentialStore, notify: Callable[[str], None]
) -> trio.abc.Stream:
    """Trust a certificate that an authority vouches for, or else the first one ever seen here."""
    pin = address.pin or store.read().pins.get(str(address))
    stream = None if address.pin else await _open_public(address, has_fallback, pin)
    found = _PUBLIC
    if stream is None:
        unverified = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        unverified.check_hostname, unverified.verify_mode = False, ssl.CERT_NONE
        stream = await _open_tls(address, has_fallback, unverified)
        found = hashlib.sha256(stream.getpeercert(binary_form=True) or b"").hexdigest()
        if pin not in (None, found):
            await trio.aclose_forcefully(stream)
            raise Failure(
                f"The certificate of {address} has changed, so someone may be posing as it. If "
                f"whoever runs it confirms this SHA-256, connect once to {address}#{found}"
            )
        if pin is None:
            notify(
                f"First visit: from now on only this certificate is trusted here. SHA-256 {found}"
            )
    with store.change() as stored:
        stored.pins[str(address)] = found
    return stream
