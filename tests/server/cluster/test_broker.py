"""A node's connection to NATS, when it goes wrong at an awkward moment."""

import asyncio
import contextlib
import itertools
import json
import logging
import os
import signal
import socket
import struct

import psutil
import pytest
from nats.aio.client import Client

from benchmarks.broker import Nats
from duelhall_server.cluster.broker import Broker
from duelhall_server.db.errors import CannotOpenError
from tests.support.certificates import Authority
from tests.support.wire import TIMEOUT_S, eventually, until

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def short_connect_timeout(monkeypatch):
    monkeypatch.setattr("duelhall_server.cluster.broker.CONNECT_TIMEOUT_S", 2)


async def test_a_refusal_is_named_though_later_tries_are_cut_off_before_they_read_it():
    tries = itertools.count()

    async def refuse(reader, writer):
        with contextlib.closing(writer):
            if next(tries):
                reset = struct.pack("ii", 1, 0)
                writer.get_extra_info("socket").setsockopt(
                    socket.SOL_SOCKET, socket.SO_LINGER, reset
                )
                return
            writer.write(b'INFO {"auth_required": true}\r\n')
            await reader.readuntil(b"PING\r\n")
            writer.write(b"-ERR 'Authorization Violation'\r\n")

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as nats:
        broker = Broker(f"nats://hall:secret@127.0.0.1:{nats.sockets[0].getsockname()[1]}")
        with pytest.raises(CannotOpenError, match="Authorization Violation"):
            await broker.connect(5)
        await broker.close()
    assert next(tries) > 1


async def test_it_gives_up_though_the_library_swallows_a_cancellation(monkeypatch):
    async def connect(*_, **__):
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.sleep(TIMEOUT_S)
        await asyncio.sleep(5)

    monkeypatch.setattr(Client, "connect", connect)
    with pytest.raises(CannotOpenError, match="no answer"):
        await Broker("nats://127.0.0.1:1").connect(5)


def connections_to(nats):
    own = psutil.Process().net_connections()
    return [each.laddr for each in own if each.raddr and each.raddr.port == nats.port]


@pytest.mark.parametrize("obstacle", ["unsent data", "the end of TLS"])
async def test_a_node_leaves_a_frozen_nats_for_another(obstacle, tmp_path, exits, caplog):
    """Either obstacle keeps the old connection from closing."""
    caplog.set_level(logging.INFO, "duelhall_server")
    authority, flags, scheme = Authority(tmp_path), [], "nats"
    if obstacle == "the end of TLS":
        chain, key = authority.issue("127.0.0.1")
        config = {"tls": {"cert_file": str(chain), "key_file": str(key)}}
        (tmp_path / "nats.conf").write_text(json.dumps(config, indent=1))
        flags, scheme = ["--config", str(tmp_path / "nats.conf")], "tls"
    servers = [exits.enter_context(Nats(*flags)) for _ in range(2)]
    broker = Broker(
        ",".join(f"{scheme}://127.0.0.1:{nats.port}" for nats in servers), ca_file=authority.file
    )
    exits.push_async_callback(broker.close)
    received = []
    await broker.connect(lease_s=2)
    await broker.subscribe(1, received.append)
    (frozen,) = filter(connections_to, servers)
    (stuck,) = connections_to(frozen)
    frozen.process.send_signal(signal.SIGSTOP)
    # Its threads may still deliver a message until all of them have stopped.
    await asyncio.to_thread(os.waitpid, frozen.process.pid, os.WUNTRACED)

    async def hears_itself():
        for _ in range(50 if obstacle == "unsent data" else 0):
            await broker.send(2, bytes(60_000))
        await broker.send(1, b"hello")
        return received

    await eventually(hears_itself)
    assert stuck in connections_to(frozen), "it waited for the old connection to close"
    events = [record.event for record in caplog.records if hasattr(record, "event")]
    assert events[:2] == ["nats_lost", "nats_back"]
    frozen.process.send_signal(signal.SIGCONT)
    await until(lambda: stuck not in connections_to(frozen))


async def test_a_node_leaves_a_nats_that_freezes_during_a_reconnection(exits):
    connections = []

    async def serve(reader, writer):
        connections.append(writer)
        exits.callback(writer.transport.abort)
        writer.write(b'INFO {"max_payload": 1048576}\r\n')
        with contextlib.suppress(OSError):
            while line := await reader.readline():
                if line.startswith(b"PING"):
                    writer.write(b"PONG\r\n")
                    if connections[1:2] == [writer]:
                        writer.transport.pause_reading()
                        break

    nats = await asyncio.start_server(serve, "127.0.0.1", 0, limit=2**21)
    exits.callback(nats.close)
    broker = Broker(f"nats://127.0.0.1:{nats.sockets[0].getsockname()[1]}")
    exits.push_async_callback(broker.close)
    await broker.connect(lease_s=2)
    await broker.subscribe(1, print)
    connections[0].transport.abort()

    async def has_moved_on():
        if len(connections) == 2:
            await broker.send(2, bytes(900_000))
        return len(connections) > 2 and broker.is_connected

    await eventually(has_moved_on)
