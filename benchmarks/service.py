"""Nodes in processes of their own, on loopback."""

import asyncio
import contextlib
from typing import Self

import httpx
from prometheus_client.parser import text_string_to_metric_families

from duelhall_ops.bench.server_process import Server, temporary_server


class Service:
    def __init__(self, db: str, nats: str | None, **settings: str) -> None:
        self._db = db
        self._settings = {"nats": nats or "", "no_rate_limits": "1", **settings}
        self._stack = contextlib.AsyncExitStack()
        self._http = httpx.AsyncClient(trust_env=False, timeout=60)
        self.nodes: list[Server] = []

    async def __aenter__(self) -> Self:
        await self._stack.enter_async_context(self._http)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def add(self) -> Server:
        node = await self._stack.enter_async_context(temporary_server(self._db, self._settings))
        self.nodes.append(node)
        return node

    async def gauge(self, node: Server, name: str) -> float | None:
        """None while it does not listen."""
        try:
            text = (await self._http.get(f"{node.url}/metrics")).text
        except httpx.TransportError:
            return None
        families = text_string_to_metric_families(text)
        return next(each.samples[0].value for each in families if each.name == name)

    async def pick(self, *, host: bool) -> Server:
        """The node that keeps the lobby, or another."""
        while True:
            hosting = [bool(await self.gauge(node, "duelhall_hosting")) for node in self.nodes]
            if any(hosting):
                return self.nodes[hosting.index(host)]
            await asyncio.sleep(0.1)

    async def until_they_count(self, nodes: int, but: Server | None = None) -> None:
        async with asyncio.timeout(120):
            for node in self.nodes:
                while node is not but and await self.gauge(node, "duelhall_nodes") != nodes:  # noqa: ASYNC110
                    await asyncio.sleep(0.1)
