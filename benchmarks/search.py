"""Measures the nodes that alpha-beta visits in a second on one core, over whole games."""

import time
from statistics import median

from benchmarks.reporting import MOVE_MS, SEED
from duelhall_bots.search.alphabeta import AlphaBeta
from duelhall_games import FastChance, Game, load_game

_GAMES = 5


def nodes_a_second(game: Game, seed: int) -> float:
    chance, nodes = FastChance(seed), 0
    decks = [game.decks.random(chance) if game.decks else None for _ in range(2)]
    state, began = game.new_state(game.options(), decks, chance), time.perf_counter()
    while state.result is None:
        search = AlphaBeta(game.evaluator(), chance)
        state.play(search.search(state, MOVE_MS / 1000, 64).move, chance)
        nodes += search.budget.nodes
    return nodes / (time.perf_counter() - began)


if __name__ == "__main__":
    for game_id in ("token-battle", "arcomage", "checkers"):
        rates = [nodes_a_second(load_game(game_id), SEED + run) for run in range(_GAMES)]
        print(f"{game_id}: {median(rates):,.0f} ({min(rates):,.0f} to {max(rates):,.0f})")
