"""The limits on rates, on counts and on what a client leaves unread."""

import asyncio
import socket as sockets

import pytest
import websockets

from tests.support.wire import eventually, play_match, start_match


async def test_a_rate_limit_names_itself_and_the_wait_and_then_lifts(start_server):
    server = await start_server(request_rate="5 per second")
    socket = await server.connect()
    for number in range(100, 130):
        await socket.send(type="unwatch", match="m", id=number)
    refusal = await socket.expect("error", code="rate_limited")
    assert "5 per second" in refusal["message"] and 0 < refusal["retry_after_ms"] <= 1000
    await asyncio.sleep(refusal["retry_after_ms"] / 1000 + 0.05)  # The named wait must be enough.
    await socket.must("unwatch", match="m")


async def test_moves_that_count_are_free_and_refused_ones_are_not(start_server):
    server = await start_server(request_rate="10 per minute")
    one, two = await server.pair()
    states, _ = await play_match(one, two)
    wrong = {"match": states[0]["match"], "turn": 0, "move": "x"}
    codes = [await one.refused("move", **wrong) for _ in range(10)]
    assert len(states) > 20 and (codes[0], codes[-1]) == ("stale_turn", "rate_limited")


async def test_sustained_abuse_closes_that_connection_alone(start_server):
    server = await start_server(request_rate="5 per minute", abuse_rate="20 per minute")
    flooder, neighbour = await server.connect(), await server.connect()
    for _ in range(26):
        await flooder.socket.send("nonsense")
    assert await flooder.close_code() == 1008
    assert await neighbour.rest() == []


@pytest.mark.parametrize("lifted", [False, True])
async def test_counts_and_rates_are_limited_unless_lifted(start_server, lifted):
    counts = ["connections_per_account", "matches_per_account", "challenges_per_account"]
    counts += ["bots_per_owner", "decks_per_account"]
    rates = {"sign_up_rate": "4 per hour", "sign_in_rate": "1 per hour"}
    server = await start_server(no_rate_limits=lifted, **rates, **dict.fromkeys(counts, 1))
    one, two = await server.pair()
    offer = {"opponent": "two", "game": "arcomage"}
    login = {"name": "one", "password": "long enough"}
    deck = {"game": "token-battle", "name": "Second", "cards": []}
    await server.bot_account("robot", owner="one")
    await server.http("POST", "/login", login | {"password": "a guess"})
    first = await one.must("challenge", **offer)
    answers = {"open challenges": await one.ask("challenge", **offer)}
    await two.must("accept", challenge=first["challenge"])
    answers["running matches"] = await two.ask("queue", game="arcomage")
    answers["connections"] = await (await server.socket()).ask("hello", token=server.tokens["one"])
    for limit, path, body in [
        ("bots", "/bots", {"name": "another"}),
        ("decks", "/decks", deck),
        ("sign-ins", "/login", login),
    ]:
        answer = await server.http("POST", path, body, by="one")
        assert (answer.status_code == 429 and "retry-after" in answer.headers) != lifted
        answers[limit] = answer.json()
    for name in ("three", "four", "five"):
        answer = await server.http("POST", "/accounts", login | {"name": name})
    answers["new accounts"] = answer.json()
    for limit, answer in answers.items():
        if lifted:
            assert "code" not in answer
        else:
            assert answer["code"] == "rate_limited" and answer["retry_after_ms"]
            assert limit in answer["message"]


async def test_one_address_has_a_limit_on_connections_and_on_requests(start_server):
    server = await start_server(connections_per_address=1, http_rate="4 per minute")
    await server.socket()
    with pytest.raises(websockets.InvalidStatus, match="429"):
        await server.socket()
    statuses = [(await server.http("GET", "/games")).status_code for _ in range(3)]
    assert statuses == [200, 200, 429]


async def test_a_server_on_loopback_answers_only_to_its_own_names(start_server):
    server = await start_server(public_host="Hall.example")
    for host, status in [("evil.example", 403), ("localhost:80", 200), ("hall.example", 200)]:
        assert (await server.http("GET", "/games", headers={"Host": host})).status_code == status
    own = sockets.create_connection(("127.0.0.1", int(server.url.rpartition(":")[2])))
    with pytest.raises(websockets.InvalidStatus, match="403"):
        await server.socket(url="http://evil.example", sock=own)


async def test_a_client_that_stops_reading_is_dropped_and_can_resync(start_server):
    server = await start_server(outbox_bytes=50_000, close_ms=100, no_rate_limits=True)
    one, two = await server.pair()
    small_buffer = sockets.socket()
    small_buffer.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 2048)
    small_buffer.connect(("127.0.0.1", int(server.url.rpartition(":")[2])))
    non_reader = await server.socket(sock=small_buffer)
    await non_reader.must("hello", token=server.tokens["one"])
    non_reader.socket.transport.pause_reading()
    _, (state, _) = await start_match(one, two)
    account = server.application.connections.find_online("one")

    async def play_until_it_is_dropped():
        # Far more than any one match says, to fill the system's own buffers quickly.
        server.application.connections.deliver(
            account.id, {"type": "padding", "text": "x" * 40_000}
        )
        await one.expect("padding")
        return len(server.application.connections._by_account[account.id]) == 1

    await eventually(play_until_it_is_dropped)
    await play_match(one, two)
    non_reader.socket.transport.resume_reading()
    assert await non_reader.close_code() in (1006, 1013)
    assert (await (await server.connect("one")).expect("state"))["match"] == state["match"]


async def test_a_resync_larger_than_the_outbox_arrives_whole(start_server):
    server = await start_server(outbox_bytes=10_000)
    players = await server.pair()
    for _ in range(30):
        await start_match(*players)
    assert len(await (await server.connect("one")).rest()) == 30


async def test_a_stranger_cannot_fill_a_bot_with_matches(start_server):
    server = await start_server(matches_per_account=2)
    bot, rival = await server.bot("robot"), await server.bot("rival")
    hog, other = await server.pair()
    for challenger in (hog, hog, other):
        await start_match(challenger, bot, clock=None)
    assert await hog.refused("challenge", opponent="robot", game="arcomage") == "rate_limited"
    for socket in (bot, rival):
        await socket.must("join_ladder", ladder="arcomage")
    await bot.expect("state", ladder="arcomage")


@pytest.mark.on_nodes
async def test_challenges_do_not_use_up_the_limits_of_whoever_answers_them(start_server):
    server = await start_server(request_rate="8 per minute", abuse_rate="1 per minute")
    robot = await server.bot("robot")
    for name in ("one", "two", "three", "four"):
        challenger = await server.connect(name)
        for is_withdrawn in (False, False, True):
            offer = await challenger.must("challenge", opponent="robot", game="tic-tac-toe")
            answer = {"challenge": offer["challenge"]}
            await robot.expect("challenged", **answer)
            if is_withdrawn:
                await challenger.must("withdraw", **answer)
                assert await robot.refused("accept", **answer) == "not_found"
                assert await robot.refused("decline", **answer) == "not_found"
            else:
                await robot.must("decline", **answer)
    # It has 8 free answers left, and 7 requests after its `hello`.
    codes = [await robot.refused("decline", challenge="none") for _ in range(16)]
    assert (codes[0], codes[-1]) == ("not_found", "rate_limited")
