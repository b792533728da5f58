"""Fits the defaults of an evaluator that is linear in its parameters, by self-play.

Usage: python -m benchmarks.fit_evaluator GAME ROUNDS GAMES. Each round plays one move ahead with
the last round's parameters, and regresses the log of the odds on TD(lambda) returns.
"""

import json
import random
import sys

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from duelhall_bots.search.lookahead import best_next_move
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_games import Evaluator, FastChance, Game, load_game

_LAMBDA = 0.8
_EXPLORATION = 0.06
_RIDGE = 1e-6


def self_play(
    game: Game, evaluator: Evaluator, seeds: range
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return each state's features, and its TD(lambda) return for seat 0."""
    zeros = dict.fromkeys(evaluator.parameters, 0)
    features = [evaluator.tuned({**zeros, name: 1}) for name in zeros]
    outcome, rows, targets = OutcomeEvaluator(evaluator), [], []
    choices = game.option_choices()
    for seed in seeds:
        chance, rng = FastChance(seed), random.Random(seed)
        varied = {name: rng.choice(values) for name, values in choices.items()}
        options = game.options(varied if seed % 3 == 0 else None)
        decks = [game.decks.random(chance) if game.decks else None for _ in range(2)]
        state, path = game.new_state(options, decks, chance), []
        while state.result is None:
            explores = rng.random() < _EXPLORATION
            path.append((state.copy(), explores))
            move = rng.choice(state.moves()) if explores else best_next_move(state, outcome, chance)
            state.play(move, chance)
        target = outcome.win_probability(state, 0)
        for earlier, explores in reversed(path):
            estimate = outcome.win_probability(earlier, 0)
            if explores:  # What followed a random move says nothing of good play.
                target = estimate
                continue
            rows.append([feature.value(earlier, 0) for feature in features])
            targets.append(target)
            target = _LAMBDA * target + (1 - _LAMBDA) * estimate
    return np.array(rows), np.array(targets)


def regress(rows: NDArray[np.float64], targets: NDArray[np.float64]) -> NDArray[np.float64]:
    """Fit a logistic regression by Newton's method."""
    weights = np.zeros(rows.shape[1])
    ridge = _RIDGE * len(rows) * np.eye(len(weights))
    for _ in range(9):
        chances = expit(rows @ weights)
        curvature = rows.T @ (rows * (chances * (1 - chances))[:, None]) + ridge
        weights += np.linalg.solve(curvature, rows.T @ (targets - chances) - ridge @ weights)
    return weights


def main(game_id: str, rounds: int, games: int) -> None:
    game = load_game(game_id)
    evaluator = game.evaluator()
    for number in range(rounds):
        fitted = regress(*self_play(game, evaluator, range(number * games, (number + 1) * games)))
        # Half steps, as a whole one swings between two styles of play.
        halfway = (fitted + list(evaluator.parameters.values())) / 2
        rounded = [float(f"{weight:.3g}") for weight in halfway]
        evaluator = evaluator.tuned(dict(zip(evaluator.parameters, rounded, strict=True)))
        print(json.dumps(evaluator.parameters), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
