"""Plays each bot level against the one below it. Any arguments name the games to run."""

import itertools
import sys
from typing import NamedTuple

from benchmarks.reporting import SEED
from duelhall_games import load_game
from duelhall_lab import duel
from duelhall_server.rules.levels import levels_of


class Plan(NamedTuple):
    nodes: int
    """About half of what a search visits in a house bot's 50 ms, to allow for a slow machine."""

    games: int
    searching_games: int
    """The games of a step with a searching bot, which takes far longer."""


_PLANS = {
    "token-battle": Plan(45_000, 100, 40),
    "arcomage": Plan(30_000, 200, 120),
    "checkers": Plan(50_000, 100, 16),
    "tic-tac-toe": Plan(2_000, 100, 100),
    "goofspiel": Plan(1_000, 200, 100),
    "rock-paper-scissors": Plan(30, 60, 60),
}
_SEARCHING_BOTS = {"minimax", "mcts", "equilibrium", "learned"}


def measure(game_id: str) -> None:
    game, plan = load_game(game_id), _PLANS[game_id]
    for lower, higher in itertools.pairwise(levels_of(game)):
        bots = [level.bot.removeprefix("house-") for level in (higher, lower)]
        games = plan.games if _SEARCHING_BOTS.isdisjoint(bots) else plan.searching_games
        report = duel(game, *bots, games=games, nodes=plan.nodes, seed=SEED, jobs=0)
        low, high = report.interval
        print(
            f"{game_id}, {higher.name} ({bots[0]}) against {lower.name} ({bots[1]}): "
            f"{report.score:.1%} ({low:.1%} to {high:.1%}) in {games} games, {report.draws} drawn"
            f"{'' if low > 0.5 else ', NO CLEAR STEP'}",
            flush=True,
        )


if __name__ == "__main__":
    for name in sys.argv[1:] or _PLANS:
        measure(name)
