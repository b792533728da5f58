"""Dynamic scripting, offline and online."""

import asyncio
import math
import pickle
from functools import partial
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import permutation_test, quantile_test

from duelhall import BotError
from duelhall.loader import BotFile
from duelhall.online.runner import Runner
from duelhall_bots.rulebase.dynamic import Phase, Rulebases
from duelhall_bots.rulebase.learner import Learner, OnlineLearner
from duelhall_bots.rulebase.parser import parse
from duelhall_bots.rulebase.tuning import numbers
from duelhall_games import load_game
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.play.config import GameConfig
from duelhall_lab.train import dynamic, turning_point
from duelhall_lab.train.evolution import Evolution
from duelhall_lab.train.rulebases import rulebases_of
from duelhall_lab.train.run import train
from duelhall_lab.train.scoring import play_in_seat
from duelhall_lab.train.trainables import trainable_of
from tests.support.wire import eventually

TIC_TAC_TOE = load_game("tic-tac-toe")

CHOICES = """(game tic-tac-toe)
(draw-one
  (defrule give-up => (resign))
  (defrule think => (play-best))
  (defrule off :weight 0 => (resign)))
"""


def bot_file(name, text):
    return BotFile(Path(name), text.encode())


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([0, 0.5, 1])), max_size=200))
def test_the_total_weight_stays_and_none_reaches_zero(games):
    rules = "".join(f"(defrule r{n} :weight {n + 1} => (play))" for n in range(4))
    rulebases = Rulebases(parse(f"(draw-one {rules} (defrule off :weight 0 => (play)))"))
    for used, points in games:
        before = list(numbers(rulebases.script).values())
        rulebases = rulebases.after([[used]], points, {})
        *live, off = numbers(rulebases.script).values()
        assert math.fsum(live) == pytest.approx(10) and min(live) > 0 == off
        assert (live[used] - before[used]) * (points - 0.5) >= -1e-9


def test_each_rulebase_is_judged_by_its_own_phase():
    group = "(draw-one (defrule => (play)) (defrule => (play)))"
    phases = {0: Phase(gain=0.3, turns=4), 1: Phase(gain=-0.3, turns=4)}
    for points in (0, 1):
        after = Rulebases(parse(group * 3)).after([[0]] * 3, points, phases)
        gained = [each.rules[0].weight > 1 for each in after.groups()]
        assert gained == [True, False, bool(points)]


def test_a_phase_covers_the_turns_in_which_a_rule_applied_even_if_no_move_fitted():
    script = parse("""(game tic-tac-toe)
        (draw-one (defrule (wins) (turn < 3) => (play)))
        (draw-one (defrule (turn == 2) => (set-goal once 1)))
        (draw-one (defrule (turn > 20) => (play)))
        (defrule => (play))""")
    learner = partial(Learner, Rulebases(script), "mine")
    outcome = play_in_seat(GameConfig.of(TIC_TAC_TOE), learner, "random", 0, 1)
    memory = pickle.loads(outcome.memories[0])
    assert memory["phases"] == {0: (0, 3), 1: (1, None)}
    assert len(memory["estimates"]) == (outcome.turns + 1) // 2


def test_a_script_that_is_no_match_for_the_search_that_it_came_from_is_rejected(tmp_path):
    trainable = trainable_of("minimax", TIC_TAC_TOE)
    rulebases, start = rulebases_of(trainable, TIC_TAC_TOE, None), trainable.bot(trainable.values)
    config = dynamic.DynamicConfig(
        GameConfig.of(TIC_TAC_TOE, nodes=50), rulebases, ["random"], 2, 1
    )
    with JobExecutor(0) as executor:
        found = dynamic.run_dynamic(config, start, 1, 4, tmp_path, executor)
    assert Path(found["file"]).read_bytes() == start.code and found["file"].endswith(".toml")
    assert "play-best" in Path(found["rejected"]).read_text()


def test_rules_are_drawn_in_proportion_to_their_weights():
    script = parse(
        "(draw-one (defrule :weight 3 => (play)) (defrule => (play)) (defrule :weight 0 => (play)))"
    )
    rng = Random(1)
    assert [Rulebases(script).draw(rng) for _ in range(2000)].count([[0]]) == pytest.approx(
        1500, abs=60
    )
    assert Rulebases(script, size=3).draw(rng) == [[0, 1]]


