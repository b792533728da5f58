"""Challenges, invitations and the queue bring three or more players together."""

import asyncio

import pytest

pytestmark = pytest.mark.on_nodes

NAMES = ["one", "two", "three", "four"]


async def connect(server, count=3):
    return [await server.connect(name) for name in NAMES[:count]]


async def send_challenge(challenger, opponents=("two", "three"), game="goofspiel", **terms):
    answer = await challenger.must("challenge", opponents=list(opponents), game=game, **terms)
    return answer["challenge"]


async def invite(server, by, **terms):
    return await server.http("POST", "/invitations", {"game": "goofspiel", **terms}, by=by)


async def test_a_challenge_starts_one_match_when_all_have_accepted(server):
    sockets = one, two, three, four = await connect(server, 4)
    challenge = await send_challenge(one, ["TWO", "three", "four"], rated=True)
    for socket in sockets[1:]:
        await socket.expect("challenged", challenge=challenge, players=NAMES, accepted=[])
    for _ in range(3):
        await three.must("accept", challenge=challenge)
    news = {"type": "challenge_accepted", "challenge": challenge, "accepted": ["three"]}
    assert [await socket.rest() for socket in sockets] == [[news]] * 4
    await (await server.connect("four")).expect("challenged", accepted=["three"])
    await asyncio.gather(*(socket.must("accept", challenge=challenge) for socket in (two, four)))
    states = [await socket.expect("state", challenge=challenge, rated=True) for socket in sockets]
    assert [state["players"][state["seat"]] for state in states] == NAMES
    assert states[0]["ladder"] != "goofspiel-open", "that one rates two seats"


async def test_an_impossible_list_of_opponents_is_refused_by_cause(server):
    one, *_ = await connect(server)
    for bot, owner in [("mine", "one"), ("twin-a", "two"), ("twin-b", "two")]:
        await server.bot(bot, owner)
    for terms, code, cause in [
        ({}, "bad_message", "opponent is missing"),
        ({"opponents": ["two"], "opponent": "three"}, "bad_message", "together with"),
        ({"opponents": []}, "bad_message", "at least 1"),
        ({"opponents": ["two"] * 8}, "bad_message", "at most 7"),
        ({"opponents": ["two", "three", "twin-a", "mine"]}, "bad_message", "2 to 4 players, not 5"),
        ({"opponents": ["two", "three"], "game": "checkers"}, "bad_message", "2 players, not 3"),
        ({"opponents": ["two", "TWO"]}, "bad_message", "two twice"),
        ({"opponents": ["two", "one"]}, "forbidden", "yourself"),
        ({"opponents": ["two", "nobody"]}, "not_found", "'nobody'"),
        ({"opponents": ["two", "mine"], "rated": True}, "forbidden", "one and mine"),
        ({"opponents": ["twin-a", "twin-b"], "rated": True}, "forbidden", "twin-a and twin-b"),
    ]:
        answer = await one.ask("challenge", **{"game": "goofspiel", **terms})
        assert answer["code"] == code and cause in answer["message"], answer
    await send_challenge(one, ["twin-a", "twin-b"])


async def test_whoever_ends_a_challenge_ends_it_for_those_who_have_accepted(server):
    async def close(socket, _):
        await socket.socket.close()

    sockets = dict(zip(NAMES, await connect(server, 4), strict=True))
    await server.connect("two")  # An acceptance ends with its own tab, though the player stays.
    for by, reason, end in [
        ("three", "declined", lambda socket, id: socket.must("decline", challenge=id)),
        ("two", "declined", lambda socket, id: socket.must("decline", challenge=id)),
        ("one", "withdrawn", lambda socket, id: socket.must("withdraw", challenge=id)),
        ("three", "expired", close),
        ("two", "expired", close),
        ("one", "withdrawn", close),
    ]:
        challenge = await send_challenge(sockets["one"], NAMES[1:])
        for name in ("two", "four"):
            await sockets[name].must("accept", challenge=challenge)
        await end(sockets[by], challenge)
        for name in {*NAMES} - {by}:
            await sockets[name].expect(
                "challenge_closed", challenge=challenge, reason=reason, by=by
            )
        if end is close:
            sockets[by] = await server.connect(by)
        assert await sockets["three"].refused("accept", challenge=challenge) == "not_found"


async def test_a_challenge_counts_once_and_only_against_its_maker(start_server):
    server = await start_server(challenges_per_account=1, matches_per_account=1)
    one, two, three, four = await connect(server, 4)
    challenges = [await send_challenge(one), await send_challenge(four)]
    assert await one.refused("challenge", opponent="two", game="goofspiel") == "rate_limited"
    for challenge in challenges:
        for socket in (two, three):
            await socket.must("accept", challenge=challenge)
        await two.expect("state", challenge=challenge)


async def test_an_invitation_seats_its_host_and_the_earliest_others(server):
    host, two, three, four = await connect(server, 4)
    assert "2 to 4 players, not 5" in (await invite(server, "one", seats=5)).json()["message"]
    assert (await invite(server, "one")).json()["seats"] == 2
    invitation = (await invite(server, "one", seats=3)).json()["id"]
    for socket in (host, two, await server.connect("two")):
        await socket.must("attend", invitation=invitation)
    await host.expect("invitation_waiting", invitation=invitation, seats=3, waiting=["one", "two"])
    await host.must("leave_invitation")
    await two.expect("invitation_waiting", waiting=["two"])
    for socket in (three, four):
        await socket.must("attend", invitation=invitation)
    await two.expect("invitation_waiting", waiting=NAMES[1:])
    await host.must("attend", invitation=invitation)
    state = await three.expect("state", challenge=invitation)
    assert sorted(state["players"]) == ["one", "three", "two"]
    await four.expect("invitation_closed", invitation=invitation, reason="taken")


async def test_a_rated_invitation_admits_one_account_of_each_owner(server):
    host, owner = await server.bot("host", "one"), await server.connect("one")
    twins = [await server.bot(name, "two") for name in ("twin-a", "twin-b")]
    invitation = (await invite(server, "host", seats=3, rated=True)).json()["id"]
    await twins[0].must("attend", invitation=invitation)
    for socket in (owner, twins[1]):
        assert await socket.refused("attend", invitation=invitation) == "forbidden"
    for socket in (host, await server.connect("three")):
        await socket.must("attend", invitation=invitation)
    await twins[0].expect("state", challenge=invitation, rated=True)


async def test_the_queue_gathers_those_who_want_one_number_of_seats(server):
    one, two, three, four = await connect(server, 4)
    assert await one.refused("queue", game="checkers", seats=3) == "bad_message"
    await four.must("queue", game="goofspiel", seats=4)
    await four.must("queue", game="goofspiel")
    for socket in (one, two, await server.bot("mine", owner="one")):
        await socket.must("queue", game="goofspiel", seats=3)
    lobby = await server.get("/lobby")
    assert lobby["queued"]["goofspiel"] == 4
    assert [(each["seats"], each["waiting"]) for each in lobby["queues"]] == [(2, 1), (3, 3)]
    await three.must("queue", game="goofspiel", seats=3)
    state = await three.expect("state", rated=True)
    assert sorted(state["players"]) == ["one", "three", "two"]
    assert (await server.get("/lobby"))["matches"][0]["players"] == state["players"]
