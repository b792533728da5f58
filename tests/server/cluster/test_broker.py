"""A node's first contact with NATS, when it goes wrong at an awkward moment."""

import asyncio
import contextlib
import itertools
import socket
import struct

import pytest
from nats.aio.client import Client

from duelhall_server.cluster.broker import Broker
from duelhall_server.db.errors import CannotOpenError
from tests.support.wire import PATIENCE

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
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
            await asyncio.sleep(PATIENCE)
        await asyncio.sleep(5)

    monkeypatch.setattr(Client, "connect", connect)
    with pytest.raises(CannotOpenError, match="no answer"):
        await Broker("nats://127.0.0.1:1").connect(5)
