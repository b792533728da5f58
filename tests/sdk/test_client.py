import asyncio
from functools import partial

import pytest
import websockets

from duelhall import Client, Disconnected, DuelhallError, Refusal
from duelhall_protocol import JSON, MSGPACK
from tests.support.house import house_bot


@pytest.mark.parametrize("codec", [JSON, MSGPACK], ids=["json", "msgpack"])
async def test_requests_return_or_raise_and_messages_are_iterated(server, codec):
    tokens = [await server.account(name) for name in ("one", "two")]
    async with (
        Client(server.url, tokens[0], codec=codec) as one,
        Client(server.url, tokens[1]) as two,
    ):
        assert one.account == {"name": "one", "kind": "human"}
        with pytest.raises(Refusal) as refused:
            await one.challenge("one", "arcomage")
        assert refused.value.code == "forbidden"
        await two.accept(await one.challenge("two", "arcomage", clock=None))
        state = await anext(aiter(one))
        assert state["clocks"] is None
        await one.resign(state["match"])
        assert (await one.receive())["result"]["reason"] == "resignation"


async def test_a_closed_connection_fails_requests_and_reads_with_its_code(server):
    token = await server.bot_account("robot")
    async with Client(server.url, token) as old, Client(server.url, token):
        for attempt in (old.receive(), old.queue("arcomage"), old.receive()):
            with pytest.raises(Disconnected) as gone:
                await attempt
            assert gone.value.close_code == 4001


async def test_a_wrong_token_is_a_refusal(server):
    with pytest.raises(Refusal, match="token"):
        async with Client(server.url, "dh_wrong"):
            pass


@pytest.mark.parametrize("url", ["localhost:8765", "ftp://localhost", "http://", "http://x:y"])
def test_an_address_that_is_none_is_refused_with_an_example(url):
    with pytest.raises(DuelhallError, match=r"such as http://127\.0\.0\.1:8765"):
        Client(url)


async def test_a_connection_that_ends_before_its_handshake_is_a_disconnection(monkeypatch):
    class LateHandshake(websockets.ClientConnection):
        async def handshake(self, *arguments):
            await self.wait_closed()
            await super().handshake(*arguments)

    connect = partial(websockets.connect, create_connection=LateHandshake)
    monkeypatch.setattr("duelhall.client.connect", connect)
    async with await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", 0) as peer:
        with pytest.raises(Disconnected, match="cannot reach"):
            async with Client(f"http://127.0.0.1:{peer.sockets[0].getsockname()[1]}"):
                pass


async def next_state(client, is_wanted):
    return await anext(m async for m in client if m["type"] == "state" and is_wanted(m))


async def test_a_correspondence_match_is_drawn_and_its_rematch_aborted(server):
    tokens = [await server.account(name) for name in ("one", "two")]
    async with Client(server.url, tokens[0]) as one, Client(server.url, tokens[1]) as two:
        await one.withdraw(await one.challenge("two", "checkers", clock={"days": 1}))
        await two.accept(await one.challenge("two", "checkers", clock={"days": 3}))
        (own,), (theirs,) = await one.my_matches(), await two.my_matches()
        assert own["clock"]["days"] == 3 and own["is_my_turn"] != theirs["is_my_turn"]
        await one.offer_draw(match := own["id"])
        await two.decline_draw(match)
        await two.offer_draw(match)
        await one.accept_draw(match)
        assert (await next_state(one, lambda s: s["result"]))["result"]["reason"] == "agreement"
        assert await one.rematch(match) == await two.rematch(match)
        again = await next_state(one, lambda s: s["match"] != match)
        assert again["seat"] == 1 - own["seat"]
        await one.abort(again["match"])
        assert (await next_state(one, lambda s: s["result"]))["result"]["reason"] == "aborted"


@pytest.mark.slow
async def test_a_match_is_played_by_hints_reviewed_and_played_on(server):
    async with house_bot(server), Client(server.url, await server.account("one")) as one:
        await one.challenge("house-novice", "tic-tac-toe")
        while not (state := await next_state(one, lambda s: s["legal"] or s["result"]))["result"]:
            match, turn = state["match"], state["turn"]
            await one.move(match, turn, await one.hint(match, turn))
        turns = (await one.review(match))["turns"]
        assert [each["turn"] for each in turns] == list(range(state["turn"]))
        assert not any(each["verdict"] for each in turns if each["seat"] == state["seat"])
        await one.play_on(match, 2, "house-novice")
        assert (await next_state(one, lambda s: True))["origin"] == {"match": match, "turn": 2}
