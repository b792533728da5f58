"""A challenge or an invitation with days for each move waits for players who are not connected."""

import pytest

from tests.support.scenarios import connect_guest, new_guest
from tests.support.wire import start_group_match, start_match

pytestmark = pytest.mark.on_nodes

DAY_MS = 86_400_000
BY_DAYS = {"game": "tic-tac-toe", "clock": {"days": 3}}


async def open_offers(server, name):
    return (await server.get("/invitations", by=name))["invitations"]


async def test_a_challenge_and_its_rematch_wait_for_a_friend_over_a_restart(server):
    one = await server.connect("one")
    await server.account("two")
    challenge = (await one.must("challenge", opponent="TWO", rated=True, **BY_DAYS))["challenge"]
    await server.restart()
    (listed,) = await open_offers(server, "one")
    assert (listed["id"], listed["challenged"]) == (challenge, ["two"])
    assert (await server.http("GET", f"/invitations/{challenge}")).status_code == 404
    stranger = await server.connect("stranger")
    assert await stranger.refused("attend", invitation=challenge) == "not_found"
    assert await stranger.refused("accept", challenge=challenge) == "not_found"
    two = await server.connect("two")
    clock = {"initial_ms": 3 * DAY_MS, "increment_ms": 0, "days": 3}
    await two.expect("challenged", challenge=challenge, challenger="one", clock=clock)
    await two.must("accept", challenge=challenge)
    state = await two.expect("state", challenge=challenge, clock=clock, rated=True)
    assert await two.refused("accept", challenge=challenge) == "not_found"
    assert await open_offers(server, "one") == []

    await two.must("resign", match=state["match"])
    rematch = (await two.must("rematch", match=state["match"]))["challenge"]
    await server.restart()
    one = await server.connect("one")
    await one.expect("challenged", challenge=rematch, rematch=state["match"])
    await one.must("rematch", match=state["match"])
    again = await one.expect("state", players=state["players"][::-1], clock=clock)
    assert again["series"]["score"][again["seat"]] == 1


async def test_a_challenge_ends_when_it_is_declined_or_withdrawn_or_a_player_is_deleted(server):
    one, two, three = [await server.connect(name) for name in ("one", "two", "three")]
    terms = {**BY_DAYS, "game": "goofspiel", "opponents": ["two", "three"]}
    declined, withdrawn, deserted = [
        (await one.must("challenge", **terms))["challenge"] for _ in range(3)
    ]
    assert await one.refused("accept", challenge=declined) == "forbidden"
    await two.must("accept", challenge=declined)
    await three.expect("challenge_accepted", challenge=declined, accepted=["two"])
    await three.must("decline", challenge=declined, message="no time")
    await two.expect("challenge_closed", challenge=declined, by="three", message="no time")
    assert await two.refused("withdraw", challenge=withdrawn) == "forbidden"
    await one.must("withdraw", challenge=withdrawn)
    await two.expect("challenge_closed", challenge=withdrawn, reason="withdrawn")
    await server.http("POST", "/me/deletion", {"password": "long enough"}, by="three")
    await one.expect("challenge_closed", challenge=deserted, reason="declined")
    assert await (await server.connect("two")).rest() == []


async def test_a_seat_at_an_invitation_is_kept_until_it_is_given_up(server):
    await server.account("host")
    terms = {**BY_DAYS, "game": "goofspiel", "seats": 3}
    invitation = (await server.http("POST", "/invitations", terms, by="host")).json()["id"]
    path = f"/invitations/{invitation}"
    await (await server.connect("fickle")).must("attend", invitation=invitation)
    assert [each["accepted"] for each in await open_offers(server, "fickle")] == [["fickle"]]
    assert (await server.http("DELETE", path, by="fickle")).status_code == 204
    assert (await server.http("DELETE", path, by="fickle")).status_code == 403
    early = await server.connect("early")
    for _ in range(2):
        await early.must("attend", invitation=invitation)
    await server.restart()
    await (late := await server.connect("late")).must("attend", invitation=invitation)
    state = await late.expect("state", challenge=invitation)
    assert sorted(state["players"]) == ["early", "host", "late"]
    assert (await server.get(path))["match"] == state["match"]


async def test_correspondence_is_for_people_and_has_limits_of_its_own(start_server):
    server = await start_server(
        no_rate_limits=False, matches_per_account=1, correspondence_per_account=1
    )
    one, two = await server.pair()
    bot, three = await server.bot("robot"), await server.connect("three")
    for challenger, opponent, code in [
        (one, "robot", "forbidden"),
        (bot, "one", "forbidden"),
        (one, "one", "forbidden"),
        (one, "nobody", "not_found"),
    ]:
        assert await challenger.refused("challenge", opponent=opponent, **BY_DAYS) == code
    await start_match(one, two, **BY_DAYS)
    assert await one.refused("challenge", opponent="three", **BY_DAYS) == "rate_limited"
    challenge = (await three.must("challenge", opponent="one", **BY_DAYS))["challenge"]
    assert await three.refused("challenge", opponent="one", **BY_DAYS) == "rate_limited"
    assert await one.refused("accept", challenge=challenge) == "rate_limited"
    for player in (one, two):
        await player.must("queue", game="checkers")
    live = await one.expect("state", game="checkers")
    assert [each["id"] for each in (await server.get("/lobby"))["matches"]] == [live["match"]]


