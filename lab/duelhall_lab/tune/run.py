"""Plays the rounds of `lab tune`, and then the stronger bot's games."""

import math
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from duelhall_games import Json
from duelhall_lab.balance.cards import card_ids
from duelhall_lab.balance.selfplay import SelfPlayConfig, play_games
from duelhall_lab.balance.state import BATCH_GAMES
from duelhall_lab.execution.checkpoints import Checkpointer
from duelhall_lab.execution.executor import JobExecutor, batches
from duelhall_lab.execution.progress import notify
from duelhall_lab.play.bots import PinnedBot, describe_bot
from duelhall_lab.play.config import GameConfig
from duelhall_lab.play.games import check_bots, direct_policies, play_game
from duelhall_lab.play.seeds import derive_seed, random_decks
from duelhall_lab.tune.counts import Counts
from duelhall_lab.tune.families import TunablePool
from duelhall_lab.tune.planner import Band
from duelhall_lab.tune.state import Goal, TuneState, since_last_change
from duelhall_protocol import DuelhallError

_ERRORS_IN_HALF_A_BAND = 7
_MAX_DUEL_GAMES = 200
_GAMES_OF_A_QUICK_JOB = 250
_GAMES_OF_A_SLOW_JOB = 20


class TuneConfig(NamedTuple):
    game_config: GameConfig
    bot: PinnedBot
    seed: int
    locks: list[str]
    goal: Goal
    strong_bot: PinnedBot | None
    strong_games: int

    @property
    def duel_games(self) -> int:
        return min(self.strong_games, _MAX_DUEL_GAMES)

    def describe(self) -> Json:
        return self.game_config.describe() | {
            "bot": describe_bot(self.bot),
            "seed": self.seed,
            "locks": sorted(self.locks),
            "band": self.goal.band,
            "check_games": self.goal.check_games,
        }


def games_for_a_check(config: GameConfig, bot: PinnedBot, band: Band, executor: JobExecutor) -> int:
    """Return the games in which a usual card's standard error is a small part of the band.

    That depends on how often a card is held, which a few games show.
    """
    (counts,) = executor.run([partial(_self_play, config, bot, 0, range(BATCH_GAMES))])
    held_per_game = np.median(counts.held[counts.held > 0]) / counts.games
    needed = (_ERRORS_IN_HALF_A_BAND / (band.high - band.low)) ** 2 / held_per_game
    unit: int = 10 ** max(2, int(math.log10(needed)))
    return max(1, round(float(needed) / unit)) * unit


def stronger_bot(config: GameConfig, bot: PinnedBot) -> str | None:
    """Return a built-in bot, other than `bot`, that plays the game well and fairly quickly."""
    for name in ("scorer", "minimax", "mcts"):
        try:
            check_bots(config, name)
        except DuelhallError:
            continue
        if name != bot:
            return name
    return None


def run_tune(
    config: TuneConfig, pool: TunablePool, out: Path, executor: JobExecutor
) -> tuple[TuneState, bool]:
    """Play the run in `out` to its end. Return its state, and whether Ctrl-C came first."""
    initial, goal = TuneState.start(pool, config.goal), config.goal
    total = goal.max_games + config.strong_games + config.duel_games
    with Checkpointer(out, "tune", config.describe(), initial, total) as run:
        if run.state.ending == "out of games":  # The limit may have been raised.
            run.update(run.state.after_round(pool, goal))
        while not run.state.ending:
            _play_round(config, pool, run, executor)
            played = run.state
            run.update(played.after_round(pool, goal))
            notify(_round_summary(played, run.state, goal.band))
        if config.strong_bot:
            run.update(run.state.with_strong_bot(describe_bot(config.strong_bot)))
            _play_strong_bot(config, config.strong_bot, pool, run, executor)
    return run.state, run.was_interrupted


def _play_round(
    config: TuneConfig, pool: TunablePool, run: Checkpointer[TuneState], executor: JobExecutor
) -> None:
    state, number = run.state, len(run.state.rounds)
    game_config = _with_present_cards(config, pool, state)
    play = partial(_self_play, game_config, config.bot, derive_seed(config.seed, "round", number))
    is_quick = direct_policies(pool.game, [config.bot] * 2)
    size = _GAMES_OF_A_QUICK_JOB if is_quick else _GAMES_OF_A_SLOW_JOB
    numbers = batches(state.rounds[-1].counts.games, state.round_games, size)
    for counts in executor.run(partial(play, batch) for batch in numbers):
        run.update(run.state.with_games(counts), f"round {number}")


def _play_strong_bot(
    config: TuneConfig,
    strong_bot: PinnedBot,
    pool: TunablePool,
    run: Checkpointer[TuneState],
    executor: JobExecutor,
) -> None:
    """Have the stronger bot play the one that tuned, to show its strength, and then itself."""
    game_config, status = _with_present_cards(config, pool, run.state), "the stronger bot"
    duel = partial(_duel, game_config, strong_bot, config.bot, derive_seed(config.seed, "duel"))
    numbers = batches(len(run.state.duel_points), config.duel_games, _GAMES_OF_A_SLOW_JOB)
    for points in executor.run(partial(duel, batch) for batch in numbers):
        run.update(run.state.with_duel_games(points), status)
    play = partial(_self_play, game_config, strong_bot, derive_seed(config.seed, "strong"))
    numbers = batches(run.state.second_opinion.games, config.strong_games, _GAMES_OF_A_SLOW_JOB)
    for counts in executor.run(partial(play, batch) for batch in numbers):
        run.update(run.state.with_second_opinion(counts), status)


def _with_present_cards(config: TuneConfig, pool: TunablePool, state: TuneState) -> GameConfig:
    start = config.game_config
    return GameConfig.of(pool.game_with(state.settings), start.options, start.nodes)


def _round_summary(played: TuneState, planned: TuneState, band: Band) -> str:
    games, counts = played.rounds[-1].counts.games, since_last_change(played.rounds)
    outside = sum(not band.holds(rate) for rate in counts.rates())
    changed = sum(old != new for old, new in zip(played.settings, planned.settings, strict=True))
    return (
        f"Round {len(played.rounds)}, {games:,} games. "
        f"Cards outside the band since the last change: {outside}. Cards to change: {changed}."
    )


def _self_play(config: GameConfig, bot: PinnedBot, seed: int, numbers: range) -> Counts:
    records = play_games(SelfPlayConfig(config, [bot], seed), bot, None, numbers)
    return Counts.of(len(card_ids(config.game)), records)


def _duel(
    config: GameConfig, bot: PinnedBot, rival: PinnedBot, seed: int, numbers: range
) -> list[float]:
    """Return `bot`'s points in each game. It changes seats after each."""
    points = []
    for number in numbers:
        decks, seat = random_decks(config.game, derive_seed(seed, "decks", number)), number % 2
        bots = [rival, bot] if seat else [bot, rival]
        points.append(play_game(config, bots, decks, derive_seed(seed, number)).points(seat))
    return points
