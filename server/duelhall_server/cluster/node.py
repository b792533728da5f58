"""Makes a server one node of several: keeps its lease, and carries its packets over NATS."""

import asyncio
import contextlib
import logging
import math
from collections import deque

import msgspec
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from duelhall_protocol import Refusal
from duelhall_server.cluster.broker import Broker
from duelhall_server.cluster.lease import Lease
from duelhall_server.cluster.shared_limits import SharedLimits
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.settings import Settings
from duelhall_server.core.tasks import BackgroundTasks, PeriodicTask
from duelhall_server.db.database import Database
from duelhall_server.db.errors import CannotOpenError, cause_of
from duelhall_server.db.opening import explain_errors
from duelhall_server.db.postgresql.leases import Membership
from duelhall_server.rpc.peers import Peers
from duelhall_server.rpc.stream import Packet

log = logging.getLogger(__name__)

# Durations, in leases.
_HEARTBEAT_INTERVAL = 1 / 20
_RENEWAL_INTERVAL = 1 / 10
_SILENCE_TIMEOUT = 1 / 8
_LEAVE_TIMEOUT = 1 / 2
# These are longer than it takes to evict a dead node, whose silence is no fault of this one.
_PARTITION_TIMEOUT = 2
_JOIN_TIMEOUT = 3

# A packet costs far more than its contents. So it waits for this many passes of the event loop, in
# which the work that is already under way adds its messages. An idle loop makes them at once.
_PASSES_BEFORE_SENDING = 2

# The most that a message holds beside its packet's data.
_HEADER_BYTES = 64

# Notices that are sent in place of a packet.
_MEMBERSHIP_CHANGED = None
_YOU_ARE_EVICTED = False


