"""Fits an evaluator that is linear in its parameters to self-play, starting from all zeros.

Each round plays one move ahead with the last round's parameters, and fits the log of the odds of
winning to those games by TD(lambda). The result is a parameter file, OUT/evaluator.toml.
"""

import random
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer
from numpy.typing import NDArray
from scipy.special import expit

from duelhall_bots.parameter_files import ParameterFile
from duelhall_bots.search.lookahead import best_next_move
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_games import Evaluator, FastChance, Game, load_game

_LAMBDA = 0.8
_EXPLORATION = 0.06
_RIDGE = 1e-6
_SWEEPS = 40

# The early rounds only have to find a style of play. The last two set the precision.
_GAMES_BY_ROUND = (300, 300, 300, 500, 500, 1000, 2000, 2000)


class Positions(NamedTuple):
    """The positions of some games, in the order of play, as seat 0 sees them."""

    features: NDArray[np.float64]
    explored: list[bool]
    """Whether a random move was made in the position."""

    points: list[float | None]
    """The game's result for its last position, and None for the others."""


def self_play(game: Game, evaluator: Evaluator, seeds: range) -> Positions:
    """Play a game for each seed. A third of them have random options."""
    zeros = dict.fromkeys(evaluator.parameters, 0)
    features = [evaluator.tuned({**zeros, name: 1}).value for name in zeros]
    outcome, choices = OutcomeEvaluator(evaluator), game.option_choices()
    rows: list[list[float]] = []
    explored: list[bool] = []
    points: list[float | None] = []
    for seed in seeds:
        chance, rng = FastChance(seed), random.Random(seed)
        varied = {name: rng.choice(values) for name, values in choices.items()}
        options = game.options(varied if seed % 3 == 0 else None)
        decks = [game.decks.random(chance) if game.decks else None for _ in range(2)]
        state = game.new_state(options, decks, chance)
        while state.result is None:
            rows.append([feature(state, 0) for feature in features])
            explored.append(explores := rng.random() < _EXPLORATION)
            move = rng.choice(state.moves()) if explores else best_next_move(state, outcome, chance)
            state.play(move, chance)
            points.append(outcome.win_probability(state, 0) if state.result else None)
    return Positions(np.array(rows), explored, points)


def lambda_returns(positions: Positions, estimates: list[float]) -> NDArray[np.float64]:
    """Return what each position led to: a blend of the later estimates and the result."""
    returns, target = [], 0.0
    for estimate, explored, points in zip(
        estimates[::-1], positions.explored[::-1], positions.points[::-1], strict=True
    ):
        target = target if points is None else points
        # What followed a random move says nothing of good play.
        returns.append(estimate if explored else target)
        target = _LAMBDA * returns[-1] + (1 - _LAMBDA) * estimate
    return np.array(returns[::-1])


def regress(positions: Positions) -> NDArray[np.float64]:
    """Fit a logistic regression to its own returns, with a step of Newton's method a sweep."""
    rows = positions.features
    weights = np.zeros(rows.shape[1])
    ridge = _RIDGE * len(rows) * np.eye(len(weights))
    for _ in range(_SWEEPS):
        chances = expit(rows @ weights)
        errors = lambda_returns(positions, chances.tolist()) - chances
        curvature = rows.T @ (rows * (chances * (1 - chances))[:, None]) + ridge
        weights += np.linalg.solve(curvature, rows.T @ errors - ridge @ weights)
    return weights


def fit(game: Game, games_by_round: tuple[int, ...], seed: int) -> dict[str, float]:
    """Return the fitted parameters, to three significant digits."""
    default = game.evaluator()
    parameters = dict.fromkeys(default.parameters, 0.0)
    for games in games_by_round:
        fitted = regress(self_play(game, default.tuned(parameters), range(seed, seed + games)))
        seed += games
        # Half steps, as a whole one swings between two styles of play.
        halfway = (fitted + list(parameters.values())) / 2
        parameters = {name: float(f"{w:.3g}") for name, w in zip(parameters, halfway, strict=True)}
    return parameters


def main(game: str, out: Annotated[Path, typer.Option()], seed: int = 0) -> None:
    loaded = load_game(game)
    file = ParameterFile(bot="minimax", game=game, parameters=fit(loaded, _GAMES_BY_ROUND, seed))
    out.mkdir(parents=True, exist_ok=True)
    (out / "evaluator.toml").write_text(file.text(loaded.evaluator().PARAMETERS), "utf-8")


if __name__ == "__main__":
    typer.run(main)
