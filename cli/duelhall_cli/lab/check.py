"""The `lab check` command, which runs the conformance suite on a game."""

import typer

from duelhall_cli.common import AsJson
from duelhall_cli.lab.shared import Cards, GameId, Seed, game_with
from duelhall_cli.printing import print_json


def check(game: GameId, seed: Seed = 0, cards: Cards = None, as_json: AsJson = False) -> None:
    """Check that a game keeps its contract and its secrets. Exits with 1 if a check fails."""
    from duelhall_lab.conformance.suite import check_game

    verdicts = []
    for verdict in check_game(game_with(game, cards), seed):
        verdicts.append(verdict)
        if not as_json:
            outcome = "FAIL" if verdict.outcome == "fail" else verdict.outcome
            print(f"{outcome}  {verdict.check:<17}  {verdict.detail}", flush=True)
    if as_json:
        print_json([verdict._asdict() for verdict in verdicts])
    raise typer.Exit(1 if any(verdict.outcome == "fail" for verdict in verdicts) else 0)