async def test_my_matches_puts_my_turn_and_the_least_time_first(server):
    one, two = await server.pair()
    ids = []
    for clock, is_my_turn in [({"days": 1}, False), (None, True), ({"days": 2}, True)]:
        (mover, _), (state, _) = await start_match(one, two, "tic-tac-toe", clock=clock)
        if (mover is one) != is_my_turn:
            await mover.move(state)
        ids.append(state["match"])
    mine = (await server.get("/me/matches", by="one"))["matches"]
    assert [each["id"] for each in mine] == ids[::-1]
    assert [each["is_my_turn"] for each in mine] == [True, True, False]
    assert DAY_MS < mine[0]["left_ms"] <= 2 * DAY_MS and mine[1]["left_ms"] is None


async def invite(server, host, **terms):
    terms = {**BY_DAYS, "listed": True, **terms}
    return (await server.http("POST", "/invitations", terms, by=host)).json()["id"]


async def listed_players(server, by=None):
    waiting = (await server.get("/lobby", by=by))["waiting"]
    return [[player["name"] for player in each["players"]] for each in waiting]


async def test_no_stranger_and_no_guests_can_use_up_a_person_s_challenges(start_server):
    server = await start_server(no_rate_limits=False, correspondence_per_account=4)
    person, friend = await server.pair()
    stranger, terms = await server.connect("stranger"), {"opponent": person.name, **BY_DAYS}
    _, (state, _) = await start_match(person, friend, **BY_DAYS)
    await friend.must("resign", match=state["match"])
    sent = [(await stranger.must("challenge", **terms))["challenge"] for _ in range(3)]
    assert "await an answer" in (await stranger.ask("challenge", **terms))["message"]
    guests = [await connect_guest(server) for _ in range(2)]
    answers = [await guest.ask("challenge", **terms) for guest in guests * 3]
    assert [each.get("code") for each in answers] == [None] * 5 + ["rate_limited"]
    await friend.must("challenge", **terms)
    assert await friend.refused("challenge", **terms) == "rate_limited"
    await friend.must("rematch", match=state["match"])
    for challenge in sent:
        await person.must("decline", challenge=challenge)
    assert "declines is 3 per day" in (await stranger.ask("challenge", **terms))["message"]
    await friend.must("challenge", **terms)


async def test_every_host_is_listed_before_any_is_listed_twice(server, monkeypatch):
    monkeypatch.setattr("duelhall_server.lobby.waiting_list._MAX_LISTED", 3)
    for host, count in [("early", 1), ("busy", 4)]:
        await server.account(host)
        for _ in range(count):
            await invite(server, host)
    assert await listed_players(server) == [["busy"], ["early"], ["busy"]]


async def test_a_guest_s_offers_and_seats_start_no_match_on_a_private_server(server):
    member, other = await server.pair()
    guest = await server.connect(await new_guest(server))
    hosted = await invite(server, guest.name)
    joined = await invite(server, member.name, game="goofspiel", seats=3)
    await guest.must("attend", invitation=joined)
    challenge = (await guest.must("challenge", opponent=other.name, **BY_DAYS))["challenge"]
    await server.admin("PUT", "/registration", {"registration": "closed"})
    assert await listed_players(server, other.name) == [[member.name]]
    assert await other.refused("attend", invitation=hosted) == "forbidden"
    assert await other.refused("accept", challenge=challenge) == "forbidden"
    assert await (await server.connect(other.name)).rest() == []
    await other.must("attend", invitation=joined)
    await other.expect("invitation_waiting", waiting=[member.name, other.name])


async def test_an_offer_waits_while_its_host_has_too_many_matches(start_server):
    server = await start_server(no_rate_limits=False, correspondence_per_account=1)
    one, two = await server.pair()
    await server.account("host")
    first, second = [await invite(server, "host") for _ in range(2)]
    await one.must("attend", invitation=first)
    match = (await one.expect("state"))["match"]
    await server.get("/lobby")  # Every node has then heard of the match.
    assert "host has no room" in (await two.ask("attend", invitation=second))["message"]
    await one.must("resign", match=match)
    await server.get("/lobby")
    await two.must("attend", invitation=second)


async def test_my_matches_has_one_that_i_am_out_of_before_and_after_a_restart(server):
    players = [await server.connect(name) for name in ("one", "two", "three")]
    _, (state, *_) = await start_group_match(players, "goofspiel", clock={"days": 1})
    await players[0].must("resign", match=state["match"])
    for restarts in (False, True, False):
        if restarts:
            await server.restart()
        (mine,) = (await server.get("/me/matches", by="one"))["matches"]
        assert mine["is_out"] and not mine["is_my_turn"]
