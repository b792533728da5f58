"""Hidden cards and seeds: nobody sees them early, deals them twice, or gets out of a deal."""

import pytest

from tests.support.wire import from_now, start_match

ONE_SECOND_CLOCK = {"initial_ms": 1000, "increment_ms": 0}


async def test_an_operator_or_an_owner_sees_no_more_of_a_running_match_than_a_stranger(server):
    """The audit compares what the players and strangers get."""
    bots = await server.bot("one"), await server.bot("two")
    (mover, _), (state, _) = await start_match(*bots, rated=True)
    await mover.move(state, note="my plan")
    await server.operator()
    ((seed,),) = server.sql("SELECT seed FROM matches")
    routes = (await server.get("/openapi.json"))["paths"]
    readable = [path.removeprefix("/api/v1") for path in routes if "get" in routes[path]]
    own = [
        path.format(match_id=state["match"])
        for path in readable
        if "{match_id}" in path and "{name}" not in path
    ]
    lists = [path for path in readable if "{" not in path]
    lists.append(f"/bots/{mover.name}/logs/{state['match']}")
    for _ in ("as it was dealt", "rebuilt from its log"):
        for reader in ("boss", f"{mover.name}-owner"):
            for path in own:
                theirs = await server.http("GET", path, by=reader)
                assert theirs.text == (await server.http("GET", path)).text, (reader, path)
            for path in [*own, *lists, "/history/export?moves=true&decks=true"]:
                text = (await server.http("GET", path, by=reader)).text
                assert seed not in text and "my plan" not in text, (reader, path)
        await server.restart()
    assert len(own) >= 3 and "/me/export" in lists


async def test_however_two_bots_meet_they_never_get_a_deal_twice(server):
    """A tournament's return game and a game that is played again are the tempting ones."""
    one, two = bots = await server.bot("one"), await server.bot("two")
    hands, seeds = [], set()

    async def next_match(abort=False):
        states = [await bot.expect("state", result=None) for bot in bots]
        hands.extend(tuple(s["view"]["players"][s["seat"]]["hand"]) for s in states)
        match = states[0]["match"]
        if abort:
            await server.admin("POST", f"/matches/{match}/abort", {"reason": "a test"})
        else:
            await one.must("resign", match=match)
        seeds.add((await one.ending(match))["seed"])

    async def both(kind, **fields):
        for bot in bots:
            await bot.must(kind, **fields)

    for _ in range(2):
        offer = await one.must("challenge", opponent="two", game="arcomage")
        await two.must("accept", challenge=offer["challenge"])
        await next_match()
        await both("queue", game="arcomage")
        await next_match()
        invitation = await server.http("POST", "/invitations", {"game": "arcomage"}, by="one")
        await both("attend", invitation=invitation.json()["id"])
        await next_match()
    cup = {"name": "cup", "game": "arcomage", "starts_at": from_now(600)}
    await server.admin("POST", "/tournaments", cup)
    await both("check_in", tournament="cup")
    await server.admin("POST", "/tournaments/cup/start", {})
    for abort in (True, False, False):
        await next_match(abort)
    await both("join_ladder", ladder="arcomage")
    for _ in range(2):
        await next_match()
    assert len(seeds) == 11 and len(set(hands)) == 22


@pytest.mark.parametrize("way", ["resigning", "disconnecting", "signing out", "deleting itself"])
async def test_leaving_a_rated_match_before_the_first_move_loses_it(server, way):
    is_timed_out = way in ("disconnecting", "signing out")
    terms = {"clock": ONE_SECOND_CLOCK} if is_timed_out else {}
    (leaver, other), (state, _) = await start_match(
        *await server.pair(), "arcomage", rated=True, **terms
    )
    if way == "resigning":
        await leaver.must("resign", match=state["match"])
    elif way == "disconnecting":
        await leaver.socket.close()
    else:
        path = "/logout" if way == "signing out" else "/me/deletion"
        answer = await server.http("POST", path, {"password": "long enough"}, by=leaver.name)
        assert answer.is_success
    assert (await other.ending(state["match"]))["result"]["winner"] == 1
    stored = await server.get(f"/matches/{state['match']}")
    assert stored["rated"] and stored["seats"][0]["rating_after"] < 1500


async def test_taking_back_what_led_to_a_match_does_not_undo_the_deal(server):
    one, two = await server.bot("one"), await server.bot("two")
    _, (challenged, _) = await start_match(one, two, "arcomage", rated=True)
    offer = {"game": "arcomage", "rated": True}
    invitation = (await server.http("POST", "/invitations", offer, by="one")).json()["id"]
    for kind, fields in [
        ("attend", {"invitation": invitation}),
        ("queue", {"game": "arcomage"}),
        ("join_ladder", {"ladder": "arcomage"}),
    ]:
        for bot in (one, two):
            await bot.must(kind, **fields)
    matches = [challenged["match"], *[(await one.expect("state"))["match"] for _ in range(3)]]

    for bot, kind in [(one, "withdraw"), (two, "decline")]:
        await bot.refused(kind, challenge=challenged["challenge"])
    await one.must("leave_invitation")
    await one.must("leave_queue", game="arcomage")
    await one.must("leave_ladder", ladder="arcomage")
    await server.http("DELETE", f"/invitations/{invitation}", by="one")
    await server.http("DELETE", "/ladders/arcomage/entries/one", by="one-owner")
    for match in matches:
        await one.must("resign", match=match)
        stored = await server.get(f"/matches/{match}")
        assert stored["rated"] and stored["players"][stored["result"]["winner"]] == "two"
