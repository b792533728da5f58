"""Dynamic scripting against fixed opponents, compared with a learner whose weights are frozen."""

import pickle
import statistics
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import ClassVar, NamedTuple

from pydantic import BaseModel

from duelhall.loader import BotFile
from duelhall_bots.rulebase import tuning
from duelhall_bots.rulebase.dynamic import Rulebases
from duelhall_bots.rulebase.learner import Learner
from duelhall_games import Json
from duelhall_lab.execution.checkpoints import Checkpointer, RunState
from duelhall_lab.execution.executor import JobExecutor, batches
from duelhall_lab.play.bots import PinnedBot, bot_name, describe_bot
from duelhall_lab.play.config import GameConfig
from duelhall_lab.play.games import check_bots
from duelhall_lab.play.seeds import derive_seed
from duelhall_lab.stats.rates import Rate
from duelhall_lab.train.acceptance import accept_or_reject
from duelhall_lab.train.outputs import ALL_FILES, write_curves
from duelhall_lab.train.scoring import play_in_seat
from duelhall_lab.train.trainables import Values
from duelhall_lab.train.turning_point import WINDOW, summarise_turning_points


class DynamicConfig(NamedTuple):
    game_config: GameConfig
    rulebases: Rulebases
    opponents: list[PinnedBot]
    games: int
    """How many games each trial lasts."""

    seed: int

    def describe(self) -> Json:
        return self.game_config.describe() | {
            "method": "dynamic",
            "script": describe_bot(BotFile(Path("script"), str(self.rulebases.script).encode())),
            "size": self.rulebases.size,
            "against": [describe_bot(opponent) for opponent in self.opponents],
            "games": self.games,
            "seed": self.seed,
        }


class Trial(BaseModel):
    """One fresh start against one opponent: each game's points, and the weights at the end."""

    points: list[float]
    weights: Values


class DynamicState(RunState, frozen=True):
    OUTPUT_FILES: ClassVar = ALL_FILES

    trials: list[Trial] = []  # noqa: RUF012
    """For each test and each opponent, the learning bot's trial and then the frozen bot's."""


def run_dynamic(
    config: DynamicConfig,
    start: BotFile,
    tests: int,
    test_games: int,
    out: Path,
    executor: JobExecutor,
) -> Json | None:
    """Run the trials, write and test the trained script, and return what `result.json` holds.

    `start` is the bot that the rulebases were made from. Returns None after Ctrl-C.
    """
    check_bots(config.game_config, *config.opponents)
    plan = list(product(range(tests), config.opponents, (True, False)))
    with Checkpointer(out, "train", config.describe(), DynamicState(), len(plan)) as run:
        jobs = (partial(play_trial, config, *each) for each in plan[run.state.done :])
        for trial in executor.run(jobs):
            run.update(DynamicState(done=run.state.done + 1, trials=[*run.state.trials, trial]))
    if run.was_interrupted:
        return None
    trials, names = run.state.trials, [bot_name(opponent) for opponent in config.opponents]
    series = {
        key: trials[index :: 2 * len(names)]
        for index, key in enumerate(product(names, ("learning", "frozen")))
    }
    learnt = _with_mean_weights(config.rulebases, trials[::2])
    (out / "rulebases.rules").write_text(str(learnt.script), "utf-8")
    best = BotFile(Path("trained.rules"), str(learnt.script_of(learnt.heaviest())).encode())
    curves = {name: _curve(series[name, "learning"]) for name in names}
    write_curves(out, "game", curves | {"frozen, against all": _curve(trials[1::2])})
    opponents = dict(zip(names, config.opponents, strict=True))
    turning_points = [
        {"against": name, "weights": kind, **summarise_turning_points([t.points for t in own])}
        for (name, kind), own in series.items()
    ]
    game_config, seed = config.game_config, config.seed
    return {"turning_points": turning_points} | accept_or_reject(
        game_config, best, start, {}, test_games, seed, out, executor, trained_against=opponents
    )


def play_trial(config: DynamicConfig, test: int, opponent: PinnedBot, learns: bool) -> Trial:
    """Play one trial from the untrained weights. The deals do not depend on `learns`."""
    learner, points = Learner(config.rulebases, "the script"), []

    def the_learner() -> Learner:
        return learner

    for number in range(config.games):
        seed, seat = derive_seed(config.seed, "train", test, number), (test + number) % 2
        outcome = play_in_seat(config.game_config, the_learner, opponent, seat, seed)
        points.append(outcome.points(seat))
        if learns and (memory := outcome.memories[seat]):
            learner.learn(pickle.loads(memory), points[-1])
    numbers = tuning.numbers(learner.rulebases().script).items()
    return Trial(points=points, weights={n: v for n, v in numbers if n.startswith(tuning.WEIGHT)})


def _with_mean_weights(untrained: Rulebases, trials: list[Trial]) -> Rulebases:
    weights = {
        name: round(statistics.fmean(trial.weights[name] for trial in trials), 4)
        for name in trials[0].weights
    }
    return replace(untrained, script=tuning.with_numbers(untrained.script, weights))


def _curve(trials: list[Trial]) -> dict[int, Rate]:
    """Return the score of all these trials in each window of games, by the window's last game."""
    return {
        games.stop: Rate(sum(t.points[n] for t in trials for n in games), len(games) * len(trials))
        for games in batches(0, len(trials[0].points), WINDOW)
    }
