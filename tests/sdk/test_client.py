import asyncio
from functools import partial

import pytest
import websockets

from duelhall import Client, Disconnected, DuelhallError, Refusal
from duelhall_protocol import JSON, MSGPACK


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
