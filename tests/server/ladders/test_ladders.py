import pytest

from tests.support.ratings import check_chain, lose
from tests.support.wire import concede, eventually, from_now, lose_next, start_match

pytestmark = pytest.mark.on_nodes

QUICK = {"name": "quick", "game": "tic-tac-toe", "clock": {"initial_ms": 1000}}


async def joined(server, ladder, *names):
    bots = [await server.bot(name) for name in names]
    for bot in bots:
        await bot.must("join_ladder", ladder=ladder)
    return bots


async def is_left_alone(server, bot):
    await server.application.scheduler.pairing.run_now()
    return not [m for m in await bot.rest() if m["type"] == "state" and not m["result"]]


async def test_joined_bots_are_paired_again_and_again_for_rated_matches(server):
    one, two = await server.bot("one"), await server.bot("two")
    for bot in (one, two):
        await bot.must("join_ladder", ladder="arcomage")
    for _ in range(3):
        state = await one.expect("state", result=None)
        assert state["clock"] == {"initial_ms": 60_000, "increment_ms": 1000}
        assert await one.rest() == []
        await one.must("resign", match=state["match"])
        await one.ending(state["match"])
    standings = (await server.get("/ladders/arcomage"))["standings"]
    assert [(row["name"], row["games"]) for row in standings] == [("two", 3), ("one", 3)]
    assert (await server.get("/ladders/arcomage-open"))["standings"] == []
    assert all(m["rated"] for m in (await server.get("/matches?ladder=arcomage"))["matches"])


async def test_who_may_join_what(server):
    person, bot = await server.connect("person"), await server.bot("robot")
    assert await person.refused("join_ladder", ladder="arcomage") == "forbidden"
    assert await bot.refused("join_ladder", ladder="arcomage-open") == "forbidden"
    assert await bot.refused("join_ladder", ladder="chess") == "not_found"
    assert await bot.refused("join_ladder", ladder="arcomage", concurrency=0) == "bad_message"


async def test_a_join_ends_with_leaving_or_with_its_connection(server):
    left, replaced = await server.bot("left"), await server.bot("replaced")
    await left.must("join_ladder", ladder="arcomage")
    await left.must("leave_ladder", ladder="arcomage")
    await replaced.must("join_ladder", ladder="arcomage")
    await server.bot("replaced")
    one, two = await server.bot("one"), await server.bot("two")
    for bot in (one, two):
        await bot.must("join_ladder", ladder="arcomage")
    assert sorted((await one.expect("state"))["players"]) == ["one", "two"]


async def test_a_stalling_bot_does_not_stop_the_others(server):
    stalling, host, late = [await server.bot(name) for name in ("stalling", "host", "late")]
    await stalling.must("join_ladder", ladder="arcomage")
    await host.must("join_ladder", ladder="arcomage", concurrency=2)
    await stalling.expect("state")
    await late.must("join_ladder", ladder="arcomage")
    assert "host" in (await late.expect("state"))["players"]


async def test_a_random_deck_is_new_for_each_match(server):
    one, two = await server.bot("one"), await server.bot("two")
    for bot in (one, two):
        await bot.must("join_ladder", ladder="token-battle", deck="random", concurrency=3)
    states = [await one.expect("state") for _ in range(3)]
    assert len({str(state["view"]["stacks"][state["seat"]]) for state in states}) == 3


async def test_fifty_matches_that_end_together_chain_their_ratings(server):
    busy = await server.bot("busy")
    rivals = [await server.bot(f"rival{number}", owner="club") for number in range(5)]
    matches = [
        (rival, (await start_match(busy, rival, rated=True))[1][0]["match"])
        for rival in rivals
        for _ in range(10)
    ]
    for number, (rival, match) in enumerate(matches):
        await (rival if number % 3 else busy).send(type="resign", match=match)
    for _, match in matches:
        await busy.ending(match)

    history = (await server.get("/matches?limit=50"))["matches"]
    ratings = check_chain(history[::-1], owner_of=lambda name: name.rstrip("01234"))
    standings = (await server.get("/ladders/token-battle-open"))["standings"]
    assert {row["name"]: row["rating"] for row in standings} == {
        name: rating.rating for name, rating in ratings.items()
    }
    order = [(row["provisional"], 2 * row["deviation"] - row["rating"]) for row in standings]
    assert len(history) == 50 and order == sorted(order)


