"""Measures each of `scorer`'s improvements, by playing it against itself with that one off."""

from functools import partial

from benchmarks.reporting import SEED, print_score
from duelhall_bots.arcomage.scorer.bot import Scorer
from duelhall_bots.arcomage.scorer.parameters import SWITCHES
from duelhall_games import load_game
from duelhall_lab import duel


def without(switch: str) -> Scorer:
    return Scorer().tune(load_game("arcomage"), {switch: False})


if __name__ == "__main__":
    for name in SWITCHES:
        print_score(name, duel("arcomage", "scorer", partial(without, name), games=1000, seed=SEED))
