"""Calls procedures on other nodes, or on this one. Messages between two nodes keep their order."""

import asyncio
import contextlib
import inspect
import itertools
import logging
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

import msgpack
from pydantic import BaseModel, validate_call

from duelhall_protocol import Code, Refusal
from duelhall_server.core.outcomes import OnDone, future_of, report_outcome
from duelhall_server.core.tasks import BackgroundTasks
from duelhall_server.rpc.stream import Packet, ReliableStream

log = logging.getLogger(__name__)

A = TypeVarTuple("A")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

STANDALONE = 0
"""The node id of a server that runs alone."""

RPC_VERSION = 2
"""Nodes must agree on this. Raise it when a procedure's name, arguments or answer change."""

_BATCH_DELAY_S = 0.05
_RETRY_INTERVAL_S = 0.05

# A message is (name, call id, arguments), where the id is 0 if no reply is wanted. A reply has one
# of these in place of the name.
_ANSWER, _REFUSED, _WRONG_NODE, _FAILED = range(4)


def procedure(name: str) -> Callable[[F], F]:
    """Give a method the name by which other nodes call it."""

    def set_name(method: F) -> F:
        vars(method)["procedure_name"] = name
        return method

    return set_name


def name_of(method: Any) -> str:
    """Return the name that `@procedure` gave a method."""
    name: str = method.procedure_name
    return name


@cache
def _validate_once(function: Callable[..., Any]) -> Callable[..., Any]:
    return validate_call(function)


def _validated(method: Callable[..., Any]) -> Callable[..., Any]:
    """Return the method with its arguments validated. All instances share that slow setup."""
    if inspect.ismethod(method):
        return partial(_validate_once(method.__func__), method.__self__)
    return validate_call(method)


class NodeLostError(Refusal):
    """The node left before it answered. It may have carried out the call."""

    def __init__(self) -> None:
        super().__init__(Code.UNAVAILABLE, "one of the servers has just stopped; try again")


class WrongNodeError(NodeLostError):
    """Nothing was done, because another node is responsible for it, or is about to be."""


class _PendingCall(NamedTuple):
    node: int
    on_done: OnDone[Any]


