import numpy as np
import pytest
from scipy.stats import binomtest

from duelhall_server.ratings.bradley_terry import fit
from tests.support.wire import concede

ANALYSIS = "/ladders/tic-tac-toe-open/analysis"


async def beats(winner, loser, times):
    for _ in range(times):
        await concede(loser, winner, "tic-tac-toe", rated=True)


def test_the_fit_s_intervals_hold_the_true_strengths_as_often_as_they_say():
    rng, held = np.random.default_rng(5), []
    for _ in range(60):
        true = rng.normal(0, 200, 10)
        true += 1500 - true.mean()
        wins = np.triu(rng.binomial(20, 1 / (1 + 10 ** ((true[None] - true[:, None]) / 400))), 1)
        found = fit(wins + np.tril(20 - wins.T, -1).astype(float), range(10), {})
        held += list((found.lows < true) & (true < found.highs))
    assert 0.92 < np.mean(held) < 0.98


def test_a_clean_sweep_and_players_who_never_met_have_finite_strengths():
    points = np.zeros((4, 4))
    points[0, 1], points[2, 3] = 100_000, 1
    found = fit(points, range(4), {})
    assert np.isfinite(found).all() and list(np.argsort(-found.ratings)) == [0, 2, 3, 1]


def test_no_loss_raises_a_strength_or_its_low_end():
    """A clean sweep is the hard case, as its interval is the widest."""
    rng = np.random.default_rng(7)
    for lead in (0, 300, 2000):
        true = np.append(lead, rng.normal(0, 200, 5))
        wins = np.triu(rng.binomial(4, 1 / (1 + 10 ** ((true[None] - true[:, None]) / 400))), 1)
        points = wins + np.tril(4 - wins.T, -1).astype(float)
        before = fit(points, range(6), {})
        for rival in range(1, 6):
            (lost := points.copy())[rival, 0] += 1
            after = fit(lost, range(6), {})
            assert after.ratings[0] < before.ratings[0] and after.lows[0] < before.lows[0]


async def test_a_circle_shows_in_the_mixture_and_an_also_ran_does_not(server):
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
