"""Several real nodes in the test's own process, which a test uses as it would one server."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack

from duelhall_server.app.server import run_server
from duelhall_server.core.settings import Settings
from tests.support.server import Server
from tests.support.wire import eventually


class Node:
    def __init__(self, settings, games):
        self.settings = {**settings, "port": 0}
        self.games = games
        self._running = AsyncExitStack()

    async def start(self):
        running = run_server(Settings(**self.settings), self.games)
        (
            self.url,
            self.application,
            self.engine,
            _,
            self.retired,
        ) = await self._running.enter_async_context(running)
        self.settings["port"] = int(self.url.rpartition(":")[2])

    async def stop(self):
        await self._running.aclose()


class Nodes(Server):
    """Each new name connects to the next node, as does each further connection of one name.

    HTTP goes to the last node, while the first keeps the lobby.
    """

    def __init__(self, db, nats, games=None, count=2, **settings):
        super().__init__(db, games)
        self.nodes = [Node({"db": db, "nats": nats, **settings}, games) for _ in range(count)]
        self._turns = Counter()

    async def start(self):
        for node in self.nodes:
            node.games = self.games
            await node.start()
            await self.host()
        self.application, self.engine, self.url = self.nodes[0].application, node.engine, node.url

    async def stop(self):
        await asyncio.gather(*(node.stop() for node in self.nodes))

    async def host(self):
        """The node that keeps the lobby, once there is one."""

        async def found():
            serving = [
                n for n in self.nodes if hasattr(n, "application") and not n.application.is_draining
            ]
            return next((node for node in serving if node.application.lobby.is_open), None)

        return await eventually(found)

    async def socket(self, codec="json", name=None, on=None, **arguments):
        self._turns.setdefault(name, len(self._turns))
        self._turns[name] += 1
        node = on or self.nodes[self._turns[name] % len(self.nodes)]
        socket = await super().socket(codec, name, url=node.url, **arguments)
        socket.node, socket.settle = node, self.settle
        return socket

    async def connect_to(self, node, name=None, **hello):
        self._turns[name] = self.nodes.index(node) - 1
        return await self.connect(name, **hello)

    async def settle(self):
        """Until nothing is on its way between nodes."""
        for _ in range(2):
            await asyncio.gather(*(node.application.peers.sync() for node in self.nodes))
