"""Connects to a Dask scheduler, or says in one line why that cannot be done."""

import asyncio
import logging
import ssl
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from distributed import Client, Security, rpc
from distributed.comm.core import CommClosedError

from duelhall_lab.execution.cluster.backend import ClusterBackend
from duelhall_protocol import DuelhallError
from duelhall_protocol.redaction import hide_passwords

# The same script may have only just started the scheduler.
_CONNECT_TIMEOUT_S = 10
_CLOSE_TIMEOUT_S = 2


@contextmanager
def connect(address: str) -> Iterator[ClusterBackend]:
    """Connect for the length of a `with` block. Leaving it cancels every unfinished job."""
    if not _is_valid(address):
        shown = hide_passwords(address)
        raise DuelhallError(f"a scheduler's address is like tls://host:8786, not {shown!r}")
    credentials = _credentials(address)
    with _dask_silenced():
        try:
            with ThreadPoolExecutor(1) as thread:  # This thread may be running an event loop.
                thread.submit(asyncio.run, _probe(address, credentials)).result()
            client = Client(
                address, timeout=_CONNECT_TIMEOUT_S, set_as_default=False, name="duelhall"
            )
        except Exception as error:
            raise DuelhallError(_why_unreachable(address, error)) from None
        try:
            yield ClusterBackend(client, address)
        finally:
            with suppress(OSError):
                client.close(_CLOSE_TIMEOUT_S)


def _is_valid(address: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        is_dask = parts.scheme in ("tcp", "tls", "ws", "wss", "ucx")
        return bool(is_dask and parts.hostname and parts.port and "@" not in address)
    return False


def _credentials(address: str) -> dict[str, Any]:
    """Return the certificates that Dask's configuration names, as a connection's arguments."""
    remedy = (
        "set DASK_DISTRIBUTED__COMM__TLS__CA_FILE and DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT"
    )
    try:
        credentials: dict[str, Any] = Security().get_connection_args("client")
    except OSError as error:
        cause = error.strerror
        raise DuelhallError(f"cannot read the cluster's key ({cause}); {remedy} to it") from None
    if address.startswith("tls://") and not credentials["ssl_context"]:
        raise DuelhallError(f"{address} needs the cluster's key; {remedy} to its file")
    return credentials


async def _probe(address: str, credentials: dict[str, Any]) -> None:
    """Check that a scheduler answers. A `Client` would wait for ever on a silent port."""
    async with (
        asyncio.timeout(_CONNECT_TIMEOUT_S),
        rpc(address, connection_args=credentials) as peer,
    ):
        if (kind := (await peer.identity())["type"]) != "Scheduler":
            raise DuelhallError(f"it is a {kind}")


def _why_unreachable(address: str, error: Exception) -> str:
    causes: list[BaseException] = [error]
    while earlier := causes[-1].__cause__:
        causes.append(earlier)
    if any(isinstance(cause, ssl.SSLError) for cause in causes):
        return f"the scheduler at {address} has another key than this machine, or has no TLS"
    message = f"no Dask scheduler answers at {address}"
    if isinstance(error, CommClosedError):
        return f"{message}: it hung up, as one does that wants tls:// and the cluster's key"
    return f"{message}: {error}" if str(error) and not isinstance(error, OSError) else message


@contextmanager
def _dask_silenced() -> Iterator[None]:
    """Hide Dask's tracebacks and tables about failures that are reported here in one line."""
    with ExitStack() as restore:
        for log in map(logging.getLogger, ("distributed", "distributed.client", "tornado")):
            restore.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL + 1)
        restore.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", module="distributed")
        yield
