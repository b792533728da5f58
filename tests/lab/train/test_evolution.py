"""PBIL and clone fight."""

from functools import partial
from pathlib import Path

import pytest

from duelhall.loader import BotFile
from duelhall_bots.rulebase.parser import parse
from duelhall_bots.rulebase.tuning import numbers
from duelhall_games import load_game
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.play.config import GameConfig
from duelhall_lab.train.evolution import Evolution, pbil_step
from duelhall_lab.train.run import train
from duelhall_lab.train.trainables import trainable_of

TIC_TAC_TOE = load_game("tic-tac-toe")
STEERED = """(game tic-tac-toe)
(defconst sense -1)
(defconst idle 5)
(defrule => (play-highest (* sense line-score)))
"""


def bot_file(name, text):
    return BotFile(Path(name), text.encode())


def test_pbil_moves_to_the_best_and_second_and_away_from_the_worst():
    vectors = [{"x": value} for value in (1.0, 4.0, 3.0, 2.0)]
    assert pbil_step(*vectors, rate=0.1) == {"x": pytest.approx(0.9 * 1 + 0.1 * (4 + 3 - 2))}


@pytest.mark.parametrize("method", ["pbil", "clone_fight"])
def test_a_script_s_constant_is_learnt_a_locked_one_is_not_and_a_run_resumes(method, tmp_path):
    trainable = trainable_of(bot_file("mine.rules", STEERED), TIC_TAC_TOE)
    evolution = Evolution(
        config=GameConfig.of(TIC_TAC_TOE),
        trainable=trainable,
        start=trainable.values,
        locked=["idle"],
        seed=1,
        games=6,
        spread=2,
    )
    step = getattr(evolution, method)
    step = partial(step, population=5, rate=0.5, opponent=None) if method == "pbil" else step

    def run(folder, steps):
        with JobExecutor(0) as executor:
            return train(
                evolution, {"method": method}, step, steps, 20, tmp_path / folder, executor
            )

    found = run("whole", 4)
    assert found["values"]["sense"] > 0 and found["values"]["idle"] == 5
    assert found["tests"][0]["against"] == "its start" and found["tests"][0]["score"] > 0.8
    assert numbers(parse(Path(found["file"]).read_text())) == found["values"]
    run("paused", 2)
    assert run("paused", 4)["values"] == found["values"]


@pytest.mark.parametrize(
    ("before", "after", "verdicts"),
    [(-1, 1, []), (1, 1, ["It has not been shown to beat"]), (1, -1, ["It is weaker than"])],
)
def test_a_run_that_has_not_beaten_its_start_says_so_and_writes_no_worse_bot(
    before, after, verdicts, tmp_path, capsys
):
    trainable = trainable_of(bot_file("mine.rules", STEERED), TIC_TAC_TOE)
    start = trainable.values | {"sense": before}
    evolution = Evolution(
        config=GameConfig.of(TIC_TAC_TOE),
        trainable=trainable,
        start=start,
        locked=[],
        seed=1,
        games=2,
        spread=1,
    )
    with JobExecutor(0) as executor:
        found = train(evolution, {}, lambda *_: start | {"sense": after}, 1, 20, tmp_path, executor)
    messages = capsys.readouterr().err.splitlines()
    assert [line.partition(" its start")[0] for line in messages if "--spread" in line] == verdicts
    written = {path.stem: numbers(parse(path.read_text())) for path in tmp_path.glob("*.rules")}
    assert written.pop("trained") == found["values"] == start | {"sense": 1}
    assert written == ({"rejected": start | {"sense": -1}} if after < before else {})


def test_pbil_does_not_take_a_step_that_ruins_its_centre(monkeypatch):
    trainable = trainable_of(bot_file("mine.rules", STEERED), TIC_TAC_TOE)
    good, ruined = {"sense": 1.0, "idle": 5.0}, {"sense": -1.0, "idle": 5.0}
    evolution = Evolution(
        config=GameConfig.of(TIC_TAC_TOE),
        trainable=trainable,
        start=good,
        locked=[],
        seed=1,
        games=6,
        spread=1,
    )
    with JobExecutor(0) as executor:
        for centre, proposed in [(good, ruined), (ruined, good)]:
            monkeypatch.setattr(
                "duelhall_lab.train.evolution.pbil_step", lambda *_, to=proposed: to
            )
            assert (
                evolution.pbil(centre, 1, executor, population=3, rate=0.5, opponent=None) == good
            )