async def test_an_account_has_one_rating_whatever_its_label(server):
    """So going back to an old label sheds none of the losses in between."""
    sides = []
    for number, version in enumerate(("v1", "v2", "v1")):
        players = await server.connect(f"rival{number}"), await server.bot("robot", version=version)
        match = await lose(*(players[::-1] if number else players))
        seats = (await server.get(f"/matches/{match}"))["seats"]
        sides.append(next(side for side in seats if side["name"] == "robot"))
    assert [s["rating_before"] for s in sides] == [1500, *(s["rating_after"] for s in sides[:2])]
    assert sides[0]["rating_after"] > sides[1]["rating_after"] > sides[2]["rating_after"]
    standings = (await server.get("/ladders/tic-tac-toe-open"))["standings"]
    (row,) = [row for row in standings if row["name"] == "robot"]
    assert (row["version"], row["games"], row["rating"]) == ("v1", 3, sides[2]["rating_after"])


async def test_each_version_has_its_own_curve_and_record(server):
    rival = await server.connect("rival")
    await lose(await server.bot("robot", version="v1"), rival, "token-battle")
    for _ in range(2):
        await lose(rival, await server.bot("robot", version="v2"), "token-battle")
    new, old = (await server.get("/players/robot/versions/token-battle-open"))["versions"]
    assert [(v["version"], v["wins"], v["losses"]) for v in (new, old)] == [
        ("v2", 2, 0),
        ("v1", 0, 1),
    ]
    points = (await server.get("/players/robot/ratings/token-battle-open?version=v2"))["points"]
    assert len(points) == 2 and points[-1]["rating"] == new["rating"] > old["rating"]


async def test_a_rating_is_provisional_until_it_has_settled(server):
    one, two = await server.pair()
    marks = []
    for number in range(16):
        await lose(*((one, two) if number % 2 else (two, one)))
        marks.append((await server.get("/ladders/tic-tac-toe-open"))["standings"][0]["provisional"])
    assert marks[0] and not marks[-1] and marks == sorted(marks, reverse=True)


async def test_a_new_ladder_plays_on_its_own_terms_with_seats_in_turn(server):
    clock = {"initial_ms": 30_000, "increment_ms": 5}
    terms = {
        "name": "Club",
        "game": "checkers",
        "options": {"forced_capture": False},
        "clock": clock,
    }
    assert (await server.admin("POST", "/ladders", terms))["status"] == "running"
    await server.restart()
    one, two = await joined(server, "club", "one", "two")
    states = [await lose_next(one, two) for _ in range(4)]
    assert [(s["ladder"], s["options"], s["clock"]) for s in states[:1]] == [
        ("Club", terms["options"], clock)
    ]
    assert [state["seat"] for state in states] in (
        [0, 1, 0, 1],
        [1, 0, 1, 0],
        [0, 1, 1, 0],
        [1, 0, 0, 1],
    )


async def test_terms_that_make_no_sense_are_refused_by_cause(server):
    for change, cause in [
        ({"name": "ARCOMAGE"}, "already a ladder"),
        ({"name": "a/b"}, "letters"),
        ({"game": "chess"}, "no game"),
        ({"options": {"tavern": "mars"}}, "tavern"),
        ({"clock": None}, "clock"),
        ({"groups": ["cs101"]}, "import its roster"),
        ({"names": ["nobody"]}, "no account"),
        ({"end_at": from_now(60)}, "end_at"),
        ({"ends_at": "2030-01-01T12:00"}, "with its zone"),
        ({"starts_at": from_now(60), "ends_at": from_now(30)}, "end after it starts"),
    ]:
        answer = await server.try_admin(
            "POST", "/ladders", {"name": "club", "game": "arcomage", **change}
        )
        assert answer.is_client_error and cause in answer.json()["message"], change
    assert (await server.admin("GET", "/actions"))["actions"] == []


async def test_a_ladder_pairs_only_between_its_start_and_end_and_not_while_paused(server):
    await server.admin(
        "POST", "/ladders", {"name": "term", "game": "arcomage", "starts_at": from_now(600)}
    )
    one, two = await joined(server, "term", "one", "two")
    assert "starts at" in (await one.expect("notice", code="waiting"))["message"]
    assert await is_left_alone(server, one)
    await server.admin("PATCH", "/ladders/term", {"starts_at": from_now(0.2)})
    await eventually(lambda: running(server))
    await server.admin("PATCH", "/ladders/term", {"paused": True})
    await lose_next(one, two)
    assert await is_left_alone(server, one)
    await server.admin("PATCH", "/ladders/term", {"paused": False})
    await eventually(lambda: running(server))
    assert (await server.admin("POST", "/ladders/term/close"))["status"] == "closed"
    await lose_next(one, two)
    assert await is_left_alone(server, one)
    assert await one.refused("join_ladder", ladder="term") == "forbidden"
    assert [row["games"] for row in (await server.get("/ladders/term"))["standings"]] == [2, 2]
    assert (
        await server.http("DELETE", "/ladders/term/entries/one", by="one-owner")
    ).status_code == 403


async def running(server):
    return (await server.get("/lobby"))["matches"]


