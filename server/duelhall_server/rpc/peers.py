"""Runs a procedure on another node, or on this one. Between two nodes, all keeps its order."""

import asyncio
import contextlib
import itertools
import logging
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

import msgpack
from pydantic import BaseModel, validate_call

from duelhall_protocol import Code, Refusal
from duelhall_server.core.tasks import BackgroundTasks
from duelhall_server.rpc.stream import Packet, ReliableStream

log = logging.getLogger(__name__)

A = TypeVarTuple("A")
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

STANDALONE = 0
"""The number of a server that is no node."""

RPC_VERSION = 2
"""Raise it when an offered procedure's name, arguments or answer change. Nodes must agree on it."""

_MENTION_SECONDS = 0.05

_ANSWER, _REFUSED, _ELSEWHERE, _FAILED = range(4)


def procedure(name: str) -> Callable[[F], F]:
    """Give a method the name by which other nodes call it."""

    def named(method: F) -> F:
        vars(method)["procedure_name"] = name
        return method

    return named


def name_of(method: Any) -> str:
    """Return the name that `@procedure` gave a method."""
    name: str = method.procedure_name
    return name


class NodeLostError(Refusal):
    """The node has left without an answer. It may have done what it was asked."""

    def __init__(self) -> None:
        super().__init__(Code.UNAVAILABLE, "one of the servers has just stopped; try again")


class WrongNodeError(NodeLostError):
    """Nothing was done: this has become another node's business, or is about to."""


class _Call(NamedTuple):
    node: int
    answer: asyncio.Future[Any]