@pytest.mark.parametrize(
    "points", [[1] * 8 + [0] * 2, [1] * 7 + [0] * 3, [1] * 4 + [0.5] * 6, [1] * 3 + [0.5] * 7]
)
def test_the_randomisation_test_agrees_with_scipy_s(points):
    sides = (points, [1 - own for own in points])
    exact = permutation_test(
        sides, lambda a, b: sum(a) - sum(b), permutation_type="samples", alternative="greater"
    )
    assert turning_point.outperforms(points) == (exact.pvalue <= 0.1)


def test_the_turning_point_table():
    row = turning_point.summarise_turning_points([[1] * 30, [0] * 12 + [1] * 18, [0, 1] * 15])
    assert row == {
        "tests": 3,
        "low": 10,
        "high": 20,
        "mean": 15,
        "median": 20,
        "median_low": 10,
        "median_high": None,
        "never": 1,
        "won": 21,
    }


def test_the_interval_of_the_median_agrees_with_scipy_s():
    row = turning_point.summarise_turning_points([[0] * n + [1] * 8 for n in range(2, 22)])
    exact = quantile_test(range(10, 30)).confidence_interval()
    assert (row["median_low"], row["median_high"]) == exact


@pytest.mark.slow
def test_a_learner_finds_the_rule_that_wins_and_a_frozen_one_does_not(tmp_path):
    config = dynamic.DynamicConfig(
        GameConfig.of(TIC_TAC_TOE), Rulebases(parse(CHOICES)), ["random"], games=40, seed=1
    )
    with JobExecutor(0) as executor:
        found = dynamic.run_dynamic(
            config, bot_file("mine.rules", CHOICES), 2, 40, tmp_path, executor
        )
    learning, frozen = found["turning_points"]
    assert learning["won"] > frozen["won"] + 8 and learning["never"] == 0
    assert "give-up" not in Path(found["file"]).read_text() and found["tests"][1]["score"] > 0.7


@pytest.mark.parametrize("bot", ["minimax", "rulebase"])
def test_an_evaluator_and_a_script_without_groups_can_learn_too(bot, tmp_path):
    game = load_game("checkers")
    config = dynamic.DynamicConfig(
        GameConfig.of(game), rulebases_of(trainable_of(bot, game), game, None), ["random"], 2, 1
    )
    weights = dynamic.play_trial(config, 0, "random", learns=True).weights
    assert len(set(weights.values())) > 1


async def test_it_learns_online_between_matches_and_keeps_that_through_a_restart(server, tmp_path):
    learnt, opponent = tmp_path / "learnt.rules", await server.connect("rival")
    bot = partial(OnlineLearner, Path("mine.rules"), CHOICES.encode(), learnt, 1)
    runner = Runner(bot, server.url, await server.bot_account("robot"), seed=1)
    running = asyncio.create_task(runner.run())
    await runner.ready.wait()

    async def has_learnt():
        offer = await opponent.must("challenge", opponent="robot", game="tic-tac-toe")
        await opponent.play_out(await opponent.expect("state", challenge=offer["challenge"]))
        return numbers(parse(learnt.read_text()))["weight:give-up"] < 0.2

    await eventually(has_learnt)
    running.cancel()
    await asyncio.gather(running, return_exceptions=True)
    assert numbers(bot().rulebases().script)["weight:give-up"] < 1


def test_learning_online_does_not_overwrite_a_script_that_someone_wrote(tmp_path):
    (theirs := tmp_path / "theirs.rules").write_text(CHOICES)
    with pytest.raises(BotError, match="would overwrite"):
        OnlineLearner(Path("mine.rules"), CHOICES.encode(), theirs, 1)
    assert theirs.read_text() == CHOICES


def test_one_method_moves_aside_what_another_left_in_its_folder(tmp_path):
    game_config, trainable = (
        GameConfig.of(TIC_TAC_TOE),
        trainable_of(bot_file("mine.rules", CHOICES), TIC_TAC_TOE),
    )
    config = dynamic.DynamicConfig(game_config, Rulebases(trainable.script), ["random"], 10, 1)
    evolution = Evolution(
        config=game_config,
        trainable=trainable,
        start=trainable.values,
        locked=[],
        seed=1,
        games=2,
        spread=1,
    )
    with JobExecutor(0) as executor:
        dynamic.run_dynamic(config, trainable.bot(trainable.values), 1, 2, tmp_path, executor)
        assert train(evolution, {}, evolution.clone_fight, 1, 2, tmp_path, executor)
    assert [f.parent.name for f in tmp_path.rglob("rulebases.rules")] == ["earlier-1"]
