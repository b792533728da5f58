"""Runs the rounds of self-play, writes the trained network, and tests it."""

import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import monotonic
from typing import ClassVar

from duelhall.loader import BotFile
from duelhall_bots.learned.loading import game_inputs
from duelhall_bots.learned.network import SUFFIX, Network
from duelhall_games import Json
from duelhall_lab.execution.checkpoints import Checkpointer, RunState
from duelhall_lab.execution.executor import JobExecutor, batches
from duelhall_lab.execution.progress import notify
from duelhall_lab.play.bots import describe_bot
from duelhall_lab.play.config import GameConfig
from duelhall_lab.play.seeds import derive_seed
from duelhall_lab.stats.rates import Rate
from duelhall_lab.train.acceptance import accept_or_reject, keep_interrupted
from duelhall_lab.train.outputs import ALL_FILES, write_curves
from duelhall_lab.train.selfplay.fitting import fit, random_layers
from duelhall_lab.train.selfplay.games import play_for_examples, play_for_points
from duelhall_lab.train.selfplay.settings import settings_for

_HALF_RATE_ROUND = 12
_JOBS_PER_ROUND = 8
_CURVE_INTERVAL = 10


class SelfPlayState(RunState, frozen=True):
    OUTPUT_FILES: ClassVar = ALL_FILES

    network: Network
    curve: dict[int, Rate] = {}  # noqa: RUF012
    """The network's score against its start when both look one move ahead, after some rounds."""


@dataclass(frozen=True)
class SelfPlay:
    """All that decides a run's results, except for the number of rounds."""

    config: GameConfig
    varies_options: bool
    start: Network
    games: int
    """How many games a round has."""

    seed: int

    def next_network(self, network: Network, number: int, executor: JobExecutor) -> Network:
        """Play the round with this number, and return the network that has learnt from it."""
        seed, file = derive_seed(self.seed, "train", number), network.to_bytes()
        play = partial(play_for_examples, self.config, file, self.varies_options, seed)
        examples = list(executor.run(partial(play, part) for part in _parts(self.games)))
        settings = settings_for(self.config.game)
        rate = settings.first_rate / (1 + number / _HALF_RATE_ROUND)
        inputs = game_inputs(self.config.game, self.config.options)
        return fit(network, inputs, examples, rate, settings.batch_size, seed)

    def score(self, network: Network, executor: JobExecutor) -> Rate:
        """Return a network's score against the start, on the same deals every time."""
        files, games = (network.to_bytes(), self.start.to_bytes()), max(2, self.games // 4 * 2)
        play = partial(play_for_points, self.config, *files, derive_seed(self.seed, "curve"))
        return Rate(sum(executor.run(partial(play, part) for part in _parts(games))), games)


def untrained_network(config: GameConfig, width: int, seed: int) -> Network:
    """Return a network that plays as the game's evaluator does, or at random without one."""
    game, inputs = config.game, game_inputs(config.game, config.options)
    return Network(
        game=game.id,
        search="minimax",
        command="",
        base=game.evaluator().parameters if game.has_evaluator else None,
        **random_layers(
            inputs, width, settings_for(game).weight_spread, derive_seed(seed, "weights")
        ),
    )


def train_network(
    plan: SelfPlay,
    rounds: int,
    minutes: float,
    test_games: int,
    command: str,
    out: Path,
    executor: JobExecutor,
) -> Json | None:
    """Run the rounds that fit into `minutes`, test the network, and return `result.json`'s data.

    `command`, with the rounds that were run, is recorded in the network's file. After Ctrl-C the
    network so far is written to the `untested` file, and None is returned.
    """
    config, start = plan.config, _bot_file(plan.start)
    settings = config.describe() | {"method": "selfplay", "start": describe_bot(start)}
    settings |= {"games": plan.games, "seed": plan.seed, "varies_options": plan.varies_options}
    del settings["nodes"]  # Only the test has any.
    deadline = monotonic() + 60 * minutes
    with Checkpointer(out, "train", settings, SelfPlayState(network=plan.start), rounds) as run:
        for done in range(run.state.done + 1, rounds + 1):
            network = plan.next_network(run.state.network, done, executor)
            curve, is_late = dict(run.state.curve), monotonic() > deadline
            if done % _CURVE_INTERVAL == 0 or done in (1, rounds) or is_late:
                curve[done] = plan.score(network, executor)
            status = f"{curve[max(curve)].value:.0%} against its start"
            run.update(SelfPlayState(done=done, network=network, curve=curve), status)
            if is_late and done < rounds:
                notify(f"Time is up after round {done} of {rounds}. Run it again to continue.")
                break
    made_by = f"{command} --rounds {run.state.done}"
    trained = _bot_file(run.state.network.model_copy(update={"command": made_by}))
    if run.state.done:
        write_curves(out, "round", {"against its start, one move ahead": run.state.curve})
    if run.was_interrupted:
        if run.state.done:
            keep_interrupted(trained, out)
        return None
    result = accept_or_reject(config, trained, start, {}, test_games, plan.seed, out, executor)
    return result | {"rounds": run.state.done}


def _bot_file(network: Network) -> BotFile:
    return BotFile(Path(f"trained{SUFFIX}"), network.to_bytes())


def _parts(games: int) -> list[range]:
    return list(batches(0, games, math.ceil(games / _JOBS_PER_ROUND)))
