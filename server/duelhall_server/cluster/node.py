"""Makes a server one node of several: keeps its lease, and carries its packets."""

import asyncio
import contextlib
import logging
import math
from collections import deque

import msgpack
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from duelhall_protocol import Refusal
from duelhall_server.cluster.broker import Broker
from duelhall_server.cluster.lease import Lease
from duelhall_server.core.settings import Settings
from duelhall_server.core.tasks import BackgroundTasks, PeriodicTask
from duelhall_server.db.database import Database
from duelhall_server.db.errors import CannotOpenError, cause_of
from duelhall_server.db.leases import Membership
from duelhall_server.db.opening import explain_errors
from duelhall_server.rpc.peers import Peers
from duelhall_server.rpc.stream import Packet

log = logging.getLogger(__name__)

# As shares of a lease.
_BEAT = 1 / 20
_QUIET = 1 / 8
_RENEWAL = 1 / 10
_FAREWELL = 1 / 2
# Each is longer than it takes to evict a dead node, whose silence is no fault of this one.
_APART = 2
_MEETING = 3

# The most that a message holds beside its packet's data.
_HEADER_BYTES = 64

# In place of a packet.
_READ_THE_ROLL = None
_YOU_ARE_OUT = False


class Node:
    def __init__(self, settings: Settings, engine: Engine) -> None:
        assert settings.nats
        self._seconds = settings.lease_ms / 1000
        self._engine = engine
        self._broker = Broker(settings.nats, settings.nats_password, settings.ca_file)
        self._lease = Lease(engine, self._seconds)
        self._tasks = BackgroundTasks()
        self._renewal = PeriodicTask(self._renew, self._seconds * _RENEWAL)
        self._callers: set[int] = set()
        """A newcomer counts once it has been heard, so one on the wrong NATS holds up nobody."""

        self._has_met = self._would_host = self._has_failed = False
        self._gone: deque[int] = deque(maxlen=1000)
        self._in_touch_at = math.inf
        self.database = Database(engine, settings.storage_ms, self._lease.node)
        self._stalls = self.database.stalls
        self.peers = Peers(self._lease.node, 2 * max(settings.storage_ms, settings.lease_ms))
        self.peers.on_join.append(self._note_join)
        self.peers.on_leave.append(self._note_leave)
        self.retired = asyncio.Event()
        """Set once the others go on without it. All that it holds is then out of date."""

    async def enter(self) -> None:
        await self._broker.connect(self._seconds)
        await self._broker.listen(self.peers.node_id, self._hear)
        with explain_errors(self._engine):
            await self._lease.take()
        self._tasks.start(self._renewal.run())

    async def meet(self) -> None:
        """Returns once it knows all that the others do."""
        self._tasks.start(self._send())
        self._tasks.start(self._beat())
        with explain_errors(self._engine):
            roll = await self._lease.renew([], cut_off=False, would_host=False)
        self.peers.meet(roll.nodes, roll.host)
        self._has_met = True
        try:
            async with asyncio.timeout(self._seconds * _MEETING):
                await self.peers.sync()
        except (Refusal, TimeoutError):
            message = "the other nodes of this database do not answer; give them the same --nats"
            raise CannotOpenError(message) from None
        self._would_host = True
        await self._renewal.run_now()

    async def leave(self) -> None:
        """Hands everything over at once, where a crash leaves it to the end of the lease."""
        self._would_host = False
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(0 if self.retired.is_set() else self._seconds * _FAREWELL):
                await self.peers.finish()
                await self.peers.sync()
        await self._tasks.stop()
        with contextlib.suppress(TimeoutError, SQLAlchemyError):
            async with asyncio.timeout(self._seconds * _FAREWELL):
                await self._lease.release()
        self.peers.hurry_all()
        for node, packet in self.peers.packets():
            await self._post(node, packet)
        for node in list(self.peers.streams):
            await self._post(node, _READ_THE_ROLL)
        await self.peers.close()
        await self._broker.close()
        self._lease.close()

    async def _renew(self) -> None:
        try:
            await self._read_roll()
            self._has_failed = False
        except SQLAlchemyError as problem:
            if not self._has_failed:
                log.warning("the lease cannot be renewed: %s", cause_of(problem))
            self._has_failed = True

    async def _read_roll(self) -> None:
        peers, cut_off = self.peers, not self._broker.is_connected
        roll = await self._lease.renew(
            list(peers.streams), cut_off=cut_off, would_host=self._would_host
        )
        if peers.node_id not in roll.nodes:
            self._retire("its lease has run out")
        elif self._is_left_out(roll):
            self._retire("it cannot reach the others through NATS")
        elif self._has_met and not self.retired.is_set():
            is_promoted = roll.host == peers.node_id != peers.leader
            peers.meet(roll.nodes & {peers.node_id, *peers.streams, *self._callers}, roll.host)
            self._callers -= peers.streams.keys()
            if roll.host:
                self._stalls.over(self)
            else:  # A request to the lobby waits for a host, and its socket's moves behind it.
                self._stalls.expect(self, 0)
            for node in list(peers.streams) if is_promoted else ():
                await self._post(node, _READ_THE_ROLL)

    def _is_left_out(self, roll: Membership) -> bool:
        """When NATS is down, all wait for it. When it parts them, the host's side goes on."""
        peers, now = self.peers, asyncio.get_running_loop().time()
        if roll.host == peers.node_id:
            is_apart = peers.node_id in roll.cut_off and roll.cut_off != roll.nodes
        elif roll.host in peers.streams and roll.host not in roll.cut_off:
            is_apart = peers.silence(roll.host) > self._seconds * _QUIET
        else:
            is_apart = False
        if not (is_apart and self._lease.is_steady):
            self._in_touch_at = now
        return now - self._in_touch_at > self._seconds * _APART

    def _retire(self, why: str) -> None:
        if not (self.retired.is_set() or self.peers.is_leaving):
            log.warning("this node is out of the service: %s", why, extra={"event": "retired"})
            self.retired.set()

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(self._seconds * _BEAT)
            self.peers.beat()
            self._broker.unstick()

    async def _send(self) -> None:
        while await self.peers.has_packets.wait():
            for node, packet in self.peers.packets():
                await self._post(node, packet)

    async def _post(self, node: int, packet: Packet | bool | None) -> None:
        # Not for another node's silence, or two would keep each other stalled.
        is_stuck = any(cause not in self.peers.streams for cause in self._stalls.causes())
        room = self._broker.max_payload - _HEADER_BYTES
        for part in packet.split(room) if isinstance(packet, Packet) else [packet]:
            await self._broker.send(node, msgpack.packb((self.peers.node_id, part, is_stuck)))

    def _hear(self, data: bytes) -> None:
        node, packet, is_stuck = msgpack.unpackb(data)
        if packet is _YOU_ARE_OUT:
            self._retire("its lease has run out")
        elif packet and node in self.peers.streams:
            self._expect_word(node, is_stuck)
            self.peers.hear(node, Packet(*packet))
        elif node in self._gone:
            # It may be unable to reach the database, and would never find out.
            self._tasks.start(self._post(node, _YOU_ARE_OUT))
        else:
            self._callers |= {node} - self.peers.streams.keys()
            self._renewal.wake()

    def _expect_word(self, node: int, is_stuck: bool = False) -> None:
        # While a node is silent or stalled, any player's move may be waiting on it.
        self._stalls.expect(node, 0 if is_stuck else self._seconds * _QUIET)

    def _note_join(self, node: int) -> None:
        self._expect_word(node)
        log.info("node %d is there", node, extra={"event": "node_joined"})

    def _note_leave(self, node: int) -> None:
        self._gone.append(node)
        self._stalls.over(node)
        log.info("node %d has gone", node, extra={"event": "node_left"})
