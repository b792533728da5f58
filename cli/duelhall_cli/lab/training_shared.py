"""What the `lab train` commands share: their output folder, their final test and their report."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from duelhall_cli.lab.shared import EXIT_INTERRUPTED, check_not_overwritten
from duelhall_cli.printing import percent, print_json, print_table

TestGames = Annotated[int, Option(min=2, max=10**6, help="On fresh seeds, at the end.")]

DEFAULT_OUT = Path("training")


def check_can_write(out: Path, *bots: str | None) -> None:
    """Fail at the start if a run could not draw its curve, or would overwrite one of `bots`."""
    from duelhall_lab.stats.charts import require_charts
    from duelhall_lab.train.outputs import BOT_FILES

    require_charts()
    for bot in bots:
        check_not_overwritten(bot, out, BOT_FILES)


def report(result: dict[str, Any] | None, out: Path, as_json: bool) -> None:
    """Write `result.json` and print it. A `result` of None means that Ctrl-C ended the run."""
    if result is None:
        raise typer.Exit(EXIT_INTERRUPTED)
    (out / "result.json").write_text(json.dumps(result, indent=2), "utf-8")
    if as_json:
        print_json(result)
        return
    if rows := result.get("turning_points"):
        print_table(list(rows[0]), rows)
        print()
    tests = ({**t, "low": t["interval"][0], "high": t["interval"][1]} for t in result["tests"])
    shown = (percent(test, "score", "low", "high") for test in tests)
    print_table(["against", "games", "score", "low", "high"], shown)
    print(f"The bot is {result['file']}, and its learning curve {out / 'curve.svg'}")
