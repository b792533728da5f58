import asyncio
import json
import math
import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import permutation_test

from duelhall import BotError
from duelhall.loading import BotFile, load_bot
from duelhall.runner import Runner
from duelhall_bots.rulebase.dynamic import Rulebases
from duelhall_bots.rulebase.learner import OnlineLearner
from duelhall_bots.rulebase.parser import parse
from duelhall_bots.rulebase.tuning import numbers
from duelhall_games import load_game
from duelhall_lab.train import dynamic, turning
from duelhall_lab.train.evolving import Evolution, pbil_step
from duelhall_lab.train.subjects import subject_of
from duelhall_lab.train.training import train
from duelhall_lab.work.crew import Crew
from duelhall_lab.work.ground import Ground, described
from tests.support.wire import eventually

TICS = load_game("tic-tac-toe")

CHOICES = """(game tic-tac-toe)
(draw-one
  (defrule give-up => (resign))
  (defrule think => (play-best))
  (defrule off :weight 0 => (resign)))
"""
STEERED = """(game tic-tac-toe)
(defconst sense -1)
(defconst idle 5)
(defrule => (play-highest (* sense line-score)))
"""
OWN = """from duelhall_bots import Minimax

class Mine(Minimax):
    max_depth = 1
"""


def file(name, text):
    return BotFile(Path(name), text.encode())


def test_pbil_moves_to_the_best_and_second_and_away_from_the_worst():
    vectors = [{"x": value} for value in (1.0, 4.0, 3.0, 2.0)]
    assert pbil_step(*vectors, rate=0.1) == {"x": pytest.approx(0.9 * 1 + 0.1 * (4 + 3 - 2))}


@pytest.mark.parametrize("method", ["pbil", "clone_fight"])
def test_a_script_s_constant_is_learnt_a_locked_one_is_not_and_a_run_resumes(method, tmp_path):
    subject = subject_of(file("mine.rules", STEERED), TICS)
    evolution = Evolution(
        ground=Ground.of(TICS),
        subject=subject,
        start=subject.values,
        locked=["idle"],
        seed=1,
        games=6,
        spread=2,
    )
    step = getattr(evolution, method)
    step = partial(step, population=5, rate=0.5, rival=None) if method == "pbil" else step

    def run(folder, steps):
        with Crew(0) as crew:
            return train(
                evolution, {"method": method}, step, steps, 20, tmp_path / folder, crew, print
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
    before, after, verdicts, tmp_path
):
    subject = subject_of(file("mine.rules", STEERED), TICS)
    start, told = subject.values | {"sense": before}, []
    evolution = Evolution(
        ground=Ground.of(TICS), subject=subject, start=start, locked=[], seed=1, games=2, spread=1
    )
    with Crew(0) as crew:
        found = train(
            evolution, {}, lambda *_: start | {"sense": after}, 1, 20, tmp_path, crew, told.append
        )
    assert [line.partition(" its start")[0] for line in told if "--spread" in line] == verdicts
    written = {path.stem: numbers(parse(path.read_text())) for path in tmp_path.glob("*.rules")}
    assert written.pop("trained") == found["values"] == start | {"sense": 1}
    assert written == ({"rejected": start | {"sense": -1}} if after < before else {})


def test_pbil_does_not_take_a_step_that_ruins_its_centre(monkeypatch):
    subject = subject_of(file("mine.rules", STEERED), TICS)
    good, ruined = {"sense": 1.0, "idle": 5.0}, {"sense": -1.0, "idle": 5.0}
    evolution = Evolution(
        ground=Ground.of(TICS), subject=subject, start=good, locked=[], seed=1, games=6, spread=1
    )
    with Crew(0) as crew:
        for centre, proposed in [(good, ruined), (ruined, good)]:
            monkeypatch.setattr("duelhall_lab.train.evolving.pbil_step", lambda *_, to=proposed: to)
            assert evolution.pbil(centre, 1, crew, population=3, rate=0.5, rival=None) == good


@pytest.mark.parametrize(
    ("bot", "game"),
    [
        ("minimax", "token-battle"),
        ("scorer", "arcomage"),
        ("rulebase", "arcomage"),
        (file("mine.toml", 'bot = "mcts"\ngame = "checkers"\n[parameters]\nking = 9'), "checkers"),
        (file("mine.py", OWN), "checkers"),
    ],
    ids=["built-in", "with switches", "script", "parameter file", "own class"],
)
def test_each_kind_of_bot_is_written_to_a_file_that_loads_with_its_new_numbers(bot, game):
    subject = subject_of(bot, load_game(game))
    changed = {name: round(value + 0.25, 2) for name, value in subject.values.items()}
    written = subject.player(changed)
    assert load_bot(written) and subject_of(written, load_game(game)).values == changed


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([0, 0.5, 1])), max_size=200))
def test_the_total_weight_stays_and_none_reaches_zero(games):
    rules = "".join(f"(defrule r{n} :weight {n + 1} => (play))" for n in range(4))
    rulebases = Rulebases(parse(f"(draw-one {rules} (defrule off :weight 0 => (play)))"))
    for used, points in games:
        before = list(numbers(rulebases.script).values())
        rulebases = rulebases.after([[used]], points)
        *live, off = numbers(rulebases.script).values()
        assert math.fsum(live) == pytest.approx(10) and min(live) > 0 == off
        assert (live[used] - before[used]) * (points - 0.5) >= -1e-9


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
    assert turning.outperforms(points) == (exact.pvalue <= 0.1)


def test_the_turning_point_table():
    row = turning.table_row([[1] * 30, [0] * 12 + [1] * 18, [0, 1] * 15])
    assert row == {
        "tests": 3,
        "low": 10,
        "high": 20,
        "mean": 15,
        "median": 20,
        "never": 1,
        "won": 21,
    }


