"""The server's certificate."""

import hashlib
import logging
import re
import ssl
from pathlib import Path

from pencilgames.protocol.errors import Failure
from pencilgames.protocol.files import MIB, read_limited
from pencilgames.server.net.handshakes import HandshakeQueue
from pencilgames.server.net.link import Receiver
from pencilgames.server.net.tls_link import TlsLink

logger = logging.getLogger(__name__)


class Certificate:
    """A certificate and its key, read again whenever either file has changed."""

    #: The SHA-256 by which a client pins it.
    fingerprint: str

    def __init__(self, chain: Path, key: Path | None) -> None:
        self._files = chain, key or chain
        self._changed = self._stamp()
        self._context = self._load()

    def link(self, handshakes: HandshakeQueue, receiver: Receiver, address: str) -> TlsLink:
        if (changed := self._stamp()) != self._changed:
            self._changed = changed
            try:
                self._context = self._load()
            except Failure as failure:  # a renewal may have written only one file so far
                logger.warning("Keeping the old certificate. %s", failure)
        return TlsLink(self._context, handshakes, receiver, address)

    def _stamp(self) -> list[tuple[int, ...]]:
        """`st_ctime` changes with the permissions too, so mending those is noticed."""
        try:
            return [(s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for s in map(Path.stat, self._files)]
        except OSError:
            return []

    def _load(self) -> ssl.SSLContext:
        chain, key = self._files
        first = re.search(f"{ssl.PEM_HEADER}.*?{ssl.PEM_FOOTER}", _read(chain), re.DOTALL)
        if not first:
            raise Failure(f"{chain} holds no certificate. Set tls_certificate to a PEM file.")
        if "PRIVATE KEY-----" not in _read(key):
            raise Failure(f"{key} holds no private key. Set tls_key to the key's PEM file.")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.options |= ssl.OP_NO_RENEGOTIATION
        context.num_tickets = 0  # our client resumes no session, and tickets are costly to make
        try:
            context.load_cert_chain(chain, key, password="")  # never ask at the terminal
            self.fingerprint = hashlib.sha256(ssl.PEM_cert_to_DER_cert(first[0])).hexdigest()
        except (OSError, ValueError) as error:
            reason = (getattr(error, "reason", None) or "unreadable").lower().replace("_", " ")
            raise Failure(
                f"Cannot use the certificate {chain} with the key {key}: {reason}. "
                "Give whole PEM files that belong together, the key without a passphrase."
            ) from None
        logger.info("Using the certificate with SHA-256 %s", self.fingerprint)
        return context


def _read(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():  # OpenSSL opens it again, and would wait on a pipe
            raise Failure(f"{path} is not a file. Give the path of a PEM file.")
        return read_limited(path, MIB).decode("latin-1")
    except OSError as error:
        raise Failure(f"Cannot read {path}: {error.strerror}. Check its path and owner.") from None
