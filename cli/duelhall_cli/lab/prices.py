"""The `lab prices` command, which prices Arcomage's effects and cards."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, cast

import typer
from typer import Option

from duelhall_cli.common import AsJson
from duelhall_cli.lab.shared import (
    EXIT_INTERRUPTED,
    Cards,
    Jobs,
    Out,
    Scheduler,
    Seed,
    game_with,
    notify,
)
from duelhall_cli.printing import print_json, print_table

_ROWS_SHOWN = 8


def prices(
    cards: Cards = None,
    games: Annotated[
        int, Option(min=10, max=10**6, help="For the victories and the claims.")
    ] = 2500,
    seed: Seed = 0,
    out: Out = Path("prices"),
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Price Arcomage's effects and cards, and write scorer's parameter file for the pool."""
    from duelhall_games.arcomage import Arcomage
    from duelhall_lab.arcomage.run import run_prices, scorer_file
    from duelhall_lab.execution.executor import JobExecutor

    game = cast(Arcomage, game_with("arcomage", cards))
    with JobExecutor(jobs, scheduler) as executor:
        results = run_prices(game, games, seed, out, executor)
    if results is None:
        raise typer.Exit(EXIT_INTERRUPTED)
    if unsettled := ", ".join(results["unsettled"]):
        notify(
            f"These cards do not settle the price of: {unsettled}. It stays near the shipped one."
        )
    (out / "prices.json").write_text(json.dumps(results, indent=2), "utf-8")
    (out / "scorer.toml").write_text(scorer_file(results), "utf-8")
    if as_json:
        print_json(results)
    else:
        _print_results(results)
        print(f"\nscorer's parameters for this pool are in {out / 'scorer.toml'}")


def _print_results(results: dict[str, Any]) -> None:
    def table(name: str, figure: str, rows: Iterable[tuple[str, float]], spec: str) -> None:
        print_table([name, figure], ({name: n, figure: format(value, spec)} for n, value in rows))
        print()

    bargains = list(results["bargains"].items())
    undervalued = [each for each in bargains[:_ROWS_SHOWN] if each[1] > 0]
    overvalued = [each for each in bargains[::-1][:_ROWS_SHOWN] if each[1] < 0]
    table("effect", "price, in a generator's turns", results["prices"].items(), ".2f")
    table("undervalued", "worth less cost", undervalued, "+.1f")
    table("overvalued", "worth less cost", overvalued, "+.1f")
    table("generator card", "turns to pay back", results["paybacks"].items(), ".1f")
    table("victory", "share", results["victories"].items(), ".1%")
    claims = (
        row | {"claim": claim, "gain": f"{row['gain']:+.1%} ± {row['error']:.1%}"}
        for claim, row in results["claims"].items()
    )
    print_table(["claim", "gain", "verdict"], claims)