def test_a_learner_finds_the_rule_that_wins_and_a_frozen_one_does_not(tmp_path):
    terms = dynamic.Terms(Ground.of(TICS), Rulebases(parse(CHOICES)), ["random"], games=40, seed=1)
    with Crew(0) as crew:
        found = dynamic.run_dynamic(terms, 2, 20, tmp_path, crew, print)
    learning, frozen = found["turning_points"]
    assert learning["won"] > frozen["won"] + 8 and learning["never"] == 0
    assert "give-up" not in Path(found["file"]).read_text() and found["tests"][0]["score"] > 0.7


@pytest.mark.parametrize("bot", ["minimax", "rulebase"])
def test_an_evaluator_and_a_script_without_groups_can_learn_too(bot, tmp_path):
    game = load_game("checkers")
    terms = dynamic.Terms(
        Ground.of(game), dynamic.rulebases_of(subject_of(bot, game), game, None), ["random"], 2, 1
    )
    weights = dynamic._trial(terms, 0, "random", learns=True).weights
    assert len(set(weights.values())) > 1


async def test_it_learns_online_between_matches_and_keeps_that_through_a_restart(server, tmp_path):
    learnt, rival = tmp_path / "learnt.rules", await server.connect("rival")
    bot = partial(OnlineLearner, Path("mine.rules"), CHOICES.encode(), learnt, 1)
    runner = Runner(bot, server.url, await server.bot_account("robot"), seed=1)
    running = asyncio.create_task(runner.run())
    await runner.begun.wait()

    async def has_learnt():
        offer = await rival.must("challenge", opponent="robot", game="tic-tac-toe")
        await rival.play_out(await rival.expect("state", challenge=offer["challenge"]))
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


def test_a_trained_file_finds_its_helpers_and_an_edit_to_one_makes_another_bot(tmp_path):
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/helper.py").write_text("from depths import DEPTH")
    (deeper := tmp_path / "bot/depths.py").write_text("DEPTH = 1")
    code = f'"""Mine."""\nfrom __future__ import annotations\nimport helper\n{OWN}'
    code += 'if __name__ == "__main__":\n    print(Mine.parameters["king"], helper.DEPTH)\n'
    mine = file(tmp_path / "bot/mine.py", code)
    subject = subject_of(mine, load_game("checkers"))
    (trained := tmp_path / "trained.py").write_text(subject.text(subject.values | {"king": 7.5}))
    assert subprocess.check_output([sys.executable, trained], text=True) == "7.5 1\n"
    before = described(mine)
    deeper.write_text("DEPTH = 2")
    assert described(mine) != before


def test_one_method_moves_aside_what_another_left_in_its_folder(tmp_path):
    ground, subject = Ground.of(TICS), subject_of(file("mine.rules", CHOICES), TICS)
    terms = dynamic.Terms(ground, Rulebases(subject.script), ["random"], 10, 1)
    evolution = Evolution(
        ground=ground, subject=subject, start=subject.values, locked=[], seed=1, games=2, spread=1
    )
    with Crew(0) as crew:
        dynamic.run_dynamic(terms, 1, 2, tmp_path, crew, print)
        assert train(evolution, {}, evolution.clone_fight, 1, 2, tmp_path, crew, print)
    assert [f.parent.name for f in tmp_path.rglob("rulebases.rules")] == ["earlier-1"]


@pytest.mark.slow
async def test_the_commands_write_files_that_duel_and_bot_run_take(commands, server, tmp_path):
    small = ("--games", 10, "--test-games", 4, "--json")
    found = {}
    for out, how in {
        "one": (
            "pbil",
            "token-battle",
            "--equal",
            "--generations",
            1,
            "--population",
            3,
            "--jobs",
            1,
        ),
        "two": (
            "pbil",
            "token-battle",
            "--equal",
            "--generations",
            1,
            "--population",
            3,
            "--jobs",
            2,
        ),
        "clones": ("clone-fight", "arcomage", "rulebase", "--rounds", 1, "--lock", "low-tower"),
        "rules": ("dynamic", "arcomage", "--tests", 1),
    }.items():
        done = await asyncio.to_thread(commands.run, "lab", "train", *how, *small, "--out", out)
        found[out] = json.loads(done.stdout)
        assert "<svg" in (tmp_path / out / "curve.svg").read_text()
        assert (
            out == "two"
            or commands.run(
                "duel", how[1], found[out]["file"], "random", "--games", 2, "--nodes", 50
            ).returncode
            == 0
        )
    assert (
        found["one"]["values"] == found["two"]["values"]
        and found["one"]["tests"] == found["two"]["tests"]
        and len(found["rules"]["turning_points"]) == 8
    )
    assert "try king" in await commands.fails(
        "lab", "train", "clone-fight", "checkers", "--lock", "kng"
    )
    again = "lab", "train", "pbil", "checkers", "training/trained.toml"
    assert "would overwrite" in await commands.fails(*again)
    assert "no numbers" in await commands.fails("lab", "train", "pbil", "checkers", "random")

    env = {"DUELHALL_URL": server.url, "DUELHALL_TOKEN": await server.bot_account("robot")}
    await commands.start(
        "bot", "run", "rules/rulebases.rules", "--learn", "online.rules", env=env
    ).says("is online")
    before, rival = (tmp_path / "online.rules").read_text(), await server.connect("rival")
    offer = await rival.must("challenge", opponent="robot", game="arcomage")
    await rival.play_out(await rival.expect("state", challenge=offer["challenge"]))

    async def has_changed():
        return (tmp_path / "online.rules").read_text() != before

    await eventually(has_changed)
