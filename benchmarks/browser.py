"""An HTTP client that connects as a browser does, for `classroom.py`.

It is written by hand because httpx would use more CPU time than the server under test.
"""

import asyncio
import json
from typing import Any
from urllib.parse import urlsplit

from duelhall.http import parse_response

CONNECTIONS = 6

_Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Browser:
    """Sends up to six requests at once, on connections that it keeps open."""

    def __init__(self, url: str) -> None:
        self._address = urlsplit(url)
        self._slots = asyncio.Semaphore(CONNECTIONS)
        self._idle: list[_Streams] = []
        self.token: str | None = None

    async def api(self, method: str, path: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        content = b"" if body is None else json.dumps(body).encode()
        return parse_response(*await self._request(method, f"/api/v1{path}", headers, content))

    async def fetch(self, path: str) -> None:
        status, content = await self._request("GET", path, {"Accept-Encoding": "gzip"}, b"")
        if status != 200:
            parse_response(status, content)

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()

    async def _request(
        self, method: str, path: str, headers: dict[str, str], body: bytes
    ) -> tuple[int, bytes]:
        headers |= {"Host": self._address.netloc, "Content-Length": str(len(body))}
        headers["Content-Type"] = "application/json"
        lines = [f"{method} {path} HTTP/1.1", *map(": ".join, headers.items()), "", ""]
        request = "\r\n".join(lines).encode() + body
        async with self._slots:
            while self._idle:
                try:
                    return await self._exchange(self._idle.pop(), request)
                except (ConnectionError, asyncio.IncompleteReadError):
                    continue  # The server closes a connection that has been idle.
            fresh = await asyncio.open_connection(self._address.hostname, self._address.port)
            return await self._exchange(fresh, request)

    async def _exchange(self, streams: _Streams, request: bytes) -> tuple[int, bytes]:
        reader, writer = streams
        try:
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            length = int(head.partition(b"content-length:")[2].split()[0])
            content = await reader.readexactly(length)
        except BaseException:
            writer.close()
            raise
        self._idle.append(streams)
        return int(head.split()[1]), content
