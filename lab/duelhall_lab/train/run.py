"""Runs the steps of PBIL or clone fight, writes the trained bot, and tests it."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from duelhall_games import Json
from duelhall_lab.execution.checkpoints import Checkpointer, RunState
from duelhall_lab.execution.executor import JobExecutor
from duelhall_lab.execution.progress import notify
from duelhall_lab.play.bots import describe_bot
from duelhall_lab.play.seeds import derive_seed
from duelhall_lab.stats.rates import Rate
from duelhall_lab.train.evolution import Evolution
from duelhall_lab.train.outputs import ALL_FILES, write_curves
from duelhall_lab.train.scoring import final_test, score_pairings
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
) -> Json | None:
    """Run the steps, test the bot that they lead to, and return what `result.json` holds.

    `method` describes `step`, so that only the same method resumes the run. After Ctrl-C the bot
    is written as it stands, untested, and None is returned.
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
    file = out / f"trained{trainable.path.suffix.lower()}"
    if run.state.done:
        file.write_bytes(trainable.bot(run.state.values).code)
        write_curves(out, "step", {"against its start": run.state.curve})
    if run.was_interrupted:
        return None
    return _accept_or_reject(evolution, run.state.values, file, test_games, executor)


def _accept_or_reject(
    evolution: Evolution, values: Values, file: Path, games: int, executor: JobExecutor
) -> Json:
    """Test the trained numbers. If they lose to the start, put the start back in `file`."""
    trainable, start = evolution.trainable, evolution.start
    others = {"equal weights": dict.fromkeys(start, 1.0), "its own numbers": trainable.defaults}
    baselines = {"its start": start} | {name: v for name, v in others.items() if v != start}
    opponents = {name: trainable.bot(numbers) for name, numbers in baselines.items()}
    trained = trainable.bot(values)
    tests = final_test(evolution.config, trained, opponents, games, evolution.seed, executor)
    low, high = tests[0]["interval"]
    if low <= 0.5:
        verdict = "is weaker than" if high < 0.5 else "has not been shown to beat"
        notify(f"It {verdict} its start. A good start needs more --games and a lower --spread.")
    rejected = file.with_stem("rejected")
    if tests[0]["score"] >= 0.5:
        rejected.unlink(missing_ok=True)  # From before the run was resumed with more steps.
        return {"file": str(file), "values": values, "tests": tests, "rejected": None}
    rejected.write_bytes(trained.code)
    file.write_bytes(trainable.bot(start).code)
    notify(f"So {file} keeps the start's numbers. Those that were tested are in {rejected}.")
    return {"file": str(file), "values": start, "tests": tests, "rejected": str(rejected)}
