"""Compares our checkers bots with OpenSpiel's C++ MCTS with random playouts: speed, then strength.

It needs the extra `openspiel`. The argument `speed` stops after the first part.
"""

import itertools
import re
import sys
import time
from multiprocessing import Pool
from random import Random
from statistics import median
from typing import Any

import pyspiel

from benchmarks.reporting import MOVE_MS, SEED
from duelhall import Turn
from duelhall_bots import Minimax
from duelhall_bots.search.budget import Budget
from duelhall_bots.search.sampling import SampledStates
from duelhall_bots.search.tree_search import TreeSearch
from duelhall_games import FastChance, load_game
from duelhall_games.checkers.constants import row_and_column
from duelhall_lab.play.local_match import LocalMatch
from duelhall_lab.stats.pair_scores import score_interval

_DEALS = 200
_OURS, _THEIRS = load_game("checkers"), pyspiel.load_game("checkers")


def their_bot(seed: int, seconds: float) -> Any:
    """Return OpenSpiel's bot, with the exploration and the solver of its own example."""
    playouts = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(
        _THEIRS, playouts, 2, 10**9, 1000, True, seed, False, max_wall_clock_time=seconds
    )


def their_hops(move: str) -> list[str]:
    """Return our move as OpenSpiel's actions: one for each hop, with lettered squares."""
    places = map(row_and_column, map(int, re.split("[-x]", move)))
    squares = ["hgfedcba"[column] + str(row + 1) for row, column in places]
    return [start + end for start, end in itertools.pairwise(squares)]


def their_move(bot: Any, state: Any, legal: list[str]) -> str:
    """Return OpenSpiel's move in our notation. Each hop with a choice gets the whole budget."""
    moves, state = {tuple(their_hops(move)): move for move in legal}, state.clone()
    hops: tuple[str, ...] = ()
    while hops not in moves:
        actions = state.legal_actions()
        action = bot.step(state) if len(actions) > 1 else actions[0]
        hops += (state.action_to_string(action),)
        state.apply_action(action)
    return moves[hops]


def half_points(deal: int, seat: int) -> int:
    """Play a game and return the half points of `minimax`. OpenSpiel's earlier draw stands."""
    match, theirs = (
        LocalMatch(_OURS, _OURS.options(), [None, None], b""),
        _THEIRS.new_initial_state(),
    )
    opening, opponent, rng = Random(deal), their_bot(deal, MOVE_MS / 1000), Random(2 * deal + seat)
    while not (match.state.result or theirs.is_terminal()):
        if len(match.moves) < _OURS.opening_moves:
            move = opening.choice(match.state.legal())
        elif match.state.to_move == seat:
            state, budget = match.message("", ["", ""]), MOVE_MS / 1000
            turn = Turn.from_state(
                state, rules_document=_OURS.rules, memory={}, rng=rng, budget=budget
            )
            move = Minimax().choose(turn).move
        else:
            move = their_move(opponent, theirs, match.state.legal())
        match.play(move)
        for hop in their_hops(move):
            theirs.apply_action(theirs.string_to_action(hop))
    winner = match.state.result.winner if match.state.result else None
    return 1 if winner is None else 2 * (winner == seat)


def simulation_rates(run: int) -> tuple[float, float]:
    """Return our simulations a second and theirs, each searching the start for a second."""
    start = _OURS.new_state(_OURS.options(), [None, None], FastChance(run))
    began, search = time.perf_counter(), TreeSearch(None, FastChance(run), Budget(1))
    ours = search.search(SampledStates(itertools.repeat(start)), start.moves()).simulations
    between = time.perf_counter()
    theirs = their_bot(run, 1).mcts_search(_THEIRS.new_initial_state()).explore_count
    return ours / (between - began), theirs / (time.perf_counter() - between)


def main() -> None:
    ours, theirs = map(median, zip(*map(simulation_rates, range(7)), strict=True))
    print(f"simulations a second: {ours:,.0f} against {theirs:,.0f}, {ours / theirs:.1f} times")
    if sys.argv[1:] == ["speed"]:
        return
    with Pool() as pool:
        games = pool.starmap(half_points, itertools.product(range(SEED, SEED + _DEALS), (0, 1)), 1)
    pairs = [first + second for first, second in zip(games[::2], games[1::2], strict=True)]
    low, high = score_interval([pairs.count(points) for points in range(5)])
    print(
        f"minimax: {sum(games) / 2 / len(games):.1%} ({low:.1%} to {high:.1%}); "
        f"won {games.count(2)}, drew {games.count(1)}, lost {games.count(0)}"
    )


if __name__ == "__main__":
    main()
