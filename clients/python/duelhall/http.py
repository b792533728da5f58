"""The server's address, and its HTTP routes."""

import asyncio
import json
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import httpx

from duelhall.errors import Disconnected
from duelhall.tls import client_context, tls_remedy
from duelhall_protocol import Code, DuelhallError, Refusal

DEFAULT_URL = "http://127.0.0.1:8765"

CONNECT_SECONDS = 15
ANSWER_SECONDS = 300
"""Long, as a sign-in waits its turn behind those of a whole class."""


def base_url(url: str) -> str:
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
    return "ws" + base_url(url).removeprefix("http") + "/ws"


def is_local(url: str) -> bool:
    """A proxy cannot reach this machine's loopback, and has no business seeing the token."""
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def reaching(url: str) -> dict[str, Any]:
    """httpx's arguments for a server at this address."""
    return {"trust_env": not is_local(url), "verify": client_context()}


def is_readable_on_the_way(url: str) -> bool:
    return urlsplit(base_url(url)).scheme == "http" and not is_local(base_url(url))


def read_answer(status: int, content: bytes) -> Any:
    """The JSON of an answer, or the refusal that it holds."""
    try:
        body: Any = json.loads(content) if content else None
        if status < 300:
            return body
        raise Refusal(body["code"], body["message"], body.get("retry_after_ms"))
    except (ValueError, KeyError, TypeError):
        # Most likely a proxy, while the server behind it is down.
        message = f"what answered with HTTP {status} is not a Duelhall server"
        raise Refusal(Code.UNAVAILABLE, message) from None


def unreachable(url: str, problem: httpx.TransportError) -> Disconnected:
    """The error for a request that got no answer. Many of httpx's own have no text."""
    if isinstance(problem, httpx.ConnectTimeout):
        cause = "the connection timed out"
    elif isinstance(problem, httpx.TimeoutException):
        cause = "it took the connection, but did not answer in time"
    elif isinstance(problem, httpx.ReadError | httpx.WriteError | httpx.RemoteProtocolError):
        cause = "the connection was lost before the answer came"
    else:
        cause = str(problem) or type(problem).__name__
    return Disconnected(f"cannot reach {url}: {cause}{tls_remedy(problem)}")


class Http:
    def __init__(self, url: str, token: str | None = None) -> None:
        self._url = base_url(url)
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._client = httpx.AsyncClient(
            base_url=f"{self._url}/api/v1",
            headers=headers,
            timeout=httpx.Timeout(ANSWER_SECONDS, connect=CONNECT_SECONDS),
            **reaching(self._url),
        )

    async def request(self, method: str, path: str, body: object = None) -> Any:
        """`path` is under /api/v1."""
        try:
            answer = await self._client.request(method, path, json=body)
        except httpx.TransportError as problem:
            raise unreachable(self._url, problem) from None
        return read_answer(answer.status_code, answer.content)

    async def close(self) -> None:
        await self._client.aclose()


def ask_once(url: str, token: str | None, method: str, path: str, body: object = None) -> Any:
    """For a command that has no event loop."""

    async def ask() -> Any:
        http = Http(url, token)
        try:
            return await http.request(method, path, body)
        finally:
            await http.close()

    return asyncio.run(ask())
