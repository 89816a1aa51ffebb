"""The server's certificate."""

import hashlib
import logging
import re
import ssl
from pathlib import Path

from pencilgames.protocol.errors import Failure

logger = logging.getLogger(__name__)


class Certificate:
    """A certificate and its key, read again whenever either file has changed."""

    def __init__(self, chain: Path, key: Path | None) -> None:
        self._files = chain, key or chain
        self._changed = self._stamp()
        self._context = self._load()

    def context(self) -> ssl.SSLContext:
        if (changed := self._stamp()) != self._changed:
            self._changed = changed
            try:
                self._context = self._load()
            except Failure as failure:  # a renewal may have written only one file so far
                logger.warning("Keeping the old certificate. %s", failure)
        return self._context

    def _stamp(self) -> list[tuple[int, int]]:
        try:
            return [(stat.st_mtime_ns, stat.st_ino) for stat in map(Path.stat, self._files)]
        except OSError:
            return []

    def _load(self) -> ssl.SSLContext:
        chain, key = self._files
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.options |= ssl.OP_NO_RENEGOTIATION
        try:
            context.load_cert_chain(chain, key, password="")  # never ask at the terminal
            first = re.search(f"{ssl.PEM_HEADER}.*?{ssl.PEM_FOOTER}", chain.read_text(), re.DOTALL)
        except (OSError, ValueError) as error:
            raise Failure(
                f"Cannot use the certificate {chain} with the key {key}: {error}. "
                "Give two readable PEM files that belong together, the key without a passphrase."
            ) from None
        if first:
            digest = hashlib.sha256(ssl.PEM_cert_to_DER_cert(first[0])).hexdigest()
            logger.info("Using the certificate with SHA-256 %s", digest)
        return context
