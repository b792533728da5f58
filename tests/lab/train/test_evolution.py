"""PBIL and clone fight."""

import re
from functools import partial
from pathlib import Path
from random import Random

import pytest

from duelhall.loader import BotFile
from duelhall_bots.rulebase.parser import parse
from duelhall_bots.rulebase.tuning import numbers
from duelhall_games import load_game
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.play.config import GameConfig
from duelhall_lab.stats.rates import Rate
from duelhall_lab.train.evolution import Evolution, pbil_step
from duelhall_lab.train.run import train
from duelhall_lab.train.trainables import trainable_of

TIC_TAC_TOE = load_game("tic-tac-toe")
STEERED = """(game tic-tac-toe)
(defconst sense -1)
(defconst idle 5)
(defrule => (play-highest (* sense line-score)))
"""


def steered(sense, locked=(), games=2, spread=1):
    trainable = trainable_of(BotFile(Path("mine.rules"), STEERED.encode()), TIC_TAC_TOE)
    start = trainable.values | {"sense": sense}
    return Evolution(GameConfig.of(TIC_TAC_TOE), trainable, start, [*locked], 1, games, spread)


def written(folder):
    return {path.stem: numbers(parse(path.read_text())) for path in folder.glob("*.rules")}


def test_pbil_moves_to_the_best_and_second_and_away_from_the_worst():
    vectors = [{"x": value} for value in (1.0, 4.0, 3.0, 2.0)]
    assert pbil_step(*vectors, rate=0.1) == {"x": pytest.approx(0.9 * 1 + 0.1 * (4 + 3 - 2))}


@pytest.mark.parametrize("method", ["pbil", "clone_fight"])
def test_a_script_s_constant_is_learnt_a_locked_one_is_not_and_a_run_resumes(method, tmp_path):
    evolution = steered(-1, locked=["idle"], games=4, spread=2)
    step = getattr(evolution, method)
    step = partial(step, population=5, rate=0.5, opponent=None) if method == "pbil" else step

    def run(folder, steps):
        with JobExecutor(0) as executor:
            return train(evolution, {"method": method}, step, steps, 8, tmp_path / folder, executor)

    found = run("whole", 4)
    assert found["values"]["sense"] > 0 and found["values"]["idle"] == 5
    assert found["tests"][0]["against"] == "its start" and found["tests"][0]["score"] > 0.8
    assert numbers(parse(Path(found["file"]).read_text())) == found["values"]
    run("paused", 2)
    assert run("paused", 4)["values"] == found["values"]


@pytest.mark.parametrize(
    ("after", "games", "verdict"),
    [(1, 8, None), (1, 2, "has not been shown to beat"), (-1, 8, "has not been shown to beat")],
    ids=["better", "better in too few games", "the same"],
)
def test_the_start_is_kept_unless_the_result_is_shown_to_beat_it(
    after, games, verdict, tmp_path, capsys
):
    evolution = steered(-1)
    ending = evolution.start | {"sense": after, "idle": 6}
    with JobExecutor(0) as executor:
        found = train(evolution, {}, lambda *_: ending, 1, games, tmp_path, executor)
    kept = evolution.start if verdict else ending
    assert written(tmp_path) == {"trained": kept} | ({"rejected": ending} if verdict else {})
    assert found["values"] == kept
    assert re.findall("It (.*) its start, so", capsys.readouterr().err) == [verdict] * bool(verdict)


@pytest.mark.parametrize(("start_s_score", "is_kept"), [(0.7, True), (0.9, False)])
def test_a_result_must_not_lose_ground_against_the_opponent_that_it_trained_against(
    start_s_score, is_kept, tmp_path, monkeypatch
):
    evolution, ending = steered(-1), {"sense": 1, "idle": 5}

    def scores(config, pairings, games, seed, executor):
        is_start = pairings[0][0] == evolution.trainable.bot(evolution.start)
        return [Rate(games * (start_s_score if is_start else 0.8), games) for _ in pairings]

    monkeypatch.setattr("duelhall_lab.train.run.score_pairings", scores)
    monkeypatch.setattr("duelhall_lab.train.scoring.score_pairings", scores)
    found = train(evolution, {}, lambda *_: ending, 1, 100, tmp_path, None, "random")
    assert written(tmp_path)["trained"] == (ending if is_kept else evolution.start)
    assert found["tests"][1]["against"] == "random"


def test_a_run_that_is_stopped_hands_back_nothing_untested_as_trained(tmp_path, capsys):
    evolution, ruined = steered(1), {"sense": -1, "idle": 5}

    def step(values, number, executor):
        if number == 2:
            raise KeyboardInterrupt
        return ruined

    with JobExecutor(0) as executor:
        assert train(evolution, {}, step, 2, 8, tmp_path, executor) is None
        assert written(tmp_path) == {"untested": ruined}
        train(evolution, {}, lambda *_: ruined, 2, 8, tmp_path, executor)
    assert written(tmp_path) == {"trained": evolution.start, "rejected": ruined}
    assert "is weaker than its start" in capsys.readouterr().err


@pytest.mark.parametrize("method", ["pbil", "pbil against", "clone fight"])
def test_luck_seldom_takes_a_step_and_a_real_gain_usually_does(method, monkeypatch):
    """Games are coin flips here, which any bot but the start wins with the chance `strength`."""
    evolution, rng = steered(1, games=20), Random(1)
    start = evolution.trainable.bot(evolution.start)
    step = evolution.clone_fight
    if method != "clone fight":
        opponent = "random" if method == "pbil against" else None
        step = partial(evolution.pbil, population=3, rate=0.5, opponent=opponent)

    def steps_taken(strength):
        def flip(config, pairings, games, seed, executor):
            chances = [0.5 if bot == start else strength for bot, _ in pairings]
            return [[rng.random() < p for _ in range(games)] for p in chances]

        monkeypatch.setattr("duelhall_lab.train.evolution.play_pairings", flip)
        return sum(step(evolution.start, n, None) != evolution.start for n in range(40))

    # One match of 20 games would take 10 or more of the 40 harmful steps.
    assert steps_taken(0.45) <= 5 and steps_taken(0.7) >= 28


def test_a_mutant_that_wins_now_and_then_and_draws_the_rest_takes_over(monkeypatch):
    evolution, match = steered(1, games=20), [1] + [0.5] * 19
    monkeypatch.setattr("duelhall_lab.train.evolution.play_pairings", lambda *_: [match])
    assert evolution.clone_fight(evolution.start, 1, None) != evolution.start


def test_pbil_does_not_take_a_step_that_ruins_its_centre(monkeypatch):
    good, ruined = {"sense": 1.0, "idle": 5.0}, {"sense": -1.0, "idle": 5.0}
    step = partial(steered(1, games=4).pbil, population=3, rate=0.5, opponent=None)
    with JobExecutor(0) as executor:
        for centre, proposed in [(good, ruined), (ruined, good)]:
            monkeypatch.setattr(
                "duelhall_lab.train.evolution.pbil_step", lambda *_, to=proposed: to
            )
            assert step(centre, 1, executor) == good
