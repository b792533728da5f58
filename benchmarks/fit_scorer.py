"""Tunes `scorer`'s numbers to pick the moves that do best in playouts, and writes `tuned.toml`.

Usage: python -m benchmarks.fit_scorer [--out DIR] [--seed SEED] [--games GAMES].

Each round measures how the scores of each example's best moves depend on every number, and takes
the step that is best if they do so linearly. The aim is the mean value of a move drawn by the
softmax of those scores, which unlike the value of the best move changes smoothly.
"""

import argparse
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logit, softmax

from benchmarks.scorer_examples import Example, make_examples
from benchmarks.scorer_games import chooser_with
from duelhall_bots.arcomage.scorer.parameters import TUNED, declared
from duelhall_bots.parameter_files import ParameterFile
from duelhall_games import load_game
from duelhall_games.arcomage import Arcomage

Array: TypeAlias = NDArray[np.float64]

_FIXED = {
    # This sets the scale of all scores. If it were free, it would only sharpen the softmax.
    "steepness": 5.0,
    # As released, so that a new count of the victories does not call for a new fit.
    "share-destruction": 0.194,
    "share-tower": 0.606,
    "share-resources": 0.199,
}

# The starts are those of released-scorer.toml, rounded to one digit.
# These numbers stay positive. A unit of the fit multiplies one by e.
_POSITIVE = {
    "slack": 0.04,
    "weighting": 0.1,
    "horizon": 9,
    "glut": 60,
    "many-generators": 30,
    "shield": 4,
    "pressure": 5,
    "repairs": 0.6,
    "setbacks": 2,
    "patience": 0.7,
    "building": 6,
    "battering": 1,
    "walling": 0.1,
    "stock-worth": 0.9,
    "hand-floors": 5,
    "hand-blows": 0.8,
    "hand-stones": 0.1,
    "reach": 1,
    "wall-edge": 0.6,
    "shift-fear": 1,
}

# These may have either sign. Each has its start, and what a unit of the fit adds to it.
_SIGNED = {
    "tempo": (0.2, 0.2),
    "later-tempo": (0, 0.2),
    "fresh-card": (-0.09, 0.2),
    "free-discard": (0, 0.2),
    "hand-free-move": (0, 0.05),
    "every-axis": (0, 1),
    "discard-cost": (0.4, 0.2),
    "keep-free-move": (-0.03, 0.2),
    "wait-cost": (-0.03, 0.04),
    "keep-bargain": (-0.007, 0.03),
    "play-bargain": (0.02, 0.03),
}

_ROUND_SHARES = (0.25, 0.5, 1)  # Of the examples. Few will do while the steps are long.
_CANDIDATES = 5
_TEMPERATURE = 0.05  # In log-odds.
_MAX_STEP = 0.5
_NUDGE = 1e-3

# Pulls each number towards its start. A free fit learns the faults of the playouts too.
_RIDGE = 2.5e-4

_START = np.zeros(len(_POSITIVE) + len(_SIGNED))


class Linearised(NamedTuple):
    """The best moves of each example. The arrays are indexed by example, move and number."""

    log_odds: Array
    slopes: Array
    values: Array


def numbers_at(point: Array) -> dict[str, float]:
    """Return the numbers for a point of the fit, whose origin is the start."""
    units = dict(zip([*_POSITIVE, *_SIGNED], point.tolist(), strict=True))
    return (
        _FIXED
        | {name: start * math.exp(units[name]) for name, start in _POSITIVE.items()}
        | {name: start + unit * units[name] for name, (start, unit) in _SIGNED.items()}
    )


def linearise(game: Arcomage, examples: Sequence[Example], point: Array) -> Linearised:
    chooser = chooser_with(game, numbers_at(point))
    nudged = [chooser_with(game, numbers_at(point + _NUDGE * unit)) for unit in np.eye(len(point))]
    size = (len(examples), _CANDIDATES)
    log_odds, slopes, values = np.full(size, -99.0), np.zeros((*size, len(point))), np.zeros(size)
    for row, (situation, move_values) in enumerate(examples):
        moves = [move for move in chooser.ranked_moves(situation)[:_CANDIDATES] if move.score > 0]
        if len(moves) < 2 or moves[0].score == 1:
            continue  # No number changes this choice.
        cells = row, slice(len(moves))
        log_odds[cells] = logit([move.score for move in moves])
        nudged_log_odds = logit([other.rescore(situation, moves) for other in nudged])
        slopes[cells] = (nudged_log_odds - log_odds[cells]).T / _NUDGE
        values[cells] = [move_values[move.name(situation)] for move in moves]
    return Linearised(log_odds, slopes, values)


def best_step(moves: Linearised, point: Array) -> Array:
    """Return the step from `point` that most raises the mean value of the chosen moves."""

    def loss_and_gradient(step: Array) -> tuple[float, Array]:
        # Not `@`, whose order of adding depends on the number of threads.
        log_odds = moves.log_odds + np.einsum("emn,n->em", moves.slopes, step)
        chances = softmax(log_odds / _TEMPERATURE, axis=1)
        expected = (chances * moves.values).sum(axis=1, keepdims=True)
        pull = chances * (moves.values - expected) / _TEMPERATURE / len(expected)
        loss = _RIDGE * ((point + step) ** 2).sum() / 2 - expected.mean()
        gradient = _RIDGE * (point + step) - np.einsum("emn,em->n", moves.slopes, pull)
        return loss / _RIDGE, gradient / _RIDGE

    bounds = [(-_MAX_STEP, _MAX_STEP)] * len(point)
    return minimize(loss_and_gradient, 0 * point, jac=True, method="L-BFGS-B", bounds=bounds).x


def fit(game: Arcomage, examples: Sequence[Example]) -> dict[str, float]:
    point = _START
    for number, share in enumerate(_ROUND_SHARES, 1):
        moves = linearise(game, examples[: math.ceil(share * len(examples))], point)
        # Rounding keeps a difference in the last bits from growing in later rounds.
        point = (point + best_step(moves, point)).round(2)
        print(f"Round {number} of {len(_ROUND_SHARES)} is done.", flush=True)
    numbers = numbers_at(point)
    return {name: float(f"{numbers[name]:.3g}") for name in TUNED}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("scorer-fit"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--games", type=int, default=400, help="to take the examples from")
    given = parser.parse_args(arguments)
    if given.games < 1:
        parser.error("--games must be at least 1")
    given.out.mkdir(parents=True, exist_ok=True)
    game = cast(Arcomage, load_game("arcomage"))
    player = chooser_with(game, numbers_at(_START))
    examples = list(make_examples(game, player, given.seed, given.games))
    print(f"There are {len(examples):,} examples.", flush=True)
    file = ParameterFile(bot="scorer", game=game.id, parameters=fit(game, examples))
    (given.out / "tuned.toml").write_text(file.text(declared()), "utf-8")
    print(f"The numbers are in {given.out / 'tuned.toml'}")


if __name__ == "__main__":
    main()
