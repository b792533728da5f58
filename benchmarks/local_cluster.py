"""Runs a cluster of nodes on loopback, each in a process of its own."""

import asyncio
import contextlib
from typing import Self

import httpx
from prometheus_client.parser import text_string_to_metric_families

from duelhall_ops.bench.server_process import Server, temporary_server


class LocalCluster:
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
        """Return one of a node's metrics, or None while the node is not listening."""
        try:
            text = (await self._http.get(f"{node.url}/metrics")).text
        except httpx.TransportError:
            return None
        families = text_string_to_metric_families(text)
        return next(each.samples[0].value for each in families if each.name == name)

    async def pick(self, *, leader: bool) -> Server:
        """Wait until there is a leader. Return it, or with `leader=False` another node."""
        while True:
            is_leader = [bool(await self.gauge(node, "duelhall_hosting")) for node in self.nodes]
            if any(is_leader):
                return self.nodes[is_leader.index(leader)]
            await asyncio.sleep(0.1)

    async def wait_for_node_count(self, nodes: int, except_for: Server | None = None) -> None:
        """Wait until every node reports that the cluster has `nodes` members."""
        async with asyncio.timeout(120):
            for node in self.nodes:
                while node is not except_for and await self.gauge(node, "duelhall_nodes") != nodes:  # noqa: ASYNC110
                    await asyncio.sleep(0.1)
