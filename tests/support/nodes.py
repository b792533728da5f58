"""Several real nodes in the test's own process, which a test uses as it would one server."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack

from duelhall_ops.serve.judge_process import ProcessJudge
from duelhall_server.app.server import run_server
from duelhall_server.core.settings import Settings
from tests.support.server import Server
from tests.support.wire import until


class Node:
    """One node, which keeps its port through a restart."""

    def __init__(self, settings, games, judge=None):
        self.settings = {**settings, "port": 0}
        self.games = games
        self.judge = judge or ProcessJudge()
        self.application = None
        self._running = AsyncExitStack()

    async def start(self):
        running = run_server(Settings(**self.settings), self.games, judge=self.judge)
        server = await self._running.enter_async_context(running)
        self.url, self.application, self.engine, _, self.retired = server
        self.settings["port"] = int(self.url.rpartition(":")[2])

    async def stop(self):
        await self._running.aclose()


class Nodes(Server):
    """Each new name connects to the next node, as does each further connection of one name.

    HTTP goes to the last node, while the first is the leader.
    """

    def __init__(self, db, nats, games=None, count=2, judge=None, **settings):
        super().__init__(db, games)
        settings |= {"db": db, "nats": nats}
        self.nodes = [Node(settings, games, judge) for _ in range(count)]
        self._next_node = Counter()

    async def start(self, **changed_settings):
        for node in self.nodes:
            node.settings |= changed_settings
            node.games = self.games
            await node.start()
            await self.leader()
        self.application, self.engine, self.url = self.nodes[0].application, node.engine, node.url

    async def stop(self):
        await asyncio.gather(*(node.stop() for node in self.nodes))

    async def leader(self):
        """Wait until a node that is not stopping has opened the lobby, and return that node."""

        def is_leader(node):
            application = node.application
            return application and not application.is_draining and application.lobby.is_open

        return await until(lambda: next(filter(is_leader, self.nodes), None))

    async def socket(self, codec="json", name=None, on=None, **arguments):
        self._next_node.setdefault(name, len(self._next_node))
        self._next_node[name] += 1
        node = on or self.nodes[self._next_node[name] % len(self.nodes)]
        socket = await super().socket(codec, name, url=node.url, **arguments)
        socket.node, socket.settle = node, self.settle
        return socket

    async def connect_to(self, node, name=None, **hello):
        self._next_node[name] = self.nodes.index(node) - 1
        return await self.connect(name, **hello)

    async def settle(self):
        """Wait until nothing is on its way between nodes."""
        for _ in range(2):
            await asyncio.gather(*(node.application.peers.sync() for node in self.nodes))