class Peers:
    """It does no I/O: `Node` carries its packets, and says who is there."""

    def __init__(self, node_id: int = STANDALONE, patience_ms: int = 10_000) -> None:
        self.node_id = node_id
        self.leader: int | None = node_id if node_id == STANDALONE else None
        """The node that keeps the lobby."""

        self.is_leader = asyncio.Event()
        self.streams: dict[int, ReliableStream] = {}
        self.has_packets = asyncio.Event()
        self.is_leaving = False
        self.on_join: list[Callable[[int], None]] = []
        self.on_leave: list[Callable[[int], None]] = []
        self._patience = patience_ms / 1000
        self._time = asyncio.get_running_loop().time
        self._procedures: dict[str, Callable[..., Any]] = {}
        self._readers: dict[int, msgpack.Unpacker] = {}
        self._due: set[int] = set()
        self._mentions: asyncio.TimerHandle | None = None
        self._heard_at: dict[int, float] = {}
        self._packer = msgpack.Packer(default=_plain)
        self._calls: dict[int, _Call] = {}
        self._numbers = itertools.count(1)
        self._serving = BackgroundTasks()
        self.register(self._echo)

    def register(self, *procedures: Callable[..., Any]) -> None:
        """Plain ones can be told, and async ones called. Annotations rebuild their arguments."""
        if self.node_id != STANDALONE:
            self._procedures |= {name_of(each): validate_call(each) for each in procedures}

    def is_there(self, node: int | None) -> bool:
        return node == self.node_id or node in self.streams

    def silence(self, node: int) -> float:
        """In seconds."""
        return self._time() - self._heard_at[node]

    def send(self, node: int, method: Callable[[*A], None], *args: *A) -> None:
        """It arrives unless either node goes."""
        if node == self.node_id:
            method(*args)
        else:
            self._write([node], name_of(method), 0, args)

    def broadcast(self, method: Callable[[*A], None], *args: *A) -> None:
        if self.streams:
            self._write(self.streams, name_of(method), 0, args)

    def broadcast_batched(self, method: Callable[[*A], None], *args: *A) -> None:
        """Tells the host at once, and the rest soon, or with the next thing that they are sent.

        A packet costs far more than its contents.
        """
        if self.streams:
            data = self._packer.pack((name_of(method), 0, args))
            for line in self.streams.values():
                line.write(data)
            if self.leader in self.streams:
                self._hurry([self.leader])
            if not self._mentions:
                loop = asyncio.get_running_loop()
                self._mentions = loop.call_later(_MENTION_SECONDS, self.hurry_all)

    async def broadcast_and_wait(self, method: Callable[[*A], None], *args: *A) -> None:
        """Returns once every node has done it."""
        method(*args)
        self.broadcast(method, *args)
        await self.sync()

    def call(self, node: int, method: Callable[[*A], Awaitable[T]], *args: *A) -> Awaitable[T]:
        """Another node's answer comes as plain data.

        Once made, a call waits for as long as that node is there: it will be carried out some time.
        """
        if node == self.node_id:
            return method(*args)
        answer: asyncio.Future[T] = asyncio.Future()
        if node not in self.streams:
            answer.set_exception(WrongNodeError())
        elif self.silence(node) > self._patience:
            answer.set_exception(_out_of_reach())
        else:
            number = next(self._numbers)
            self._write([node], name_of(method), number, args)
            self._calls[number] = _Call(node, answer)
        return answer

    async def call_others(self, method: Callable[[*A], Awaitable[None]], *args: *A) -> None:
        """One that goes meanwhile is excused."""
        if calls := [self.call(node, method, *args) for node in self.streams]:
            for outcome in await asyncio.gather(*calls, return_exceptions=True):
                if isinstance(outcome, BaseException) and not isinstance(outcome, NodeLostError):
                    raise outcome

    async def call_current(
        self,
        whose: Callable[[], int | None],
        method: Callable[..., Awaitable[T]],
        *args: Any,
        again: type[NodeLostError] = NodeLostError,
    ) -> T:
        """Follows a duty as it passes from node to node. `whose` is None while it is nobody's."""
        give_up = None
        while True:
            with contextlib.suppress(again):
                if (node := whose()) is not None:
                    return await self.call(node, method, *args)
            give_up = give_up or self._time() + self._patience
            if self.is_leaving or self._time() > give_up:
                raise _out_of_reach()
            await asyncio.sleep(0.05)

    def call_leader(self, method: Callable[[*A], Awaitable[T]], *args: *A) -> Awaitable[T]:
        """It must be safe to repeat."""
        return self.call_current(lambda: self.leader, method, *args)

    async def sync(self) -> None:
        """Until the others have heard all that this node has said, and it all that they have."""
        await self.call_others(self._echo)

    def meet(self, nodes: Collection[int], leader: int | None) -> None:
        """Takes note of who is there now. A node that has gone never comes back."""
        if self.leader not in nodes:
            self.leader = None
        for node in self.streams.keys() - nodes:
            del self.streams[node], self._readers[node], self._heard_at[node]
            _notify(self.on_leave, node)
            self._fail(
                [key for key, call in self._calls.items() if call.node == node], NodeLostError
            )
        for node in set(nodes) - self.streams.keys() - {self.node_id}:
            self.streams[node], self._readers[node] = (
                ReliableStream(),
                msgpack.Unpacker(strict_map_key=False),
            )
            self._heard_at[node] = self._time()
            self._hurry([node])
            _notify(self.on_join, node)
        self.leader = leader
        if leader == self.node_id:
            self.is_leader.set()

    def beat(self) -> None:
        for line in self.streams.values():
            line.beat()
        self.hurry_all()

    def hurry_all(self) -> None:
        self._mentions = None
        self._hurry(self.streams)

    def packets(self) -> Iterator[tuple[int, Packet]]:
        self.has_packets.clear()
        due, self._due = self._due, set()
        for node in due:
            for packet in self.streams[node].packets() if node in self.streams else ():
                yield node, packet

    def hear(self, node: int, packet: Packet) -> None:
        reader, self._heard_at[node] = self._readers[node], self._time()
        if data := self.streams[node].receive(packet):
            reader.feed(data)
        if packet.misses_some or not data:
            self._hurry([node])
        for name, number, args in reader:
            try:
                self._take(node, name, number, args)
            except Exception:
                log.exception("what another node said could not be done: %s", name)

    async def finish(self) -> None:
        """Answers the calls that it has begun, and takes no more."""
        self.is_leaving = True
        await self._serving.finished()

    async def close(self) -> None:
        self.is_leaving = True
        self.streams.clear()
        self._fail(list(self._calls), _out_of_reach)
        await self._serving.stop()

    @procedure("peers.echo")
    async def _echo(self) -> None:
        pass

    def _write(self, nodes: Collection[int], name: str | int, number: int, args: object) -> None:
        data = self._packer.pack((name, number, args))
        for node in nodes:
            if line := self.streams.get(node):
                line.write(data)
        self._hurry(nodes)

    def _hurry(self, nodes: Iterable[int]) -> None:
        self._due.update(nodes)
        self.has_packets.set()

    def _take(self, node: int, name: str | int, number: int, args: Any) -> None:
        if isinstance(name, int):
            self._take_answer(name, number, args)
        elif not number:
            self._procedures[name](*args)
        elif self.is_leaving:
            self._write([node], _ELSEWHERE, number, None)
        else:
            self._serving.start(self._serve(node, name, number, args))

    async def _serve(self, node: int, name: str, number: int, args: list[Any]) -> None:
        try:
            self._write([node], _ANSWER, number, await self._procedures[name](*args))
        except WrongNodeError:
            self._write([node], _ELSEWHERE, number, None)
        except Refusal as refusal:
            self._write([node], _REFUSED, number, refusal.args)
        except Exception:
            log.exception("another node's request failed: %s", name)
            self._write([node], _FAILED, number, None)

    def _take_answer(self, kind: int, number: int, value: Any) -> None:
        call = self._calls.pop(number, None)
        if call is None or call.answer.done():
            return
        if kind == _ANSWER:
            call.answer.set_result(value)
        elif kind == _REFUSED:
            call.answer.set_exception(Refusal(*value))
        elif kind == _ELSEWHERE:
            call.answer.set_exception(WrongNodeError())
        else:
            call.answer.set_exception(RuntimeError(f"node {call.node} failed; see its log"))

    def _fail(self, numbers: list[int], problem: Callable[[], Refusal]) -> None:
        for number in numbers:
            if not (answer := self._calls.pop(number).answer).done():
                answer.set_exception(problem())


def _notify(listeners: list[Callable[[int], None]], node: int) -> None:
    for listener in listeners:
        try:
            listener(node)
        except Exception:  # It happens only once, so the rest must still hear of it.
            log.exception("node %d came or went, and a part of this one failed on that", node)


def _out_of_reach() -> Refusal:
    return Refusal(Code.UNAVAILABLE, "the servers cannot reach each other just now; try again")


def _plain(value: object) -> object:
    """A model or a dataclass, for msgpack."""
    return value.model_dump() if isinstance(value, BaseModel) else vars(value)
