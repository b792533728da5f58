"""Whole runs of `lab tune`: of an outside game in this process, and of a built-in one as a user."""

import json

import pytest
from typer import BadParameter

from duelhall_cli.commands import app
from duelhall_games import Game, Result, State, load_game, registry
from duelhall_games.cards import columns
from duelhall_games.cards.pool_files import pool_text, read_pool
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.play.config import GameConfig
from duelhall_lab.tune.families import TunablePool
from duelhall_lab.tune.planner import Band
from duelhall_lab.tune.report import write_report
from duelhall_lab.tune.run import TuneConfig, games_for_a_check, run_tune
from duelhall_lab.tune.state import Goal
from duelhall_protocol import DuelhallError


class RaceState(State):
    def __init__(self, hands):
        self.hands, self.to_move, self.turn, self.result = hands, 0, 0, None

    def moves(self):
        return [0]

    def play(self, move, chance, events=None):
        first, second = self.hands
        lead = second["weight"] - first["weight"]
        self.turn, self.result = 1, Result(int(chance.below(20) >= 10 + lead), "finish")

    def position(self):
        return {"hands": [card["id"] for card in self.hands]}


class Race(Game):
    """Each seat is dealt one secret card, and the lighter one is likelier to win."""

    id, title, engine = "race", "Race", 1
    card_columns = {"id": columns.card_id, "name": str, "weight": columns.whole_number(1, 12)}  # noqa: RUF012

    def new_state(self, options, decks, chance):
        return RaceState([self.rules["cards"][chance.below(6)] for _ in decks])

    def from_position(self, position, options):
        raise NotImplementedError

    def view(self, position, seat, options):
        return {"hand": None if seat is None else position["hands"][seat]}


class Interrupted(JobExecutor):
    def __init__(self, jobs):
        super().__init__(0)
        self.jobs = jobs

    def run(self, jobs):
        for result in super().run(jobs):
            self.jobs -= 1
            if self.jobs < 0:
                raise KeyboardInterrupt
            yield result


@pytest.fixture
def race(monkeypatch):
    monkeypatch.setattr(registry, "game_class", lambda _: Race)
    weights = [1, 6, 6, 6, 6, 6]
    cards = [{"id": f"c{n}", "name": f"<i>{n}</i>", "weight": w} for n, w in enumerate(weights)]
    return Race({"game": "race", "engine": 1, "cards": cards})


def test_an_outside_game_is_tuned_alike_across_a_pause_and_reported(race, tmp_path):
    pool, goal = TunablePool(race), Goal(Band(0.42, 0.58), 2000, 30_000)
    config = TuneConfig(GameConfig.of(race), "random", 1, [], goal, "random", 40)
    whole, was_interrupted = run_tune(config, pool, tmp_path / "whole", JobExecutor(0))
    assert (whole.ending, was_interrupted) == ("balanced", False)
    assert whole.settings[0][0] > 3 and whole.settings[1:] == pool.start[1:]

    out = tmp_path / "paused"
    paused, was_interrupted = run_tune(config, pool, out, Interrupted(10))
    assert was_interrupted
    assert write_report(pool, paused, config.describe(), out)["ending"] == "unfinished"
    (out / "pool.csv").write_text("my edits")
    resumed, _ = run_tune(config, pool, out, JobExecutor(0))
    assert resumed.model_dump() == whole.model_dump()

    first = write_report(pool, resumed, config.describe(), out)["cards"][0]
    assert first["before"]["low"] > 0.58 > first["after"]["win_rate"]
    weight = read_pool(race, (out / "pool.csv").read_bytes()).rules["cards"][0]["weight"]
    page = (out / "report.html").read_text("utf-8")
    assert f"weight 1 → {weight}" in page and "<i>" not in page
    assert "does not show that it is stronger" in page
    assert (out / "pool-edited-1.csv").read_text() == "my edits"
    assert resumed.with_strong_bot("random") is resumed
    judged_anew = resumed.with_strong_bot("another")
    assert (judged_anew.second_opinion.games, judged_anew.done) == (0, resumed.done - 80)


def test_a_run_out_of_games_goes_on_with_a_higher_limit(race, tmp_path, capsys):
    for limit, ending in ((500, "out of games"), (15_000, "balanced")):
        goal = Goal(Band(0.41, 0.59), 500, limit)
        config = TuneConfig(GameConfig.of(race), "random", 1, [], goal, None, 0)
        assert run_tune(config, TunablePool(race), tmp_path, JobExecutor(0))[0].ending == ending
    assert "Going on from 500" in capsys.readouterr().err


def test_the_command_refuses_to_overwrite_its_own_input(tmp_path):
    flags = ["--cards", str(tmp_path / "pool.csv"), "--out", str(tmp_path)]
    with pytest.raises(BadParameter, match="would overwrite"):
        app(["lab", "tune", "token-battle", *flags], standalone_mode=False)


def test_a_game_in_which_nobody_holds_a_card_is_refused(race, monkeypatch):
    monkeypatch.setattr(Race, "view", lambda self, position, seat, options: position)
    with pytest.raises(DuelhallError, match="cannot tell who holds a card"):
        games_for_a_check(GameConfig.of(race), "random", Band(), JobExecutor(0))


@pytest.mark.slow
def test_the_command_mends_a_card_that_is_far_too_strong(commands, tmp_path):
    game = load_game("token-battle")
    (tmp_path / "mine.csv").write_text(
        pool_text(game).replace("Strike,3,", "Strike,30,", 1), "utf-8"
    )
    flags = ["--cards", "mine.csv", "--band", 35, 65, "--lock", "turret", "--strong-games", 2]
    done = commands.run("lab", "tune", "token-battle", *flags, "--jobs", 1, "--json")
    summary = json.loads(done.stdout)
    assert (summary["ending"], summary["strong_bot"]["games"]) == ("balanced", 2)
    cards = read_pool(game, (tmp_path / "tuned/pool.csv").read_bytes()).pool.cards
    assert cards["strike-row"].value == cards["strike-column"].value < 8
    assert "minimax" in (tmp_path / "tuned/report.html").read_text("utf-8")
