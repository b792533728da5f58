"""Makes `server` two nodes on PostgreSQL, and gives tests a network that they can break."""

from functools import partial

import msgpack
import pytest
from sqlalchemy.exc import OperationalError

from duelhall_server.cluster.broker import Broker
from duelhall_server.cluster.lease import Lease
from tests.support.nodes import Nodes


@pytest.fixture
def db_url(postgres, migrated_template, starts_migrated):
    with postgres.database(migrated_template if starts_migrated else "template1") as url:
        yield url


@pytest.fixture
def make_server(nats):
    return partial(Nodes, nats=nats.url)


class Network:
    """Which packets are lost, and which nodes cannot reach NATS or renew their leases."""

    def __init__(self):
        self.loses = lambda: False
        self.without_nats = set()
        self.without_lease = set()

    def isolate(self, node):
        """Make a node dead to the others, while it runs on unaware."""
        self.without_nats.add(node.application.peers.node_id)
        self.without_lease.add(node.application.peers.node_id)


@pytest.fixture
def network(monkeypatch):
    network, send, run = Network(), Broker.send, Lease._run

    async def unreliable(broker, node, data):
        if not ({node, msgpack.unpackb(data)[0]} & network.without_nats or network.loses()):
            await send(broker, node, data)

    async def failing(lease, query):
        if lease.node in network.without_lease:
            raise OperationalError("", None, OSError("no route"))
        return await run(lease, query)

    monkeypatch.setattr(Broker, "send", unreliable)
    monkeypatch.setattr(Lease, "_run", failing)
    return network
