"""Plays `scorer` against itself with one switch off, and against its released numbers.

Any arguments name the rows to run: a switch, `released` or `released-all-taverns`.
"""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import cast

from benchmarks.reporting import SEED
from benchmarks.scorer_games import chooser_with, pair_scores
from duelhall_bots.arcomage.scorer.parameters import SWITCHES
from duelhall_bots.parameter_files import ParameterFile
from duelhall_games import load_game
from duelhall_games.arcomage import Arcomage
from duelhall_lab.stats.pair_scores import mean_interval

_GAME = cast(Arcomage, load_game("arcomage"))
_RELEASED = Path(__file__).with_name("released-scorer.toml")

# The games of `SEED` itself have served to choose between two ways of fitting.
_SEED = SEED + 1

# A small effect takes more games to show. The other switches get `_USUAL_GAMES`.
_GAMES = {"change": 2000, "chains": 2400, "saving": 1600, "bargains": 1000, "shift": 800}
_GAMES |= dict.fromkeys(("plans", "opponent", "safety", "discards"), 2000)
_USUAL_GAMES = 500


def measure(title: str, rival: Mapping[str, object], taverns: Sequence[str], games: int) -> None:
    """Print the shipped bot's score against one with the `rival` parameters."""
    choosers = chooser_with(_GAME, {}), chooser_with(_GAME, rival)
    scores = pair_scores(_GAME, *choosers, taverns, games // 2, _SEED)
    mean = sum(score * count for score, count in scores.items()) / scores.total()
    low, high = mean_interval(scores)
    print(f"{title}: {mean:.1%} ({low:.1%} to {high:.1%}) in {games} games", flush=True)


def main(names: Sequence[str]) -> None:
    released = ParameterFile.read(_RELEASED.read_bytes(), _RELEASED.name).parameters
    rows: dict[str, tuple[Mapping[str, object], Sequence[str], int]] = {
        "released": (released, ["capital"], 2400),
        "released-all-taverns": (released, _GAME.option_choices()["tavern"], 500),
    }
    for switch in SWITCHES:
        rows[switch] = {switch: False}, ["capital"], _GAMES.get(switch, _USUAL_GAMES)
    if unknown := [name for name in names if name not in rows]:
        sys.exit(f"There is no row {unknown[0]!r}. There are: {', '.join(rows)}.")
    for name in names or rows:
        measure(name, *rows[name])


if __name__ == "__main__":
    main(sys.argv[1:])
