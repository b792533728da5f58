"""A ladder's analysis: the Nash mixture, head-to-head records and ranking by latest version."""

import pytest
from scipy.stats import binomtest

from tests.support.wire import concede

ANALYSIS = "/ladders/tic-tac-toe-open/analysis"


async def beats(winner, loser, times):
    for _ in range(times):
        await concede(loser, winner, "tic-tac-toe", rated=True)


async def test_players_who_beat_each_other_in_a_circle_share_the_nash_mixture(server):
    assert (await server.get(ANALYSIS))["standings"] == []
    rock, paper, scissors, weak = [
        await server.connect(n) for n in ("rock", "paper", "scissors", "weak")
    ]
    for winner, loser in [(paper, rock), (scissors, paper), (rock, scissors)]:
        await beats(winner, loser, 4)
        await beats(winner, weak, 2)
    found = await server.get(ANALYSIS)
    shares = {row["name"]: row["nash"] for row in found["standings"]}
    assert shares == pytest.approx({"rock": 1 / 3, "paper": 1 / 3, "scissors": 1 / 3, "weak": 0})
    assert found["standings"][-1]["name"] == "weak" and len(found["head_to_head"]) == 6


async def test_head_to_head_has_wilson_s_interval_and_leaves_void_matches_out(server):
    one, two = await server.pair()
    await beats(one, two, 3)
    await beats(two, one, 2)
    last = (await server.get("/matches"))["matches"][0]["id"]
    await server.admin("POST", f"/matches/{last}/void", {"reason": "a test"})
    found = await server.get(ANALYSIS)
    (pair,), wilson = found["head_to_head"], binomtest(3, 4).proportion_ci(method="wilson")
    assert (pair["players"], pair["wins"], pair["losses"], pair["score"]) == (
        ["one", "two"],
        3,
        1,
        0.75,
    )
    assert (pair["low"], pair["high"]) == pytest.approx(wilson, abs=1e-4)
    assert [row["nash"] for row in found["standings"]] == [1, 0]


async def test_a_bot_can_be_ranked_by_its_latest_version(server):
    rival = await server.connect("rival")
    await beats(rival, await server.bot("robot", version="bad"), 7)
    await beats(await server.bot("robot", version="good"), rival, 6)
    whole = (await server.get(ANALYSIS))["standings"]
    latest = (await server.get(f"{ANALYSIS}?latest_versions=true&min_games=6"))["standings"]
    games = [{row["name"]: row["games"] for row in rows}["robot"] for rows in (whole, latest)]
    assert (whole[0]["name"], latest[0]["name"], games) == ("rival", "robot", [13, 6])
