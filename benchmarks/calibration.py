"""Fits the chances that a review gives, and measures them on fresh games.

Usage: python -m benchmarks.calibration [fit | report | verdicts | notes] [GAME...]

- `fit` writes the lab's review/calibration.json.
- `report`, the default, prints a reliability table, the Brier score and the mean swing.
- `verdicts` times whole reviews, judges their verdicts again with a larger budget, and prints the
  mean swing of their graphs.
- `notes` prints the mean swing of the chance in the notes of `minimax`.
"""

import itertools
import json
import random
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit

from benchmarks.reporting import SEED
from duelhall_games import Game, Replay, load_game
from duelhall_lab import duel
from duelhall_lab.review import calibration, review
from duelhall_lab.review.calibration import Calibration, calibration_for
from duelhall_lab.review.decision import Decision
from duelhall_lab.review.judgement import VERDICTS, judge, raw_chance
from duelhall_protocol.scoring import points_for

_FIT_SEED = 1
_BIN_EDGES = (0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1.001)
_RESAMPLES = 2_000
_REVIEWED_GAMES = 3
_NOTED_GAMES = 10
_SECOND_OPINION_EFFORT = 8


class Plan(NamedTuple):
    games: int
    share: float
    """The chance that a move is estimated, together with the one after it.

    A few positions from many games tell more than all those of a few.
    """

    opening: int | None = None
    players: tuple[str, ...] = ("greedy", "rulebase", "minimax")
    nodes: int = 2_000


_PLANS = {
    "token-battle": Plan(270, 0.05),
    "arcomage": Plan(810, 0.05 / 3),
    # Weaker players seldom finish a won ending, and would make a man seem worth next to nothing.
    "checkers": Plan(150, 0.03, opening=8, players=("minimax",), nodes=20_000),
    "tic-tac-toe": Plan(450, 0.2, opening=2),
}


class Estimate(NamedTuple):
    """A mover's uncalibrated chance, and the points that it went on to win."""

    game_number: int
    seat: int
    chance: float
    is_open: bool
    points: float


def replays(game: Game, count: int, seed: int) -> Iterator[Replay]:
    """Yield games between each ordered pair of the players. No two have the same deal."""
    plan = _PLANS[game.id]
    pairs = itertools.cycle(itertools.product(plan.players, repeat=2))
    for number, (first, second) in zip(range(count), pairs, strict=False):
        yield play(game, first, second, seed + number, plan.nodes)


def play(game: Game, first: str, second: str, seed: int, nodes: int) -> Replay:
    played: list[Replay] = []
    duel(
        *(game, first, second),
        games=1,
        seed=seed,
        nodes=nodes,
        opening=_PLANS[game.id].opening,
        jobs=0,
        on_game=lambda one, _: played.append(one.replay),
    )
    return played[0]


def consecutive_estimates(game: Game, seed: int) -> list[tuple[Estimate, ...]]:
    """Return the estimates of random moves, each with that of the next move if there is one."""
    plan, rng, runs = _PLANS[game.id], random.Random(seed), []
    for number, replay in enumerate(replays(game, plan.games, seed)):
        assert replay.result
        plays = replay.plays(game)[:-1]
        for entry in range(len(plays)):
            if rng.random() < plan.share:
                run = []
                for each in plays[entry : entry + 2]:
                    seat = each.movers[0]
                    chance, is_open = raw_chance(Decision.in_play(each, seat))
                    points = points_for(seat, replay.result.winner)
                    run.append(Estimate(number, seat, chance, is_open, points))
                runs.append(tuple(run))
    return runs


def fit(game: Game) -> None:
    """Fit the calibration by maximum likelihood, and store it."""
    estimates = itertools.chain(*consecutive_estimates(game, _FIT_SEED))
    unproven = [(e.chance, not e.is_open, e.points) for e in estimates if 0 < e.chance < 1]
    chances, is_hidden, points = np.array(unproven).T

    def surprise(numbers: NDArray[np.float64]) -> float:
        slope, offset = numbers
        fitted = np.clip(expit(slope * logit(chances) + offset * is_hidden), 1e-6, 1 - 1e-6)
        return float(-np.mean(points * np.log(fitted) + (1 - points) * np.log(1 - fitted)))

    fitted = Calibration(*(round(float(n), 2) for n in minimize(surprise, [1.0, 0.0]).x))
    path = Path(calibration.__file__).with_name(calibration.FILE_NAME)
    shipped = json.loads(path.read_text()) | {game.id: fitted._asdict()}
    path.write_text(json.dumps(shipped, indent=2, sort_keys=True) + "\n")
    print(f"{game.id}: {fitted}, from {len(chances)} positions", flush=True)


