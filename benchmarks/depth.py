"""Plays each search depth against the one below it, and draws docs/images/depth.svg."""

import math
from functools import partial

from matplotlib import pyplot

from benchmarks.reporting import SEED, print_score
from duelhall_bots import Minimax
from duelhall_games import Options
from duelhall_lab import duel
from duelhall_lab.stats.pair_scores import elo

# A label, the game, its options, the greatest depth, and the games for each step.
_CURVES: list[tuple[str, str, Options, int, int]] = [
    ("Checkers", "checkers", {}, 8, 200),
    ("Token Battle, open stacks", "token-battle", {"stacks": "open"}, 4, 200),
    ("Arcomage", "arcomage", {}, 3, 400),
]


class ToDepth(Minimax):
    def __init__(self, depth: int) -> None:
        vars(self)["max_depth"] = depth


def main() -> None:
    figure, axes = pyplot.subplots(figsize=(6.4, 3.6), layout="constrained")
    for label, game, options, deepest, games in _CURVES:
        ratings, errors = [0.0], [0.0]
        for depth in range(2, deepest + 1):
            bots = partial(ToDepth, depth), partial(ToDepth, depth - 1)
            report = duel(game, *bots, games=games, seed=SEED, nodes=10**8, options=options)
            print_score(f"{label}, depth {depth}, {report.elo:+.0f}", report)
            low, high = map(elo, report.interval)
            ratings.append(ratings[-1] + report.elo)
            errors.append(math.hypot(errors[-1], (high - low) / 2))
        axes.errorbar(range(1, deepest + 1), ratings, errors, marker="o", capsize=3, label=label)
    axes.set(xlabel="Depth, in moves", ylabel="Rating above depth 1")
    axes.legend(frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    with pyplot.rc_context({"svg.fonttype": "none"}):
        figure.savefig("docs/images/depth.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
