"""An operator sets what a ladder plays, when it runs, and who may enter."""

import pytest

from tests.support.ladders import gets_no_match, join_bots
from tests.support.wire import eventually, from_now, lose_next

pytestmark = pytest.mark.on_nodes


async def running_matches(server):
    return (await server.get("/lobby"))["matches"]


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
    one, two = await join_bots(server, "club", "one", "two")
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
    one, two = await join_bots(server, "term", "one", "two")
    assert "starts at" in (await one.expect("notice", code="waiting"))["message"]
    assert await gets_no_match(server, one)
    await server.admin("PATCH", "/ladders/term", {"starts_at": from_now(0.2)})
    await eventually(lambda: running_matches(server))
    await server.admin("PATCH", "/ladders/term", {"paused": True})
    await lose_next(one, two)
    assert await gets_no_match(server, one)
    await server.admin("PATCH", "/ladders/term", {"paused": False})
    await eventually(lambda: running_matches(server))
    assert (await server.admin("POST", "/ladders/term/close"))["status"] == "closed"
    await lose_next(one, two)
    assert await gets_no_match(server, one)
    assert await one.refused("join_ladder", ladder="term") == "forbidden"
    assert [row["games"] for row in (await server.get("/ladders/term"))["standings"]] == [2, 2]
    assert (
        await server.http("DELETE", "/ladders/term/entries/one", by="one-owner")
    ).status_code == 403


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
    assert await gets_no_match(server, stranger)