def mean_by_game(values: list[tuple[int, float]], digits: str) -> str:
    """Format the mean of (game number, value) pairs, with a 95% interval that resamples games."""
    numbers, figures = np.array(values).T
    _, games = np.unique(numbers, return_inverse=True)
    sums, counts = np.bincount(games, figures), np.bincount(games)
    picks = np.random.default_rng(0).integers(len(sums), size=(_RESAMPLES, len(sums)))
    low, high = np.quantile(sums[picks].sum(axis=1) / counts[picks].sum(axis=1), [0.025, 0.975])
    return f"{figures.mean():{digits}} ({low:{digits}} to {high:{digits}})"


def report(game: Game) -> None:
    calibrated = calibration_for(game.id) or Calibration()
    runs = [
        [each._replace(chance=calibrated(each.chance, each.is_open)) for each in run]
        for run in consecutive_estimates(game, SEED)
    ]
    estimates = list(itertools.chain(*runs))
    print(f"{game.id}: {len(estimates)} positions from {_PLANS[game.id].games} games")
    for low, high in itertools.pairwise(_BIN_EDGES):
        if inside := [each for each in estimates if low <= each.chance < high]:
            won = mean_by_game([(each.game_number, each.points) for each in inside], ".1%")
            games = len({each.game_number for each in inside})
            called = fmean(each.chance for each in inside)
            print(f"  called {called:.1%}, won {won}, {len(inside)} positions of {games} games")
    brier = mean_by_game([(e.game_number, (e.chance - e.points) ** 2) for e in estimates], ".3f")
    even = fmean((0.5 - each.points) ** 2 for each in estimates)
    print(f"  Brier score {brier}, and {even:.3f} for always saying 50%")
    swings = [(run[0].game_number, swing(*run)) for run in runs if len(run) == 2]
    print(f"  mean swing {mean_by_game(swings, '.3f')}", flush=True)


def swing(first: Estimate, second: Estimate) -> float:
    """Return how far the first mover's chance has moved by the next move."""
    return abs(first.chance - (second.chance if second.seat == first.seat else 1 - second.chance))


def verdicts(game: Game) -> None:
    calibrated, seconds, losses = calibration_for(game.id) or Calibration(), [], []
    swings = []
    for number in range(_REVIEWED_GAMES):
        replay = play(game, "minimax", "greedy", SEED + number, 2_000)
        began = time.process_time()
        turns = review(replay, game).turns
        seconds.append(time.process_time() - began)
        plays = replay.plays(game)
        graph = [each.chances[0] for each in turns]
        swings += [(number, abs(one - other)) for one, other in itertools.pairwise(graph)]
        for each in turns:
            if each.verdict in ("mistake", "blunder"):
                decision = Decision.in_play(plays[each.entry], each.seat)
                losses.append(judge(decision, each.move, calibrated, _SECOND_OPINION_EFFORT).loss)
    upheld = sum(loss >= VERDICTS["inaccuracy"] for loss in losses)
    print(
        f"{game.id}: a review takes {median(seconds):.1f} CPU-seconds (at most {max(seconds):.1f});"
        f" of {len(losses)} mistakes and blunders, {upheld} still lose 5% or more with "
        f"{_SECOND_OPINION_EFFORT} times the budget, and {losses.count(0)} lose nothing; "
        f"the graph's mean swing is {mean_by_game(swings, '.3f')}",
        flush=True,
    )


def notes(game: Game) -> None:
    """Compare each note of `minimax` with its own next one, in games against itself."""
    swings = []
    for number in range(_NOTED_GAMES):
        replay = play(game, "minimax", "minimax", SEED + number, 20_000)
        plays = replay.plays(game)
        for seat in range(2):
            own = [note for entry, note in replay.notes.items() if plays[entry].movers[0] == seat]
            chances = [float(note.split()[-1]) for note in own if "chance" in note]
            swings += [(number, abs(one - other)) for one, other in itertools.pairwise(chances)]
    print(f"{game.id}: mean swing {mean_by_game(swings, '.3f')}", flush=True)


_PARTS: dict[str, Callable[[Game], None]] = {
    part.__name__: part for part in (fit, report, verdicts, notes)
}

if __name__ == "__main__":
    arguments = sys.argv[1:]
    part = _PARTS[arguments.pop(0)] if arguments and arguments[0] in _PARTS else report
    for game_id in arguments or _PLANS:
        part(load_game(game_id))
