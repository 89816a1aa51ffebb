"""Opening a stream to a server: the first of its addresses to answer, with TLS pinning."""

import hashlib
import os
import socket
import ssl
from collections.abc import Callable, Sequence
from contextlib import suppress

import trio

from pencilgames.client.net.address import Address
from pencilgames.client.net.credentials import CredentialStore
from pencilgames.client.net.tasks import first_of
from pencilgames.protocol.errors import Failure

_CONNECT_TIMEOUT = 5
_HEAD_START = 0.25
_PUBLIC = "public"
#: OpenSSL's codes for a certificate that no known authority has signed.
_UNKNOWN_AUTHORITY = (18, 19, 20, 21)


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
        number = getattr(first_of(error.__cause__ or error), "errno", None)
        why = os.strerror(number).lower() if number else "no way through"
    except trio.BrokenResourceError:
        # Whoever can cut a connection must not be able to make us advise dropping TLS.
        if not address.pin and str(address) not in store.read().pins:
            raise Unreachable(f"{address} does not answer in TLS. Try it without tls://.") from None
        why = "it hung up"
    raise Unreachable(f"Cannot reach {address}: {why}. Check the address, and that it is running.")


async def _open_tcp(address: Address, has_fallback: bool) -> trio.SocketStream:
    stream = await trio.open_tcp_stream(address.host, address.port)
    # The kernel notices a vanished server, so an idle client need never wake. With another
    # address to try, it gives up sooner.
    probe, milliseconds = (1, 1500) if has_fallback else (5, 15_000)
    stream.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    timers = {"TCP_KEEPIDLE": probe, "TCP_KEEPINTVL": probe, "TCP_USER_TIMEOUT": milliseconds}
    for name, value in timers.items():
        with suppress(AttributeError, OSError):
            stream.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    return stream


async def _open_tls(
    address: Address, has_fallback: bool, *, verified: bool
) -> trio.SSLStream[trio.SocketStream]:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if verified:
        context.load_default_certs()
    else:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    tcp = await _open_tcp(address, has_fallback)
    stream = trio.SSLStream(tcp, context, server_hostname=address.host, https_compatible=True)
    try:
        await stream.do_handshake()
    except BaseException:
        await trio.aclose_forcefully(tcp)
        raise
    return stream


async def _open_trusted(
    address: Address, has_fallback: bool, store: CredentialStore, notify: Callable[[str], None]
) -> trio.abc.Stream:
    """Trust a certificate that an authority vouches for, or else the first one ever seen here."""
    pin = address.pin or store.read().pins.get(str(address))
    stream = None
    if not address.pin:
        try:
            stream, found = await _open_tls(address, has_fallback, verified=True), _PUBLIC
        except trio.BrokenResourceError as error:
            if not isinstance(cause := error.__cause__, ssl.SSLCertVerificationError):
                raise
            if cause.verify_code not in _UNKNOWN_AUTHORITY and pin in (None, _PUBLIC):
                raise Failure(
                    f"The certificate of {address} is not valid: "
                    f"{cause.verify_message.rstrip('.')}. Tell whoever runs the server."
                ) from None
    if stream is None:
        stream = await _open_tls(address, has_fallback, verified=False)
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
