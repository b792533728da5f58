"""The server's TLS certificate: loads it, names its faults, and follows its renewals."""

import logging
import ssl
from datetime import UTC, datetime
from pathlib import Path
from typing import NoReturn

from duelhall_protocol import DuelhallError
from duelhall_server.core.settings import Settings

log = logging.getLogger(__name__)


class Certificate:
    """A certificate and its key, which are read again when either file has changed."""

    def __init__(self, chain: Path, key: Path | None) -> None:
        self._chain = chain
        self._key = key or chain
        self._loaded_times = self._modification_times()
        self._current, self.hosts = _load(self._chain, self._key)
        self.context = self._current
        self.context.sni_callback = self._use_newest

    def _modification_times(self) -> list[int]:
        try:
            return [file.stat().st_mtime_ns for file in (self._chain, self._key)]
        except OSError:
            return []

    def _use_newest(self, connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        """Give a connection the newest certificate that loads. It runs at each handshake."""
        if (times := self._modification_times()) != self._loaded_times:
            self._loaded_times = times
            try:
                self._current, _names = _load(self._chain, self._key)
                log.info("the certificate was renewed", extra={"event": "certificate_renewed"})
            except DuelhallError as error:
                log.warning("the earlier certificate stays in use: %s", error)
        connection.context = self._current


def certificate_of(settings: Settings) -> Certificate | None:
    """Load the certificate that the settings name, or return None if they name none."""
    if settings.tls_cert:
        certificate = Certificate(settings.tls_cert, settings.tls_key)
        # A wildcard does not say which of its names leads here.
        certificate.hosts += [
            name
            for name in settings.public_hosts
            if f"*.{name.partition('.')[2]}" in certificate.hosts
        ]
        return certificate
    if settings.tls_key:
        raise DuelhallError("--tls-key needs --tls-cert")
    return None


def _load(chain: Path, key: Path) -> tuple[ssl.SSLContext, list[str]]:
    """Return a server's context, and the names and addresses that the certificate is for."""

    def refuse_passphrase() -> NoReturn:  # OpenSSL would ask for it on the terminal.
        raise DuelhallError(f"the key in {key} has a passphrase; `openssl pkey` takes it off")

    hosts = _hosts_in(chain)
    if b"PRIVATE KEY-----" not in _read(key):
        raise DuelhallError(f"{key} holds no private key in PEM form; give its file as --tls-key")
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(chain, key, refuse_passphrase)
    except OSError as error:
        cause = (getattr(error, "reason", None) or "not readable").lower().replace("_", " ")
        raise DuelhallError(f"the key in {key} does not work with {chain}: {cause}") from None
    return context, hosts


def _hosts_in(chain: Path) -> list[str]:
    """Return the hosts of the first certificate in a file. Raises if browsers would refuse it."""
    from cryptography import x509  # Late, as it would slow the start of a server without TLS.

    try:
        leaf = x509.load_pem_x509_certificates(_read(chain))[0]
        names = leaf.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except ValueError:
        raise DuelhallError(f"{chain} holds no certificate in PEM form") from None
    except x509.ExtensionNotFound:
        message = f"the first certificate in {chain} has no subjectAltName, so browsers refuse it"
        raise DuelhallError(message) from None
    if leaf.not_valid_after_utc < datetime.now(UTC):
        raise DuelhallError(f"the certificate in {chain} expired on {leaf.not_valid_after_utc:%F}")
    addresses = names.get_values_for_type(x509.IPAddress)
    return [*names.get_values_for_type(x509.DNSName), *map(str, addresses)]


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise DuelhallError(f"cannot read {file}: {error.strerror}") from None
