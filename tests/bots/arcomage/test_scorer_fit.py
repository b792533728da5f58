"""The benchmarks that tune `scorer` and measure its switches."""

import numpy as np
import pytest

from benchmarks import fit_scorer
from benchmarks.scorer_games import chooser_with, pair_scores
from duelhall_bots.arcomage.scorer.parameters import TUNED
from duelhall_bots.tunable import bot_from_file
from duelhall_games import load_game

ARCOMAGE = load_game("arcomage")


def test_a_step_favours_the_better_move_and_returns_an_idle_number_to_its_start():
    moves = fit_scorer.Linearised(
        log_odds=np.array([[0.05, 0.0]]),
        slopes=np.array([[[0.0, 0.0], [1.0, 0.0]]]),
        values=np.array([[0.4, 0.6]]),
    )
    useful, idle = fit_scorer.best_step(moves, np.array([0.0, 0.3]))
    assert useful > 0.05
    assert idle == pytest.approx(-0.3, abs=0.01)


@pytest.mark.slow
def test_the_fit_depends_on_its_seed_alone_and_writes_a_bot_that_plays(tmp_path):
    def fitted(seed):
        fit_scorer.main(["--games", "2", "--seed", str(seed), "--out", str(tmp_path)])
        return (tmp_path / "tuned.toml").read_bytes()

    content = fitted(0)
    assert fitted(1) != content == fitted(0)
    numbers = bot_from_file(tmp_path / "tuned.toml", content).parameters
    assert list(numbers) == list(TUNED)
    bot, starving = chooser_with(ARCOMAGE, numbers), chooser_with(ARCOMAGE, {"discard-cost": -9})
    assert pair_scores(ARCOMAGE, bot, bot, ["capital"], 2, seed=0) == {0.5: 2}
    assert pair_scores(ARCOMAGE, bot, starving, ["capital"], 2, seed=0) == {1: 2}
