"""Runs the steps of PBIL or clone fight, writes the trained bot, and tests it."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from duelhall_games import Json
from duelhall_lab.execution.checkpoints import Checkpointer, RunState
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.execution.progress import notify
from duelhall_lab.play.bots import PinnedBot, bot_name, describe_bot
from duelhall_lab.play.seeds import derive_seed
from duelhall_lab.stats.rates import Rate
from duelhall_lab.train.acceptance import accept_or_reject, keep_interrupted
from duelhall_lab.train.evolution import Evolution
from duelhall_lab.train.outputs import ALL_FILES, write_curves
from duelhall_lab.train.scoring import score_pairings
from duelhall_lab.train.trainables import Values

_CURVE_POINTS = 10


class TrainingState(RunState, frozen=True):
    OUTPUT_FILES: ClassVar = ALL_FILES

    values: Values
    curve: dict[int, Rate] = {}  # noqa: RUF012
    """The bot's score against its start, after some of the steps."""


def train(
    evolution: Evolution,
    method: Json,
    step: Callable[[Values, int, JobExecutor], Values],
    steps: int,
    test_games: int,
    out: Path,
    executor: JobExecutor,
    against: PinnedBot | None = None,
) -> Json | None:
    """Run the steps, test the bot that they lead to, and return what `result.json` holds.

    `method` describes `step`, so that only the same method resumes the run. After Ctrl-C the bot
    so far is written to the `untested` file, and None is returned. `against` is the opponent
    that `step` trains against, if it has one.
    """
    config, trainable, seed = evolution.config, evolution.trainable, evolution.seed
    start, curve_interval = trainable.bot(evolution.start), max(1, steps // _CURVE_POINTS)
    settings = config.describe() | method | {"start": describe_bot(start)}
    settings |= {"locked": evolution.locked, "seed": seed}
    settings |= {"games": evolution.games, "spread": evolution.spread}
    with Checkpointer(out, "train", settings, TrainingState(values=evolution.start), steps) as run:
        for done in range(run.state.done + 1, steps + 1):
            values, curve = step(run.state.values, done, executor), dict(run.state.curve)
            if done % curve_interval == 0 or done == steps:
                pairings, games = [(trainable.bot(values), start)], max(2, test_games // 8 * 2)
                curve_seed = derive_seed(seed, "curve", done)
                (curve[done],) = score_pairings(config, pairings, games, curve_seed, executor)
            status = f"{curve[max(curve)].value:.0%} against its start" if curve else ""
            run.update(TrainingState(done=done, values=values, curve=curve), status)
    values, trained = run.state.values, trainable.bot(run.state.values)
    if run.state.done:
        write_curves(out, "step", {"against its start": run.state.curve})
    if run.was_interrupted:
        if run.state.done:
            keep_interrupted(trained, out)
        return None
    if values == evolution.start:
        notify("No step was clearly better. A good start needs more --games and a lower --spread.")
    others = {"equal weights": dict.fromkeys(values, 1.0), "its own numbers": trainable.defaults}
    opponents = {name: trainable.bot(v) for name, v in others.items() if v != evolution.start}
    targets = {bot_name(against): against} if against else {}
    result = accept_or_reject(
        config, trained, start, opponents, test_games, seed, out, executor, trained_against=targets
    )
    return result | {"values": evolution.start if result["rejected"] else values}
