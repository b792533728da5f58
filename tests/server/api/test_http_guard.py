"""HTTP clients that send too much, send too slowly or read nothing."""

import asyncio
import json
import socket as sockets

import pytest
from starlette.responses import StreamingResponse

from duelhall_server.api.http_guard import MAX_HEAD_BYTES, MAX_PIPELINED
from duelhall_server.api.http_server import HttpServer
from duelhall_server.core.limiter import Limiter
from duelhall_server.core.settings import Settings
from tests.support.wire import TIMEOUT_S, eventually, play_match

GET = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n"
HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
)


@pytest.fixture
def open_tcp(exits):
    async def connect(server, **arguments):
        port = int(server.url.rpartition(":")[2])
        reader, writer = await asyncio.open_connection("127.0.0.1", port, **arguments)
        exits.callback(writer.close)
        return reader, writer

    return connect


async def read_refusal(reader):
    head, _, body = (await asyncio.wait_for(reader.read(), TIMEOUT_S)).partition(b"\r\n\r\n")
    return int(head.split()[1]), json.loads(body)["message"]


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        GET,
        b"POST /api/v1/login HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
    ],
    ids=["nothing", "half a head", "half a body"],
)
async def test_an_unfinished_request_is_not_waited_for(start_server, open_tcp, sent, caplog):
    reader, writer = await open_tcp(await start_server(hello_ms=200))
    writer.write(sent)
    status, message = await read_refusal(reader)
    assert status == 408 and "200 ms" in message and not caplog.records


@pytest.mark.parametrize("size", [MAX_HEAD_BYTES + 1, 4_000_000])
async def test_a_request_s_head_has_a_limit(server, open_tcp, size):
    def head(size):
        return (GET + b"X: ").ljust(size - 4, b"x") + b"\r\n\r\n"

    reader, writer = await open_tcp(server)
    writer.write(head(MAX_HEAD_BYTES))
    assert b" 200 " in await reader.readuntil(b"}")
    writer.write(head(size))
    status, message = await read_refusal(reader)
    assert status == 431 and str(MAX_HEAD_BYTES) in message


async def test_pipelined_requests_have_a_limit(server, open_tcp):
    reader, writer = await open_tcp(server)
    writer.write((GET + b"\r\n") * MAX_PIPELINED)
    for _ in range(MAX_PIPELINED):
        assert b" 200 " in await reader.readuntil(b"}")
    writer.write((GET + b"\r\n") * 1000)
    status, message = await read_refusal(reader)
    assert status == 429 and f"pipelined requests is {MAX_PIPELINED}" in message


async def test_silent_connections_of_one_address_keep_no_other_out(start_server, open_tcp):
    server = await start_server(http_connections_per_address=2)
    for _ in range(3):
        reader, _ = await open_tcp(server, local_addr=("127.0.0.2", 0))
    status, message = await read_refusal(reader)
    assert status == 429 and "HTTP connections is 2" in message
    await play_match(*await server.pair(), "tic-tac-toe")


async def test_an_answer_that_is_not_read_is_given_up(start_server, exits):
    server = await start_server(hello_ms=200, no_rate_limits=True)
    non_reader = exits.enter_context(sockets.socket())
    non_reader.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 2048)
    non_reader.connect(("127.0.0.1", int(server.url.rpartition(":")[2])))

    async def ask_until_dropped():
        try:
            for _ in range(MAX_PIPELINED // 4):
                non_reader.send(b"GET /api/v1/openapi.json HTTP/1.1\r\nHost: localhost\r\n\r\n")
        except OSError:
            return True

    await eventually(ask_until_dropped)
    assert not server.application.limiter.http_connections.held


async def test_a_malformed_request_gets_400_and_logs_nothing(server, open_tcp, caplog):
    reader, writer = await open_tcp(server)
    writer.write(b"\x00 is no method\r\n\r\n")
    assert b" 400 " in await reader.readline() and not caplog.records


async def test_an_upgrade_to_another_protocol_is_ignored_and_lifts_no_limit(server, open_tcp):
    reader, writer = await open_tcp(server)
    writer.write(GET + b"Connection: Upgrade\r\nUpgrade: h2c\r\n\r\n")
    assert b" 200 " in await reader.readuntil(b"}")
    writer.write((GET + b"\r\n") * 1000)
    assert (await read_refusal(reader))[0] == 429


async def test_a_connection_that_becomes_a_socket_leaves_the_limits_on_http(start_server, open_tcp):
    server = await start_server(http_connections_per_address=1)
    for _ in range(2):
        reader, writer = await open_tcp(server)
        writer.write(GET + b"\r\n")
        assert b" 200 " in await reader.readuntil(b"}")
        writer.write(HANDSHAKE + b"\r\n")
        assert b" 101 " in await reader.readline()
    assert server.application.limiter.sockets.held.total() == 2


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (HANDSHAKE.replace(b"13", b"12") + b"\r\n", b"Sec-WebSocket-Version"),
        # The padding puts the second request beyond the slice that ends the first.
        (HANDSHAKE + b"\r\n" * 2000 + GET + b"\r\n", b"await the answer to a handshake"),
    ],
    ids=["a wrong version", "a request behind it"],
)
async def test_a_bad_handshake_is_refused_by_cause(server, open_tcp, sent, cause, caplog):
    reader, writer = await open_tcp(server)
    writer.write(sent)
    answer = await asyncio.wait_for(reader.read(), TIMEOUT_S)
    assert answer.startswith(b"HTTP/1.1 400 ") and cause in answer
    assert not server.application.limiter.sockets.held and not caplog.records


async def test_a_stream_stops_when_its_client_hangs_up_with_a_request_pipelined(exits):
    chunks, has_ended = [], asyncio.Event()

    async def endless():
        try:
            while True:
                await asyncio.sleep(0.001)
                chunks.append("x")
                yield "x"
        finally:
            has_ended.set()

    settings = Settings()
    listener = exits.enter_context(sockets.create_server(("127.0.0.1", 0)))
    address = listener.getsockname()
    server = HttpServer(StreamingResponse(endless()), settings, Limiter(settings), listener, None)
    exits.push_async_callback(server.wait_stopped)
    exits.push_async_callback(server.begin_stopping)
    reader, writer = await asyncio.open_connection(*address)
    writer.write((GET + b"\r\n") * 2)
    assert b" 200 " in await reader.readline()
    writer.transport.abort()
    await asyncio.wait_for(has_ended.wait(), TIMEOUT_S)
    assert chunks
