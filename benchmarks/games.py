"""Measures whole games a second on one core, the deal included, played directly on states."""

import statistics
import time
from collections.abc import Callable

from duelhall_bots.evaluators.income import IncomeGap
from duelhall_bots.search.lookahead import best_next_move
from duelhall_games import COMPILED, Chance, FastChance, State, load_game

_RUNS = 5
_RUN_DURATION_S = 2.0
_INCOME = IncomeGap()


def random_move(state: State, chance: Chance) -> int:
    moves = state.moves()
    return moves[chance.below(len(moves))]


def greedy_move(state: State, chance: Chance) -> int:
    return best_next_move(state, _INCOME, chance)


def measure(game_id: str, choose: Callable[[State, Chance], int], seed: int) -> tuple[float, float]:
    """Return the games played in a second, and the mean moves in a game."""
    game, chance = load_game(game_id), FastChance(seed)
    options = game.options()
    games = moves = 0
    began = time.perf_counter()
    while (spent := time.perf_counter() - began) < _RUN_DURATION_S:
        decks = [game.decks.random(chance) if game.decks else None for _ in range(2)]
        state = game.new_state(options, decks, chance)
        while state.result is None:
            state.play(choose(state, chance), chance)
        games += 1
        moves += state.turn
    return games / spent, moves / games


def main() -> None:
    print("compiled" if COMPILED else "uncompiled", f"states, median of {_RUNS} runs")
    for name, game_id, choose in [
        ("random Arcomage", "arcomage", random_move),
        ("random checkers", "checkers", random_move),
        ("greedy Token Battle", "token-battle", greedy_move),
    ]:
        rates, lengths = zip(
            *(measure(game_id, choose, seed) for seed in range(_RUNS)), strict=True
        )
        print(
            f"{name}: {statistics.median(rates):,.0f} games a second "
            f"({min(rates):,.0f} to {max(rates):,.0f}), {statistics.fmean(lengths):.0f} moves each"
        )


if __name__ == "__main__":
    main()
