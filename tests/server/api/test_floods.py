"""Sockets that send too much or read nothing. benchmarks/floods.py times the bystanders."""

import asyncio
import json
import socket as sockets
import struct
from collections import Counter

import pytest
from websockets.frames import Frame, Opcode

from duelhall_server.core.limits import Throttle
from tests.support.wire import eventually, play_match, start_match, until


def frame(opcode, data=b"", fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


@pytest.mark.parametrize(
    "flood",
    [
        frame(Opcode.BINARY) * 20_000,
        frame(Opcode.PING) * 20_000,
        frame(Opcode.PONG) * 20_000,
        frame(Opcode.TEXT, fin=False) + frame(Opcode.CONT, fin=False) * 20_000,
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
    flooder.socket.transport.write(frame(Opcode.BINARY) * 5000)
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
    socket.socket.transport.write(frame(Opcode.TEXT, b"\xff"))
    assert await socket.close_code() == 1007 and not caplog.records


async def test_requests_sent_just_before_a_close_are_carried_out(server):
    one, two = await server.pair()
    offer = json.dumps({"type": "challenge", "opponent": "two", "game": "arcomage"})
    one.socket.transport.write(frame(Opcode.TEXT, offer.encode()) + frame(Opcode.CLOSE))
    await two.expect("challenged")
    await two.expect("challenge_closed", reason="withdrawn")


async def test_a_socket_that_has_just_been_reset_keeps_no_other_open(server):
    gone, staying = await server.connect("one"), await server.connect("one")
    with gone.socket.transport.get_extra_info("socket").dup() as own:
        own.setsockopt(sockets.SOL_SOCKET, sockets.SO_LINGER, struct.pack("ii", 1, 0))
        gone.socket.transport.abort()
        await gone.socket.wait_closed()
    await server.application.disconnector.close_for_accounts(
        [server.application.connections.find_online("one")], "it is banned"
    )
    assert await staying.close_code() == 1008


async def test_a_peer_that_answers_no_ping_is_let_go(start_server):
    server = await start_server(keepalive_ms=200, close_ms=50)
    (await server.socket()).socket.transport.pause_reading()
    assert server.application.limiter.sockets.held
    await until(lambda: not server.application.limiter.sockets.held)


async def test_a_peer_that_answers_pings_is_kept(start_server):
    server, pongs = await start_server(keepalive_ms=200), Counter()
    server.application.limiter.keep_alives.on_use = lambda _, socket, __: pongs.update([socket])

    async def outlasts_three_pings():  # Tried again, as a busy machine can make a pong late.
        socket = (await server.socket()).socket
        await until(lambda: max(pongs.values(), default=0) >= 3 or socket.close_code)
        return max(pongs.values(), default=0) >= 3

    await eventually(outlasts_three_pings)


async def test_a_peer_that_reads_nothing_does_not_hold_up_a_stop(start_server, caplog):
    server = await start_server(close_ms=600_000)
    socket = await server.connect()
    socket.socket.transport.pause_reading()
    await server.stop()
    assert not server.application.limiter.sockets.held and not caplog.records
    socket.socket.transport.resume_reading()
    assert await socket.close_code() == 1012
