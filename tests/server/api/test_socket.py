"""Greetings, frames and connections."""

import asyncio
import os

import pytest
import websockets

from tests.support.wire import start_match

pytestmark = pytest.mark.on_nodes


async def test_without_a_subprotocol_frames_are_msgpack(server):
    socket = await server.socket(codec=None)
    await socket.send(type="hello", token=await server.account("one"))
    assert (await socket.expect("welcome"))["account"] == {"name": "one", "kind": "human"}


async def test_an_unknown_subprotocol_is_refused_with_the_known_ones(server):
    with pytest.raises(websockets.InvalidStatus) as refused:
        await server.socket(codec="xml")
    assert b"duelhall.v1.json" in refused.value.response.body


async def test_a_bad_token_is_unauthorized_and_closes(server):
    socket = await server.socket()
    assert await socket.refused("hello", token="dh_wrong") == "unauthorized"
    assert await socket.close_code() == 1008


async def test_hello_comes_first_and_once_and_a_spectator_cannot_play(server):
    socket = await server.socket()
    assert await socket.refused("watch", match="m") == "unauthorized"
    await socket.must("hello")
    assert (await socket.expect("welcome"))["account"] is None
    assert await socket.refused("hello") == "bad_message"
    assert await socket.refused("queue", game="arcomage") == "unauthorized"
    assert await socket.refused("challenge", opponent="one", game="arcomage") == "unauthorized"


@pytest.mark.parametrize("codec", ["json", "msgpack"])
async def test_a_bad_frame_is_answered_and_leaves_the_connection_open(server, codec):
    socket = await server.connect(codec=codec)
    for frame in ("{nonsense", b"\xc1", "[]", b""):
        await socket.socket.send(frame)
        assert "id" not in await socket.expect("error", code="bad_message")
    assert await socket.refused("dance") == "bad_message"
    assert await socket.rest() == []


async def test_a_message_may_come_in_fragments(server):
    socket = await server.connect()
    for number in (101, 102):
        await socket.socket.send(['{"type": "unwatch", ', '"match": "m", ', f'"id": {number}}}'])
        await socket.expect("ok", id=number)


async def test_a_request_without_an_id_gets_an_error_but_no_ok(server):
    socket = await server.connect("one")
    await socket.send(type="leave_queue", game="arcomage")
    await socket.send(type="watch", match="nothing")
    assert [(m["type"], m["code"]) for m in await socket.rest()] == [("error", "not_found")]


@pytest.mark.parametrize("size", [64 * 1024 + 1, 8_000_000])
async def test_a_frame_over_the_limit_closes_with_1009(server, size):
    socket = await server.connect(codec="msgpack")
    await socket.socket.send(bytes(64 * 1024))
    await socket.expect("error", code="bad_message")
    await asyncio.gather(socket.socket.send(os.urandom(size)), return_exceptions=True)
    assert await socket.close_code() == 1009


async def test_a_socket_that_never_says_hello_is_closed(start_server):
    server = await start_server(hello_ms=100)
    assert await (await server.socket()).close_code() == 1008


async def test_requests_take_effect_in_the_order_sent(server):
    (mover, _), (state, _) = await start_match(*await server.pair())
    await mover.send(type="move", id=101, match=state["match"], turn=0, move=state["legal"][0])
    await mover.send(type="resign", id=102, match=state["match"])
    await mover.send(type="resign", id=103, match=state["match"])
    answers = [(m["id"], m.get("code")) for m in await mover.rest() if "id" in m]
    assert answers == [(101, None), (102, None), (103, "match_over")]


async def test_a_bot_s_new_connection_takes_over_and_forfeits_nothing(server):
    old, rival = await server.bot("robot"), await server.connect("rival")
    _, (state, _) = await start_match(old, rival)
    new = await server.bot("robot")
    assert await old.close_code() == 4001
    states = [await new.expect("state"), await (await server.connect("rival")).expect("state")]
    assert [(s["match"], s["result"]) for s in states] == [(state["match"], None)] * 2
    await rival.must("challenge", opponent="robot", game="arcomage")
    await new.expect("challenged")


async def test_a_person_s_tabs_all_follow_the_match(server):
    (mover, _), (state, _) = await start_match(*await server.pair())
    tab = await server.connect(mover.name)
    again = await tab.expect("state")
    assert {**again, "clocks": None} == {**state, "clocks": None}
    await tab.move(again)
    assert (await mover.expect("state"))["last"] == (await tab.expect("state"))["last"]
