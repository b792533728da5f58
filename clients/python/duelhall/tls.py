"""Decides which certificates a client trusts, for HTTP and the websocket alike."""

import functools
import os
import ssl

import certifi
import httpx
from websockets import InvalidMessage

from duelhall_protocol import DuelhallError

# OpenSSL's names, in different versions, for an answer that is no TLS at all.
_NOT_TLS = ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE")


def client_context() -> ssl.SSLContext:
    """Return a context that trusts the public authorities, the system's and DUELHALL_CA_FILE."""
    return _context(os.environ.get("DUELHALL_CA_FILE"))


@functools.cache  # The authorities take tens of milliseconds to load.
def _context(ca_file: str | None) -> ssl.SSLContext:
    context = ssl.create_default_context()
    # Python on macOS may have none of its own. Whoever sets SSL_CERT_FILE wants no others.
    if not os.environ.get("SSL_CERT_FILE"):
        context.load_verify_locations(certifi.where())
    try:
        if ca_file:
            context.load_verify_locations(ca_file)
    except ssl.SSLError:
        raise DuelhallError(f"DUELHALL_CA_FILE: {ca_file} holds no PEM certificate") from None
    except OSError as error:
        raise DuelhallError(f"DUELHALL_CA_FILE: cannot read {ca_file}: {error.strerror}") from None
    return context


def tls_hint(error: BaseException) -> str:
    """Return advice to add to the message of a failed connection, if TLS was the cause."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        if "mismatch" in cause.verify_message:
            return "; use the name that the server's certificate is for"
        if "expired" not in cause.verify_message:
            return "; to trust the server's own certificate, set DUELHALL_CA_FILE to a copy of it"
    elif isinstance(cause, ssl.SSLError) and cause.reason in _NOT_TLS:
        return "; that port has no TLS, so try http://"
    elif not cause and _is_unanswered_plain_http(error):
        return "; if that port has TLS, use https://"
    return ""


def _is_unanswered_plain_http(error: BaseException) -> bool:
    if isinstance(error, httpx.RemoteProtocolError | httpx.ReadError):
        return error.request.url.scheme == "http"
    return isinstance(error, InvalidMessage)
