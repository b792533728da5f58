"""Plays a parameter file's numbers against the defaults of its game's evaluator.

Both sides look one move ahead and see the whole state, which is fast enough to tell apart numbers
that differ by a point.
"""

from pathlib import Path

import typer

from benchmarks.reporting import SEED
from duelhall_bots.parameter_files import ParameterFile
from duelhall_bots.search.lookahead import best_next_move
from duelhall_bots.search.outcome import OutcomeEvaluator
from duelhall_games import FastChance, Game, load_game
from duelhall_lab.stats.pair_scores import PAIR_SCORES, score_interval


def play(game: Game, sides: list[OutcomeEvaluator], seed: int) -> float:
    """Return the points of seat 0."""
    chance, tie_breaks = FastChance(seed), FastChance(seed + 1)
    decks = [game.decks.random(chance) if game.decks else None for _ in sides]
    state = game.new_state(game.options(None), decks, chance)
    while state.result is None:
        state.play(best_next_move(state, sides[state.to_move], tie_breaks), chance)
    return sides[0].win_probability(state, 0)


def main(file: Path, deals: int = 3000) -> None:
    given = ParameterFile.read(file.read_bytes(), str(file))
    game = load_game(given.game)
    sides = [OutcomeEvaluator(game.evaluator().tuned(own)) for own in (given.parameters, {})]
    scores = [
        (play(game, sides, seed) + 1 - play(game, sides[::-1], seed)) / 2
        for seed in range(SEED, SEED + deals)
    ]
    low, high = score_interval([scores.count(score) for score in PAIR_SCORES])
    print(f"{sum(scores) / deals:.1%} ({low:.1%} to {high:.1%}) in {2 * deals} games")


if __name__ == "__main__":
    typer.run(main)