async def test_a_new_season_starts_afresh_and_keeps_the_old(server):
    one, two = await server.pair()
    old = await concede(one, two, rated=True)
    _, (straddling, _) = await start_match(one, two, rated=True)
    await server.admin("POST", "/ladders/token-battle-open/seasons", {})
    await one.must("resign", match=straddling["match"])
    assert (await server.get("/ladders/token-battle-open"))["standings"] == []
    new = await concede(two, one, rated=True)
    for season, leader, games, matches in [
        (1, "two", 2, [straddling["match"], old]),
        (2, "one", 1, [new]),
    ]:
        top = (await server.get(f"/ladders/token-battle-open?season={season}"))["standings"][0]
        listed = (await server.get(f"/matches?ladder=token-battle-open&season={season}"))["matches"]
        assert (top["name"], top["games"], [m["id"] for m in listed]) == (leader, games, matches)
    assert len((await server.get("/matches?ladder=token-battle-open"))["matches"]) == 3
    assert (await server.http("GET", "/ladders/token-battle-open?season=3")).status_code == 404


async def test_standings_as_of_a_deadline_are_those_that_stood_then(server):
    one, two = await server.pair()
    for _ in range(2):
        await concede(one, two, rated=True)
    then, deadline = await server.get("/ladders/token-battle-open"), from_now(0)
    await concede(two, await server.connect("late"), rated=True)
    assert await server.get("/ladders/token-battle-open", params={"until": deadline}) == then
    assert (await server.get("/ladders/token-battle-open?until=2001-01-01"))["standings"] == []


async def test_only_those_listed_enter_and_each_owner_only_so_often(server):
    first, second = [await server.bot(name, owner="maker") for name in ("first", "second")]
    stranger = await server.bot("stranger")
    terms = {"name": "club", "game": "arcomage", "names": ["MAKER"], "entries_per_owner": 1}
    await server.admin("POST", "/ladders", terms)
    assert await stranger.refused("join_ladder", ladder="club") == "forbidden"
    await first.must("join_ladder", ladder="club")
    await first.must("leave_ladder", ladder="club")
    assert "yours has first" in (await second.ask("join_ladder", ladder="club"))["message"]
    (await server.http("DELETE", "/ladders/club/entries/first", by="maker")).raise_for_status()
    await second.must("join_ladder", ladder="club")
    assert [e["name"] for e in (await server.get("/ladders/club/entries"))["entries"]] == ["second"]
    await server.admin("PATCH", "/ladders/club", {"names": ["stranger"]})
    await second.expect("notice", code="dismissed")
    await stranger.must("join_ladder", ladder="club")
    assert await is_left_alone(server, stranger)


async def test_a_withdrawn_bot_leaves_the_standings(server):
    one, two = await joined(server, "arcomage", "one", "two")
    await lose_next(one, two)
    before = from_now(0)
    (
        await server.http("DELETE", "/ladders/arcomage/entries/two", by="two-owner")
    ).raise_for_status()
    await two.expect("notice", code="dismissed")
    assert [row["name"] for row in (await server.get("/ladders/arcomage"))["standings"]] == ["one"]
    then = await server.get("/ladders/arcomage", params={"until": before})
    assert len(then["standings"]) == 2
    await server.admin("POST", "/ladders/arcomage/seasons", {})
    await two.must("join_ladder", ladder="arcomage")
    assert len((await server.get("/ladders/arcomage?season=1"))["standings"]) == 1


async def test_a_bot_that_keeps_timing_out_is_benched_and_told_why(start_server):
    server = await start_server(bench_timeouts=2)
    await server.admin("POST", "/ladders", QUICK)
    slow, prompt = await joined(server, "quick", "slow", "prompt")
    for _ in range(2):
        ended = (await prompt.play_out(await prompt.expect("state")))[-1]
        assert ended["result"] == {"winner": ended["seat"], "reason": "timeout"}
    told = await slow.expect("notice", code="benched")
    assert "ran out of time in 2 matches in a row" in told["message"]
    assert await is_left_alone(server, prompt)

    await server.restart()
    slow, prompt = await joined(server, "arcomage", "slow", "prompt")
    assert await slow.expect("notice") == told and await is_left_alone(server, prompt)
    (own,) = (await server.get("/bots", by="slow-owner"))["bots"]
    assert own["benched"]["reason"] in told["message"]
    await server.admin("DELETE", "/accounts/slow/bench")
    await slow.expect("notice", code="unbenched")
    await slow.expect("state", ladder="arcomage")


async def test_a_benching_for_timeouts_ends_by_itself(start_server):
    server = await start_server(bench_timeouts=1, bench_ms=100)
    await server.admin("POST", "/ladders", QUICK)
    slow, prompt = await joined(server, "quick", "slow", "prompt")
    await prompt.play_out(await prompt.expect("state"))
    await slow.expect("notice", code="unbenched")
    await prompt.expect("state", result=None)