class Peers:
    """The other nodes, as this one can call them.

    It does no I/O: `cluster` carries its packets, and tells it which nodes there are.
    """

    def __init__(self, node_id: int = STANDALONE, timeout_ms: int = 10_000) -> None:
        self.node_id = node_id
        self.leader: int | None = node_id if node_id == STANDALONE else None
        """The node that runs the lobby, the ladders and the tournaments, if one does."""

        self.is_leader = asyncio.Event()
        self.streams: dict[int, ReliableStream] = {}
        self.has_packets = asyncio.Event()
        self.is_leaving = False
        self.on_join: list[Callable[[int], None]] = []
        self.on_leave: list[Callable[[int], None]] = []
        self._timeout_s = timeout_ms / 1000
        self._time = asyncio.get_running_loop().time
        self._procedures: dict[str, Callable[..., Any]] = {}
        self._unpackers: dict[int, msgpack.Unpacker] = {}
        self._nodes_to_flush: set[int] = set()
        self._batch_timer: asyncio.TimerHandle | None = None
        self._last_received_at: dict[int, float] = {}
        self._packer = msgpack.Packer(default=_to_plain_data)
        self._calls: dict[int, _PendingCall] = {}
        self._call_ids = itertools.count(1)
        self._serving = BackgroundTasks()
        self._replies_owed = 0
        self._is_drained = asyncio.Event()
        self.register(self._echo)

    def register(self, *procedures: Callable[..., Any]) -> None:
        """Let other nodes use these `@procedure` methods.

        A plain method is for `send` and `broadcast`, an async one for `call`, and one whose last
        parameter is `on_done` for `call_with_callback`. Arguments arrive as plain data, and are
        rebuilt according to the annotations.
        """
        if self.node_id == STANDALONE:
            return
        for method in procedures:
            validated = _validated(method)
            if inspect.iscoroutinefunction(method):
                validated = partial(self._run_in_task, validated)
            self._procedures[name_of(method)] = validated

    def is_member(self, node: int | None) -> bool:
        return node == self.node_id or node in self.streams

    def silence_s(self, node: int) -> float:
        """Return the seconds since the last packet from a node."""
        return self._time() - self._last_received_at[node]

    def send(self, node: int, method: Callable[[*A], None], *args: *A) -> None:
        """Run a procedure on a node without waiting. It arrives unless either node is lost."""
        if node == self.node_id:
            method(*args)
        else:
            self._write([node], name_of(method), 0, args)

    def broadcast(self, method: Callable[[*A], None], *args: *A) -> None:
        """Run a procedure on every other node without waiting."""
        if self.streams:
            self._write(self.streams, name_of(method), 0, args)

    def broadcast_batched(self, method: Callable[[*A], None], *args: *A) -> None:
        """Like `broadcast`, but only the leader is sent a packet at once.

        The others get it soon, or with their next packet: a packet costs far more than its
        contents.
        """
        if self.streams:
            data = self._packer.pack((name_of(method), 0, args))
            for stream in self.streams.values():
                stream.write(data)
            if self.leader in self.streams:
                self._flush([self.leader])
            if not self._batch_timer:
                loop = asyncio.get_running_loop()
                self._batch_timer = loop.call_later(_BATCH_DELAY_S, self.flush_all)

    async def broadcast_and_wait(self, method: Callable[[*A], None], *args: *A) -> None:
        """Run a procedure on every node, including this one, and wait until all have."""
        method(*args)
        self.broadcast(method, *args)
        await self.sync()

    def call(self, node: int, method: Callable[[*A], Awaitable[T]], *args: *A) -> Awaitable[T]:
        """Call a procedure on a node. Another node's answer comes back as plain data.

        Once sent, a call has no timeout, because it will be carried out unless the node is lost. It
        then raises `NodeLostError`.
        """
        if node == self.node_id:
            return method(*args)
        return future_of(partial(self._call_remote, node, name_of(method), args))

    def call_with_callback(
        self,
        node: int,
        method: Callable[[*A, OnDone[T]], None],
        args: tuple[*A],
        on_done: OnDone[T],
    ) -> None:
        """Like `call`, but with no task on either node: the outcome goes to `on_done`."""
        if node == self.node_id:
            method(*args, on_done)
        else:
            self._call_remote(node, name_of(method), args, on_done)

    async def call_others(self, method: Callable[[*A], Awaitable[None]], *args: *A) -> None:
        """Call a procedure on every other node and wait for all.

        A lost node is ignored, and any other error is raised.
        """
        if calls := [self.call(node, method, *args) for node in self.streams]:
            for outcome in await asyncio.gather(*calls, return_exceptions=True):
                if isinstance(outcome, BaseException) and not isinstance(outcome, NodeLostError):
                    raise outcome

    async def call_current(
        self,
        current_node: Callable[[], int | None],
        method: Callable[..., Awaitable[T]],
        *args: Any,
        retry_on: type[NodeLostError] = NodeLostError,
    ) -> T:
        """Call the node that `current_node()` names, retrying while that is None or changing.

        It retries after an error of class `retry_on`, and refuses with `unavailable` on timeout.
        """
        deadline = None
        while True:
            with contextlib.suppress(retry_on):
                if (node := current_node()) is not None:
                    return await self.call(node, method, *args)
            deadline = deadline or self._time() + self._timeout_s
            if self.is_leaving or self._time() > deadline:
                raise _unreachable_refusal()
            await asyncio.sleep(_RETRY_INTERVAL_S)

    def call_leader(self, method: Callable[[*A], Awaitable[T]], *args: *A) -> Awaitable[T]:
        """Call a procedure on the leader. It must be safe to repeat, as a new leader is retried."""
        return self.call_current(lambda: self.leader, method, *args)

    async def sync(self) -> None:
        """Wait until all that this node and each other one have sent each other has arrived."""
        await self.call_others(self._echo)

    def set_members(self, nodes: Collection[int], leader: int | None) -> None:
        """Record the current nodes and their leader. A node that has left never comes back."""
        if self.leader not in nodes:
            self.leader = None
        for node in self.streams.keys() - nodes:
            del self.streams[node], self._unpackers[node], self._last_received_at[node]
            _notify(self.on_leave, node)
            unanswered = [key for key, call in self._calls.items() if call.node == node]
            self._fail(unanswered, NodeLostError)
        for node in set(nodes) - self.streams.keys() - {self.node_id}:
            self.streams[node] = ReliableStream()
            self._unpackers[node] = msgpack.Unpacker(strict_map_key=False)
            self._last_received_at[node] = self._time()
            self._flush([node])
            _notify(self.on_join, node)
        self.leader = leader
        if leader == self.node_id:
            self.is_leader.set()

    def heartbeat(self) -> None:
        """Make a packet due to every node, so that it sees this one alive and notices any gap."""
        for stream in self.streams.values():
            stream.heartbeat()
        self.flush_all()

    def flush_all(self) -> None:
        """Make all that has been written due for sending, including batched broadcasts."""
        self._batch_timer = None
        self._flush(self.streams)

    def packets(self) -> Iterator[tuple[int, Packet]]:
        """Yield each packet that is due, with the node to send it to."""
        self.has_packets.clear()
        due, self._nodes_to_flush = self._nodes_to_flush, set()
        for node in due:
            for packet in self.streams[node].packets() if node in self.streams else ():
                yield node, packet

    def receive(self, node: int, packet: Packet) -> None:
        """Take in a packet from a node, and run the messages that it completes."""
        unpacker, self._last_received_at[node] = self._unpackers[node], self._time()
        if data := self.streams[node].receive(packet):
            unpacker.feed(data)
        if packet.wants_resend or not data:
            self._flush([node])
        for name, call_id, args in unpacker:
            try:
                self._dispatch(node, name, call_id, args)
            except Exception:
                log.exception("what another node said could not be done: %s", name)

    async def drain(self) -> None:
        """Take no more calls, and wait for those in progress."""
        self.is_leaving = True
        if self._replies_owed:
            await self._is_drained.wait()

    async def close(self) -> None:
        """Fail the calls that wait for an answer, and cancel those in progress."""
        self.is_leaving = True
        self.streams.clear()
        self._fail(list(self._calls), _unreachable_refusal)
        await self._serving.stop()

    @procedure("peers.echo")
    async def _echo(self) -> None:
        pass

    def _call_remote(self, node: int, name: str, args: object, on_done: OnDone[Any]) -> None:
        if node not in self.streams:
            on_done(WrongNodeError())
        elif self.silence_s(node) > self._timeout_s:
            on_done(_unreachable_refusal())
        else:
            call_id = next(self._call_ids)
            self._write([node], name, call_id, args)
            self._calls[call_id] = _PendingCall(node, on_done)

    def _write(self, nodes: Collection[int], name: str | int, call_id: int, args: object) -> None:
        data = self._packer.pack((name, call_id, args))
        for node in nodes:
            if stream := self.streams.get(node):
                stream.write(data)
        self._flush(nodes)

    def _flush(self, nodes: Iterable[int]) -> None:
        self._nodes_to_flush.update(nodes)
        self.has_packets.set()

    def _dispatch(self, node: int, name: str | int, call_id: int, args: Any) -> None:
        if isinstance(name, int):
            self._resolve_call(name, call_id, args)
        elif not call_id:
            self._procedures[name](*args)
        elif self.is_leaving:
            self._write([node], _WRONG_NODE, call_id, None)
        else:
            self._serve(node, name, call_id, args)

    def _serve(self, node: int, name: str, call_id: int, args: list[Any]) -> None:
        self._replies_owed += 1
        reply = partial(self._reply, node, name, call_id)
        try:
            self._procedures[name](*args, reply)
        except Exception as error:
            reply(error)

    def _run_in_task(self, method: Callable[..., Awaitable[object]], *args: Any) -> None:
        """Start an async procedure. The last of `args` is the callback for its outcome."""
        self._serving.start(report_outcome(method(*args[:-1]), args[-1]))

    def _reply(self, node: int, name: str, call_id: int, outcome: object) -> None:
        try:
            if isinstance(outcome, Exception):
                raise outcome
            self._write([node], _ANSWER, call_id, outcome)
        except WrongNodeError:
            self._write([node], _WRONG_NODE, call_id, None)
        except Refusal as refusal:
            self._write([node], _REFUSED, call_id, refusal.args)
        except Exception:
            log.exception("another node's request failed: %s", name)
            self._write([node], _FAILED, call_id, None)
        self._replies_owed -= 1
        if self.is_leaving and not self._replies_owed:
            self._is_drained.set()

    def _resolve_call(self, kind: int, call_id: int, value: Any) -> None:
        if not (call := self._calls.pop(call_id, None)):
            return
        if kind == _ANSWER:
            call.on_done(value)
        elif kind == _REFUSED:
            call.on_done(Refusal(*value))
        elif kind == _WRONG_NODE:
            call.on_done(WrongNodeError())
        else:
            call.on_done(RuntimeError(f"node {call.node} failed; see its log"))

    def _fail(self, call_ids: list[int], make_error: Callable[[], Refusal]) -> None:
        for call_id in call_ids:
            self._calls.pop(call_id).on_done(make_error())


def _notify(listeners: list[Callable[[int], None]], node: int) -> None:
    for listener in listeners:
        try:
            listener(node)
        except Exception:  # It happens only once, so the other listeners must still run.
            log.exception("node %d came or went, and a part of this one failed on that", node)


def _unreachable_refusal() -> Refusal:
    return Refusal(Code.UNAVAILABLE, "the servers cannot reach each other just now; try again")


def _to_plain_data(value: object) -> object:
    """Convert a model or a dataclass for msgpack."""
    return value.model_dump() if isinstance(value, BaseModel) else vars(value)
