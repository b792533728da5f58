"""Checks a server's address, and calls its HTTP API."""

import asyncio
import copy
import json
from ipaddress import ip_address
from typing import Any, Self
from urllib.parse import urlsplit

import httpx

from duelhall.errors import Disconnected
from duelhall.tls import client_context, tls_hint
from duelhall_protocol import Code, DuelhallError, Refusal

DEFAULT_URL = "http://127.0.0.1:8765"

CONNECT_TIMEOUT_S = 15
RESPONSE_TIMEOUT_S = 300
"""This timeout is long because a sign-in may be queued behind those of a whole class."""


def base_url(url: str) -> str:
    """Return a server's address without a final slash. Raise `DuelhallError` if it is none."""
    url = url.strip().rstrip("/")
    if "@" in url:  # First, as the other errors quote the address.
        raise DuelhallError("a server's address takes no name or password; see `duelhall login`")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise DuelhallError(f"{url!r} is not a server's address, such as {DEFAULT_URL}")
    if parts.path or parts.query or parts.fragment:
        root = f"{parts.scheme}://{parts.netloc}"
        raise DuelhallError(f"a server cannot be under a sub-path, so its address is like {root}")
    return parts.geturl()


def socket_url(url: str) -> str:
    """Return the address of a server's websocket."""
    return "ws" + base_url(url).removeprefix("http") + "/ws"


def is_local(url: str) -> bool:
    """Return whether the address is on this machine's loopback."""
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def httpx_options(url: str) -> dict[str, Any]:
    """Return the proxy and TLS arguments of an httpx client for this address."""
    # A proxy cannot reach this machine's loopback, and must not see the token.
    return {"trust_env": not is_local(url), "verify": client_context()}


def is_unencrypted_remote(url: str) -> bool:
    """Return whether others on the network could read what is sent to this address."""
    return urlsplit(base_url(url)).scheme == "http" and not is_local(base_url(url))


def parse_response(status: int, content: bytes) -> Any:
    """Return the JSON body of a response, or raise the `Refusal` that it holds."""
    try:
        body: Any = json.loads(content) if content else None
        if status < 300:
            return body
        raise Refusal(body["code"], body["message"], body.get("retry_after_ms"))
    except (ValueError, KeyError, TypeError):
        # Most likely a proxy, while the server behind it is down.
        message = f"what answered with HTTP {status} is not a Duelhall server"
        raise Refusal(Code.UNAVAILABLE, message) from None


def unreachable_error(url: str, error: httpx.TransportError) -> Disconnected:
    """Return the error for a request that got no response. Many of httpx's own have no text."""
    if isinstance(error, httpx.ConnectTimeout):
        cause = "the connection timed out"
    elif isinstance(error, httpx.TimeoutException):
        cause = "it took the connection, but did not answer in time"
    elif isinstance(error, httpx.ReadError | httpx.WriteError | httpx.RemoteProtocolError):
        cause = "the connection was lost before the answer came"
    else:
        cause = str(error) or type(error).__name__
    return Disconnected(f"cannot reach {url}: {cause}{tls_hint(error)}")


class HttpClient:
    """A client of one server's HTTP API."""

    def __init__(self, url: str, token: str | None = None) -> None:
        self._url = base_url(url)
        self._token = token
        self._client = httpx.AsyncClient(
            base_url=f"{self._url}/api/v1",
            timeout=httpx.Timeout(RESPONSE_TIMEOUT_S, connect=CONNECT_TIMEOUT_S),
            **httpx_options(self._url),
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def with_token(self, token: str) -> Self:
        """Return a client for another token that shares this one's connections, and its end."""
        other = copy.copy(self)
        other._token = token
        return other

    async def request(self, method: str, path: str, body: object = None) -> Any:
        """Call a path under /api/v1 and return the JSON. Raise `Refusal` or `Disconnected`."""
        response = await self._send(method, path, body)
        return parse_response(response.status_code, response.content)

    async def download(self, path: str) -> bytes:
        """Get a path under /api/v1 and return its bytes. It fails as `request` does."""
        response = await self._send("GET", path, None)
        if not response.is_success:
            parse_response(response.status_code, response.content)
        return response.content

    async def close(self) -> None:
        await self._client.aclose()

    async def _send(self, method: str, path: str, body: object) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
        try:
            return await self._client.request(method, path, json=body, headers=headers)
        except httpx.TransportError as error:
            raise unreachable_error(self._url, error) from None


async def request(url: str, token: str | None, method: str, path: str, body: object = None) -> Any:
    """Make one request, as `HttpClient.request` does, on a connection of its own."""
    async with HttpClient(url, token) as http:
        return await http.request(method, path, body)


def request_once(url: str, token: str | None, method: str, path: str, body: object = None) -> Any:
    """Make one request from code that has no event loop."""
    return asyncio.run(request(url, token, method, path, body))
