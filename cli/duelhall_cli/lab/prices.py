"""`lab prices`."""

import json
from pathlib import Path
from typing import Annotated, Any, cast

import typer
from typer import Option

from duelhall_cli.common import AsJson
from duelhall_cli.lab.shared import STOPPED, Cards, Jobs, Out, Scheduler, Seed, game_with, tell
from duelhall_cli.printing import print_json, print_table

_SHOWN = 8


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
    from duelhall_lab.arcomage.appraisal import appraise, results, scorer_file
    from duelhall_lab.work.crew import Crew
    from duelhall_lab.work.ground import Ground

    game = cast(Arcomage, game_with("arcomage", cards))
    with Crew(jobs, scheduler) as crew:
        notebook = appraise(Ground.of(game), games, seed, out, crew, tell)
    if notebook.was_stopped:
        raise typer.Exit(STOPPED)
    found = results(game, notebook.work)
    if unsettled := ", ".join(found["unsettled"]):
        tell(f"These cards do not settle the price of: {unsettled}. It stays near the shipped one.")
    (out / "prices.json").write_text(json.dumps(found, indent=2), "utf-8")
    (out / "scorer.toml").write_text(scorer_file(found), "utf-8")
    if as_json:
        print_json(found)
    else:
        _print(found)
        print(f"\nscorer's parameters for this pool are in {out / 'scorer.toml'}")


def _print(found: dict[str, Any]) -> None:
    def table(columns: list[str], rows: Any, form: str) -> None:
        print_table(
            columns, (dict(zip(columns, (n, format(v, form)), strict=True)) for n, v in rows)
        )
        print()

    bargains = list(found["bargains"].items())
    table(["effect", "price, in a generator's turns"], found["prices"].items(), ".2f")
    table(["undervalued", "worth less cost"], [b for b in bargains[:_SHOWN] if b[1] > 0], "+.1f")
    table(
        ["overvalued", "worth less cost"], [b for b in bargains[::-1][:_SHOWN] if b[1] < 0], "+.1f"
    )
    table(["generator card", "turns to pay back"], found["paybacks"].items(), ".1f")
    table(["victory", "share"], found["victories"].items(), ".1%")
    claims = (
        {
            "claim": claim,
            "gain": f"{its['gain']:+.1%} ± {its['error']:.1%}",
            "verdict": its["verdict"],
        }
        for claim, its in found["claims"].items()
    )
    print_table(["claim", "gain", "verdict"], claims)
