"""What must hold across nodes. `tests/server` runs on two of them as well."""

import asyncio
import random

import pytest

from benchmarks.broker import Nats
from duelhall_games import load_game
from duelhall_games.cards.pool_files import pool_text
from duelhall_server.app.server import run_server
from duelhall_server.core.settings import Settings
from duelhall_server.db.errors import CannotOpenError
from tests.support.wire import Socket, start_match, until

pytestmark = pytest.mark.slow


async def test_the_two_players_of_the_shared_tests_are_on_different_nodes(server):
    one, two = await server.pair()
    assert one.node is not two.node
    await start_match(one, two)
    assert sorted(len(node.application.matches) for node in server.nodes) == [0, 1]


async def test_a_bot_is_replaced_from_another_node_also_by_two_at_once(server):
    token = await server.bot_account("robot")
    for _ in range(5):
        sockets = [await server.socket(on=node) for node in server.nodes]
        await asyncio.gather(*(socket.send(type="hello", token=token) for socket in sockets))
        closings = [asyncio.create_task(socket.close_code()) for socket in sockets]
        (closed,), (waiting,) = await asyncio.wait(closings, return_when=asyncio.FIRST_COMPLETED)
        waiting.cancel()
        await asyncio.wait([waiting])
        assert closed.result() == 4001
        await (last := sockets[closings.index(waiting)]).rest()
    await server.connect_to(next(n for n in server.nodes if n is not last.node), "robot")
    assert await last.close_code() == 4001


async def test_a_revocation_and_a_ban_close_sockets_on_every_node(server):
    tabs = [await server.connect_to(node, "one") for node in server.nodes]
    await server.http("POST", "/logout", by="one")
    assert [await tab.close_code() for tab in tabs] == [1008, 1008]
    cheats = [await server.connect_to(node, "cheat") for node in server.nodes]
    other = await server.connect("other")
    matches = [(await start_match(cheats[0], other))[1][0]["match"] for _ in range(4)]
    await server.admin("PUT", "/accounts/cheat/ban", {"reason": "cheating"})
    assert [await cheat.close_code() for cheat in cheats] == [1008, 1008]
    assert {(await other.ending(match))["result"]["reason"] for match in matches} == {"resignation"}


async def test_an_account_s_limits_count_all_nodes(start_server):
    server = await start_server(connections_per_account=2, matches_per_account=2, bots_per_owner=3)
    tabs = [await server.connect_to(node, "one") for node in server.nodes]
    for node in server.nodes:
        third = await server.socket(on=node)
        assert await third.refused("hello", token=server.tokens["one"]) == "rate_limited"
    for tab in tabs:
        await tab.must("sandbox", game="token-battle")
    for tab in tabs:
        assert await tab.refused("sandbox", game="token-battle") == "rate_limited"
    answers = await asyncio.gather(
        *(
            server.http("POST", "/bots", {"name": f"bot{n}"}, by="one", url=server.nodes[n % 2].url)
            for n in range(12)
        )
    )
    assert sorted(answer.status_code for answer in answers) == [201] * 3 + [429] * 9


async def test_an_address_s_limits_count_all_nodes(start_server):
    limits = {"guest_rate": "4 per hour", "http_rate": "30 per hour"}
    server = await start_server(connections_per_address=2, **limits)
    first, second = server.nodes
    for node in (first, first, second, second, first):
        answer = await server.http("POST", "/guests", url=node.url)
        await server.settle()
    assert "new guests is 4 per hour" in answer.json()["message"]
    for node in server.nodes:
        await server.connect_to(node)
    await server.settle()
    with pytest.raises(Exception, match="429"):
        await server.connect_to(first)
    for _ in range(30):
        await server.http("GET", "/registration", url=first.url)
    await until(lambda: not second.application.limiter.http.allows("127.0.0.1", 0))
    assert (await server.http("GET", "/registration", url=second.url)).status_code == 429


async def test_an_operator_s_change_is_on_every_node_with_its_answer(server):
    cards = pool_text(load_game("token-battle"))
    await server.admin("PUT", "/pools/token-battle/spring", {"cards": cards + "\n" * 200_000})
    await server.admin("POST", "/ladders", {"name": "club", "game": "checkers"})
    await server.account("one")
    for node in server.nodes:
        assert (await server.get("/ladders/club", url=node.url))["game"] == "checkers"
        trial = {"game": "token-battle", "pool": "spring"}
        assert (await server.http("POST", "/invitations", trial, by="one", url=node.url)).is_success


async def test_with_a_third_of_all_packets_lost_nobody_misses_a_state(start_server, network):
    server = await start_server(count=3, lease_ms=60_000)
    one, two = await server.pair()
    spectator = await server.connect()
    assert len({one.node, two.node, spectator.node}) == 3
    rng, lost = random.Random(1), []
    network.loses = lambda: rng.random() < 1 / 3 and not lost.append(1)

    async def beat():  # As a short lease would, which a busy machine might let run out.
        while not await asyncio.sleep(0.01):
            for node in server.nodes:
                node.application.peers.heartbeat()

    beating = asyncio.create_task(beat())
    sockets, states = await start_match(one, two)
    await spectator.must("watch", match=states[0]["match"])
    seen = [*await asyncio.gather(*map(Socket.play_out, sockets, states)), await spectator.rest()]
    beating.cancel()
    network.loses = lambda: False
    moves = (await server.get(f"/matches/{states[0]['match']}"))["moves"]
    assert len(lost) > 20
    for states in seen:
        assert [state["turn"] for state in states] == list(range(len(moves) + 1))


async def test_a_lone_server_and_nodes_keep_each_other_off_a_database(server, nats):
    with pytest.raises(CannotOpenError, match="if all have one --nats"):
        async with run_server(Settings(port=0, db=server.db)):
            pass
    (mover, _), (state, _) = await start_match(*await server.pair())
    await server.stop()
    async with run_server(Settings(port=0, db=server.db)) as lone:
        with pytest.raises(CannotOpenError, match="another server is using"):
            await server.nodes[0].start()
        assert len(lone.application.matches) == 1
    await server.start()
    await (await server.connect(mover.name)).move(state)


async def test_a_node_of_another_rpc_version_or_on_another_nats_is_refused(server, monkeypatch):
    settings = server.nodes[0].settings | {"port": 0, "storage_ms": 500, "lease_ms": 1000}
    with Nats() as other, pytest.raises(CannotOpenError, match="give them the same --nats"):
        async with run_server(Settings(**settings | {"nats": other.url})):
            pass
    with Nats("--user", "hall", "--pass", "right") as guarded:
        wrong = guarded.url.replace("//", "//hall:secret@")
        with pytest.raises(CannotOpenError, match="Authorization Violation") as refused:
            async with run_server(Settings(**settings | {"nats": wrong})):
                pass
        assert "secret" not in str(refused.value)
    monkeypatch.setattr("duelhall_server.cluster.lease.RPC_VERSION", 0)
    with pytest.raises(CannotOpenError, match="cannot mix"):
        async with run_server(Settings(**settings)):
            pass
    await start_match(*await server.pair())


async def test_a_request_s_id_stays_on_its_node(server):
    for node, name in zip(server.nodes, ["one", "two"], strict=True):
        socket = await server.connect_to(node, name)
        await socket.send(type="queue", game="checkers", id=2**64)
        await socket.expect("ok", id=2**64)
