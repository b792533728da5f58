"""Clients that send too much, too slowly or nothing. benchmarks/floods.py times the bystanders."""

import asyncio
import json
import socket as sockets
import struct

import pytest
from websockets.frames import Frame, Opcode

from duelhall_server.api.http_guard import MAX_HEAD_BYTES, MAX_PIPELINED
from duelhall_server.core.limits import Throttle
from tests.support.wire import PATIENCE, eventually, play_match, start_match

GET = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n"


@pytest.fixture
def dial(exits):
    async def connect(server, **arguments):
        port = int(server.url.rpartition(":")[2])
        reader, writer = await asyncio.open_connection("127.0.0.1", port, **arguments)
        exits.callback(writer.close)
        return reader, writer

    return connect


async def refusal(reader):
    head, _, body = (await asyncio.wait_for(reader.read(), PATIENCE)).partition(b"\r\n\r\n")
    return int(head.split()[1]), json.loads(body)["message"]


def raw(opcode, data=b"", fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


@pytest.mark.parametrize(
    "flood",
    [
        raw(Opcode.BINARY) * 20_000,
        raw(Opcode.PING) * 20_000,
        raw(Opcode.PONG) * 20_000,
        raw(Opcode.TEXT, fin=False) + raw(Opcode.CONT, fin=False) * 20_000,
    ],
    ids=["messages", "pings", "pongs", "fragments"],
)
async def test_a_flood_of_any_kind_of_frame_closes_that_socket_alone(start_server, flood):
    server = await start_server(request_rate="20 per minute", abuse_rate="50 per minute")
    flooder, players = await server.connect(), await server.pair()
    flooder.socket.transport.write(flood)
    await play_match(*players, "tic-tac-toe")
    assert await flooder.close_code() == 1008


async def test_a_backlog_takes_turns_with_other_sockets(start_server):
    server = await start_server(no_rate_limits=True)
    flooder, neighbour = await server.connect(), await server.connect()
    flooder.socket.transport.write(raw(Opcode.BINARY) * 5000)
    await flooder.expect("error")
    await neighbour.rest()
    refused = server.application.metrics.registry.get_sample_value
    assert refused("duelhall_refusals_total", {"code": "bad_message"}) < 500


async def test_an_address_that_must_wait_its_turn_holds_up_no_move_and_no_other(start_server):
    server = await start_server(trusted_proxies="127.0.0.1")
    (mover, _), (state, _) = await start_match(*await server.pair())
    server.application.limiter.throttle = Throttle(spacing_ms=1000)
    burst = [asyncio.ensure_future(server.http("GET", "/games")) for _ in range(19)]
    await asyncio.wait(burst, return_when=asyncio.FIRST_COMPLETED)
    await mover.move(state)
    await server.get("/games", headers={"X-Forwarded-For": "192.0.2.1"})
    assert not all(request.done() for request in burst)
    for request in burst:
        request.cancel()


async def test_many_sockets_of_one_address_share_a_rate(start_server):
    server = await start_server(address_request_rate="10 per minute")
    many = [await server.connect() for _ in range(5)]
    for socket in many:
        await socket.rest()
    answer = await many[0].ask("unwatch", match="m")
    assert "one address's requests on sockets is 10 per minute" in answer["message"]


async def test_text_that_is_not_utf_8_closes_with_1007_and_logs_nothing(server, caplog):
    socket = await server.connect()
    socket.socket.transport.write(raw(Opcode.TEXT, b"\xff"))
    assert await socket.close_code() == 1007 and not caplog.records


async def test_requests_sent_just_before_a_close_are_carried_out(server):
    one, two = await server.pair()
    offer = json.dumps({"type": "challenge", "opponent": "two", "game": "arcomage"})
    one.socket.transport.write(raw(Opcode.TEXT, offer.encode()) + raw(Opcode.CLOSE))
    await two.expect("challenged")
    await two.expect("challenge_closed", reason="withdrawn")


async def test_a_socket_that_has_just_been_reset_keeps_no_other_open(server):
    gone, staying = await server.connect("one"), await server.connect("one")
    with gone.socket.transport.get_extra_info("socket").dup() as own:
        own.setsockopt(sockets.SOL_SOCKET, sockets.SO_LINGER, struct.pack("ii", 1, 0))
        gone.socket.transport.abort()
        await gone.socket.wait_closed()
    await server.application.accounts.expel(
        [server.application.connections.find_online("one")], "it is banned"
    )
    assert await staying.close_code() == 1008


async def test_a_peer_that_answers_no_ping_is_let_go(start_server):
    server = await start_server(keepalive_ms=200, close_ms=50)
    (await server.socket()).socket.transport.pause_reading()
    assert server.application.limiter.sockets.held
    await eventually(lambda: asyncio.sleep(0, not server.application.limiter.sockets.held))


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        GET,
        b"POST /api/v1/login HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
    ],
    ids=["nothing", "half a head", "half a body"],
)
async def test_an_unfinished_request_is_not_waited_for(start_server, dial, sent, caplog):
    reader, writer = await dial(await start_server(hello_ms=200))
    writer.write(sent)
    status, message = await refusal(reader)
    assert status == 408 and "200 ms" in message and not caplog.records


@pytest.mark.parametrize("size", [MAX_HEAD_BYTES + 1, 4_000_000])
async def test_a_request_s_head_has_a_limit(server, dial, size):
    def head(size):
        return (GET + b"X: ").ljust(size - 4, b"x") + b"\r\n\r\n"

    reader, writer = await dial(server)
    writer.write(head(MAX_HEAD_BYTES))
    assert b" 200 " in await reader.readuntil(b"}")
    writer.write(head(size))
    status, message = await refusal(reader)
    assert status == 431 and str(MAX_HEAD_BYTES) in message


async def test_pipelined_requests_have_a_limit(server, dial):
    reader, writer = await dial(server)
    writer.write((GET + b"\r\n") * MAX_PIPELINED)
    for _ in range(MAX_PIPELINED):
        assert b" 200 " in await reader.readuntil(b"}")
    writer.write((GET + b"\r\n") * 1000)
    status, message = await refusal(reader)
    assert status == 429 and f"pipelined requests is {MAX_PIPELINED}" in message


async def test_silent_connections_of_one_address_keep_no_other_out(start_server, dial):
    server = await start_server(http_connections_per_address=2)
    for _ in range(3):
        reader, _ = await dial(server, local_addr=("127.0.0.2", 0))
    status, message = await refusal(reader)
    assert status == 429 and "HTTP connections is 2" in message
    await play_match(*await server.pair(), "tic-tac-toe")


async def test_an_answer_that_is_not_read_is_given_up(start_server, exits):
    server = await start_server(hello_ms=200, no_rate_limits=True)
    deaf = exits.enter_context(sockets.socket())
    deaf.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 2048)
    deaf.connect(("127.0.0.1", int(server.url.rpartition(":")[2])))

    async def ask_until_dropped():
        try:
            for _ in range(MAX_PIPELINED // 4):
                deaf.send(b"GET /api/v1/openapi.json HTTP/1.1\r\nHost: localhost\r\n\r\n")
        except OSError:
            return True

    await eventually(ask_until_dropped)
    assert not server.application.limiter.http_connections.held
