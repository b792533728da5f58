"""Runs the conformance suite on each of OpenSpiel's games, or on those whose ids are given."""

import faulthandler
import sys
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from duelhall_games import load_game, spiel
from duelhall_lab.conformance.suite import check_game


def failures(game_id: str) -> list[str]:
    faulthandler.enable()
    verdicts = check_game(load_game(game_id))
    return [f"{each.check}: {each.detail}" for each in verdicts if each.outcome == "fail"]


def failures_in_child(game_id: str) -> list[str]:
    """Check a game in a process of its own, so that a crash ends that check alone."""
    with ProcessPoolExecutor(1) as child:
        try:
            return child.submit(failures, game_id).result()
        except BrokenProcessPool:
            return ["its process has crashed"]


def main(ids: list[str]) -> None:
    passed = 0
    with ProcessPoolExecutor() as pool:
        for game_id, problems in zip(ids, pool.map(failures_in_child, ids), strict=True):
            print(game_id, "; ".join(problems) or "passes", flush=True)
            passed += not problems
    print(f"{passed} of {len(ids)} games pass, and {len(spiel.refusals())} others are refused")


if __name__ == "__main__":
    spiel.check_installed()
    main(sys.argv[1:] or spiel.spiel_ids())
