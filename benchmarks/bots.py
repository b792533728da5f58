"""Scores the built-in bots against the baselines. Any arguments name the bots to run."""

import sys
from pathlib import Path

from benchmarks.reporting import MOVE_MS, SEED, print_score
from duelhall_bots.rulebase.bot import ScriptBot, from_script
from duelhall_bots.rulebase.syntax import Script
from duelhall_lab import duel
from duelhall_lab.play.bots import Source, bot_name


def empty_script() -> ScriptBot:
    return from_script(Script(), "empty")


_RELEASED_MINIMAX = Path(__file__).with_name("released-token-battle.toml")

_PAIRINGS: list[tuple[str, str, Source, int]] = [
    ("arcomage", "scorer", "greedy", 2000),
    ("arcomage", "scorer", "axes", 2000),
    ("arcomage", "axes", "greedy", 2000),
    ("arcomage", "rulebase", "greedy", 2000),
    ("arcomage", "rulebase", empty_script, 2000),
    ("token-battle", "rulebase", "greedy", 2000),
    ("token-battle", "rulebase", empty_script, 2000),
    ("arcomage", "novice", "random", 400),
    ("token-battle", "novice", "random", 400),
    ("arcomage", "mcts", "greedy", 400),
    ("arcomage", "minimax", "greedy", 400),
    ("token-battle", "minimax", "greedy", 400),
    ("arcomage", "learned", "mcts", 1000),
    ("token-battle", "learned", _RELEASED_MINIMAX, 1000),
]


if __name__ == "__main__":
    for game_id, name, opponent, games in _PAIRINGS:
        if name in (sys.argv[1:] or [name]):
            report = duel(game_id, name, opponent, games=games, move_ms=MOVE_MS, seed=SEED)
            print_score(f"{game_id}, {name} against {bot_name(opponent)}", report)