class Node:
    """A server's membership of a cluster. Call `connect`, then `join`, and at the end `leave`."""

    def __init__(self, settings: Settings, engine: Engine) -> None:
        assert settings.nats
        self._lease_s = settings.lease_ms / 1000
        self._engine = engine
        self._broker = Broker(settings.nats, settings.nats_password, settings.ca_file)
        self._lease = Lease(engine, self._lease_s)
        self._tasks = BackgroundTasks()
        self._renewal = PeriodicTask(self._try_renewal, self._lease_s * _RENEWAL_INTERVAL)
        self._newcomers: set[int] = set()
        """Nodes that have been heard but are not yet peers. A member that has never been heard is
        no peer, so one on the wrong NATS holds up nobody."""

        self._departed: deque[int] = deque(maxlen=1000)
        self._has_joined = self._may_lead = self._is_renewal_failing = False
        self._in_contact_at = math.inf
        self.database = Database(engine, settings.storage_ms, self._lease.node)
        self._stalls = self.database.stalls
        self.peers = Peers(self._lease.node, 2 * max(settings.storage_ms, settings.lease_ms))
        self.peers.on_join.append(self._on_peer_joined)
        self.peers.on_leave.append(self._on_peer_left)
        self.retired = asyncio.Event()
        """Set once the others go on without this node. All that it holds is then out of date."""

    async def connect(self) -> None:
        """Connect to NATS and take a lease, or raise a `CannotOpenError`."""
        await self._broker.connect(self._lease_s)
        await self._broker.subscribe(self.peers.node_id, self._receive)
        with explain_errors(self._engine):
            await self._lease.take()
        self._tasks.start(self._renewal.run())

    async def join(self, limiter: Limiter) -> None:
        """Greet the other nodes, and return once this one knows all that they do."""
        self._tasks.start(SharedLimits(self.peers, limiter).task.run())
        self._tasks.start(self._send_packets())
        self._tasks.start(self._send_heartbeats())
        with explain_errors(self._engine):
            members = await self._lease.renew([], cut_off=False, may_lead=False)
        self.peers.set_members(members.nodes, members.leader)
        self._has_joined = True
        try:
            async with asyncio.timeout(self._lease_s * _JOIN_TIMEOUT):
                await self.peers.sync()
        except (Refusal, TimeoutError):
            message = "the other nodes of this database do not answer; give them the same --nats"
            raise CannotOpenError(message) from None
        self._may_lead = True
        await self._renewal.run_now()

    async def leave(self) -> None:
        """Finish the calls in progress and release the lease, so the others take over at once."""
        self._may_lead = False
        timeout_s = self._lease_s * _LEAVE_TIMEOUT
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(0 if self.retired.is_set() else timeout_s):
                await self.peers.drain()
                await self.peers.sync()
        await self._tasks.stop()
        with contextlib.suppress(TimeoutError, SQLAlchemyError):
            async with asyncio.timeout(timeout_s):
                await self._lease.release()
        self.peers.flush_all()
        for node, packet in self.peers.packets():
            await self._send(node, packet)
        await self._announce_membership_change()
        await self.peers.close()
        await self._broker.close()
        self._lease.close()

    # Membership

    async def _try_renewal(self) -> None:
        try:
            await self._renew()
            self._is_renewal_failing = False
        except SQLAlchemyError as error:
            if not self._is_renewal_failing:
                log.warning("the lease cannot be renewed: %s", cause_of(error))
            self._is_renewal_failing = True

    async def _renew(self) -> None:
        """Renew the lease, and bring the peers and the leader into line with the database."""
        peers, cut_off = self.peers, not self._broker.is_connected
        members = await self._lease.renew(
            list(peers.streams), cut_off=cut_off, may_lead=self._may_lead
        )
        if peers.node_id not in members.nodes:
            self._retire("its lease has run out")
        elif self._is_partitioned(members):
            self._retire("it cannot reach the others through NATS")
        elif self._has_joined and not self.retired.is_set():
            is_promoted = members.leader == peers.node_id != peers.leader
            heard = {peers.node_id, *peers.streams, *self._newcomers}
            peers.set_members(members.nodes & heard, members.leader)
            self._newcomers -= peers.streams.keys()
            if members.leader:
                self._stalls.clear(self)
            else:  # A request to the lobby waits for a leader, and its socket's moves behind it.
                self._stalls.stall_after(self, 0)
            if is_promoted:
                await self._announce_membership_change()

    def _is_partitioned(self, members: Membership) -> bool:
        """Return whether this node has been on the losing side of a partition for too long.

        When NATS is down for all, all wait for it. When it parts them, the leader's side goes on,
        unless the leader has lost NATS and others have not.
        """
        peers, now = self.peers, asyncio.get_running_loop().time()
        if members.leader == peers.node_id:
            is_apart = peers.node_id in members.cut_off and members.cut_off != members.nodes
        elif members.leader in peers.streams and members.leader not in members.cut_off:
            is_apart = peers.silence_s(members.leader) > self._lease_s * _SILENCE_TIMEOUT
        else:
            is_apart = False
        if not (is_apart and self._lease.is_steady):
            self._in_contact_at = now
        return now - self._in_contact_at > self._lease_s * _PARTITION_TIMEOUT

    def _retire(self, reason: str) -> None:
        if not (self.retired.is_set() or self.peers.is_leaving):
            log.warning("this node is out of the service: %s", reason, extra={"event": "retired"})
            self.retired.set()

    async def _announce_membership_change(self) -> None:
        for node in list(self.peers.streams):
            await self._send(node, _MEMBERSHIP_CHANGED)

    def _on_peer_joined(self, node: int) -> None:
        self._expect_heartbeat(node)
        log.info("node %d is there", node, extra={"event": "node_joined"})

    def _on_peer_left(self, node: int) -> None:
        self._departed.append(node)
        self._stalls.clear(node)
        log.info("node %d has gone", node, extra={"event": "node_left"})

    # Packets

    async def _send_heartbeats(self) -> None:
        while True:
            await asyncio.sleep(self._lease_s * _HEARTBEAT_INTERVAL)
            self.peers.heartbeat()

    async def _send_packets(self) -> None:
        while await self.peers.has_packets.wait():
            for _ in range(_PASSES_BEFORE_SENDING):
                await asyncio.sleep(0)
            for node, packet in self.peers.packets():
                await self._send(node, packet)

    async def _send(self, node: int, packet: Packet | bool | None) -> None:
        """Send a packet or a notice, with this node's id and whether its play is stalled."""
        # A stall for another node's silence is left out, or two would keep each other stalled.
        is_stalled = any(cause not in self.peers.streams for cause in self._stalls.causes())
        max_bytes = self._broker.max_payload - _HEADER_BYTES
        for part in packet.split(max_bytes) if isinstance(packet, Packet) else [packet]:
            message = msgspec.msgpack.encode((self.peers.node_id, part, is_stalled))
            await self._broker.send(node, message)

    def _receive(self, data: bytes) -> None:
        node, packet, is_stalled = msgspec.msgpack.decode(data)
        if packet is _YOU_ARE_EVICTED:
            self._retire("its lease has run out")
        elif packet and node in self.peers.streams:
            self._expect_heartbeat(node, is_stalled)
            self.peers.receive(node, Packet(*packet))
        elif node in self._departed:
            # Tell it that it is evicted, as it may be unable to read that in the database.
            self._tasks.start(self._send(node, _YOU_ARE_EVICTED))
        else:
            self._newcomers |= {node} - self.peers.streams.keys()
            self._renewal.wake()

    def _expect_heartbeat(self, node: int, is_stalled: bool = False) -> None:
        """Stop the clocks while a peer is silent or stalled, as any move may be waiting on it."""
        self._stalls.stall_after(node, 0 if is_stalled else self._lease_s * _SILENCE_TIMEOUT)
