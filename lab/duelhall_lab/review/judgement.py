"""Judges one move, or finds the best one, from what its player could see."""

import math
from statistics import fmean, stdev
from typing import Literal, NamedTuple, TypeAlias

from duelhall_bots.search.move_chance import DepthPair
from duelhall_bots.search.steps import is_simultaneous
from duelhall_games import Game
from duelhall_lab.review.calibration import Calibration
from duelhall_lab.review.decision import Decision
from duelhall_lab.review.estimators import (
    Estimator,
    MatrixEstimator,
    PlayoutEstimator,
    SearchEstimator,
    samples_for,
)
from duelhall_lab.review.network_estimators import network_estimator
from duelhall_protocol import messages

Verdict: TypeAlias = Literal["inaccuracy", "mistake", "blunder"]

VERDICTS: dict[Verdict, float] = {"blunder": 0.2, "mistake": 0.1, "inaccuracy": 0.05}
"""The least loss for each verdict. Half of it must remain when the noise is taken off."""

_STANDARD_ERRORS = 2.5

# A hint is one search, and a review has a hundred.
_HINT_EFFORT = 4.0


class Judgement(NamedTuple):
    best: str
    chance: float
    loss: float
    verdict: Verdict | None
    is_open: bool
    """Whether the player saw the whole position and moved alone."""


def best_move(state: messages.State, game: Game) -> str:
    """Return the best move for the receiver of a `state` message, from that message alone.

    Raises `IllegalMove` if the receiver is not to move, and `Unsupported` if the game cannot be
    searched.
    """
    estimator = _estimator_for(Decision.from_message(state, game), _HINT_EFFORT)
    return estimator.state.move_name(estimator.best())


def raw_chance(decision: Decision) -> tuple[float, bool]:
    """Return the arguments that `judge` gives its calibration for the best move."""
    estimator = _estimator_for(decision, 1)
    return _mean(estimator.trials(estimator.best())), estimator.is_open


def judge(decision: Decision, move: str, calibration: Calibration, effort: float = 1) -> Judgement:
    """Compare a move with the best one. A gap that noise could explain counts as no loss."""
    estimator = _estimator_for(decision, effort)
    names = {estimator.state.move_name(number): number for number in estimator.moves}
    best = estimator.best()
    best_trials = estimator.trials(best)
    is_open = estimator.is_open
    chance = calibration(_mean(best_trials), is_open)
    if names[move] != best:
        trials = estimator.trials(names[move], len(best_trials))
        loss = chance - calibration(_mean(trials), is_open)
        if loss > 1e-6 and (sure_gap := _sure_gap(best_trials, trials)) > 0:
            verdict = _verdict(loss, loss * sure_gap / (_mean(best_trials) - _mean(trials)))
            return Judgement(estimator.state.move_name(best), chance, loss, verdict, is_open)
    return Judgement(move, chance, 0.0, None, is_open)


def _estimator_for(decision: Decision, effort: float) -> Estimator:
    """Return the estimator that suits a decision. `effort` multiplies its budget."""
    samples = samples_for(decision)
    if is_simultaneous(samples[0]):
        return MatrixEstimator(decision, samples, effort)
    if with_network := network_estimator(decision):
        return with_network(decision, samples, effort)
    if decision.game.has_evaluator:
        return SearchEstimator(decision, samples, effort)
    return PlayoutEstimator(decision, samples, effort)


def _mean(trials: list[DepthPair]) -> float:
    return fmean(chance for trial in trials for chance in trial)


def _sure_gap(better: list[DepthPair], worse: list[DepthPair]) -> float:
    """Return the gap between two moves that both depths show, less its sampling error."""
    bounds = []
    for depth in range(2):
        gaps = [one[depth] - other[depth] for one, other in zip(better, worse, strict=True)]
        error = stdev(gaps) / math.sqrt(len(gaps)) if len(gaps) > 1 else 0
        # Few trials may understate their own error, so the margin widens, as Student's t does.
        bounds.append(fmean(gaps) - _STANDARD_ERRORS * (1 + 4 / len(gaps)) * error)
    return min(bounds)


def _verdict(loss: float, sure_loss: float) -> Verdict | None:
    met = (name for name, least in VERDICTS.items() if loss >= least and sure_loss >= least / 2)
    return next(met, None)
