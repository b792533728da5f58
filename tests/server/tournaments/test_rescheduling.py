"""A tournament's start can move, and one that is called off frees its name."""

from datetime import datetime, timedelta

import pytest

from duelhall_server.core.times import utc_now
from duelhall_server.tournaments import director
from tests.support.wire import from_now, lose_next

LATER = "2999-01-01T12:00:00Z"


def create_tournament(server, name="cup"):
    terms = {"name": name, "game": "tic-tac-toe", "starts_at": from_now(600)}
    return server.try_admin("POST", "/tournaments", terms)


def move_start(server, starts_at):
    return server.try_admin("POST", "/tournaments/cup/start", {"starts_at": starts_at})


async def with_two_checked_in(server):
    await create_tournament(server)
    for player in (players := await server.pair()):
        await player.must("check_in", tournament="cup")
    return players


async def test_the_start_moves_also_once_it_is_called_off_but_never_into_the_past(server):
    await with_two_checked_in(server)
    assert "has passed" in (await move_start(server, from_now(-86_400))).json()["message"]
    await server.admin("POST", "/tournaments/cup/cancel")
    await move_start(server, LATER)
    cup = await server.get("/tournaments/cup")
    assert (cup["status"], cup["starts_at"], len(cup["standings"])) == ("upcoming", LATER, 2)
    (entry, *_) = (await server.admin("GET", "/actions"))["actions"]
    assert entry["sentence"].startswith("boss moved the start of the tournament cup to 2999-01-01")
    assert (await server.admin("POST", "/tournaments/cup/start", {}))["status"] == "running"


@pytest.mark.parametrize("outage", ["freeze", "restart"])
async def test_an_outage_over_the_check_in_postpones_the_start(server, monkeypatch, outage):
    await create_tournament(server)
    later = {"name": "later", "game": "tic-tac-toe", "starts_at": LATER}
    await server.admin("POST", "/tournaments", later)
    back_at = utc_now() + timedelta(hours=1)
    if outage == "restart":
        await server.application.stop_pairing()
    monkeypatch.setattr(director, "utc_now", lambda: back_at)
    if outage == "restart":
        await server.restart()
    await server.application.director.directing.run_now()
    cup = await server.get("/tournaments/cup")
    assert cup["status"] == "upcoming"
    assert datetime.fromisoformat(cup["starts_at"]) == back_at + timedelta(minutes=1)
    assert (await server.get("/tournaments/later"))["starts_at"] == LATER
    (entry, *_) = (await server.admin("GET", "/actions"))["actions"]
    assert entry["sentence"].endswith("as an outage had cut its check-in short.")

    for player in await server.pair():
        await player.must("check_in", tournament="cup")
    while back_at < datetime.fromisoformat(cup["starts_at"]):
        back_at += timedelta(seconds=2)
        await server.application.director.directing.run_now()
    assert (await server.get("/tournaments/cup"))["status"] == "running"


async def test_a_new_tournament_takes_the_name_of_one_called_off_which_keeps_its_games(server):
    one, two = await with_two_checked_in(server)
    assert (await create_tournament(server)).status_code == 409
    await server.admin("POST", "/tournaments/cup/start", {})
    await two.expect("state", turn=0)
    await server.admin("POST", "/tournaments/cup/cancel")
    assert "after its games began" in (await move_start(server, LATER)).json()["message"]

    assert (await create_tournament(server, "Cup")).status_code == 201
    played = (await lose_next(one, two))["match"]
    new, old = [await server.get(f"/tournaments/{name}") for name in ("cup", "cup.called-off-1")]
    assert (new["status"], new["standings"], new["pairings"]) == ("upcoming", [], [])
    assert [(row["name"], row["wins"]) for row in old["standings"]] == [("two", 1), ("one", 0)]
    assert (await server.get("/matches?tournament=cup"))["matches"] == []
    assert (await server.get(f"/matches/{played}"))["tournament"] == "cup.called-off-1"

    await server.admin("POST", "/tournaments/cup/cancel")
    assert (await create_tournament(server)).status_code == 201
    assert (await server.get("/tournaments/cup.called-off-2"))["status"] == "cancelled"
