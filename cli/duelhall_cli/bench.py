"""The `bench` command."""

import json
import math
import sys
from typing import Annotated

import typer

from duelhall_cli.common import AsJson
from duelhall_protocol import DuelhallError


def _require_finite(number: float) -> float:
    if not math.isfinite(number):
        raise typer.BadParameter(f"{number} is not a number to use")
    return number


def bench(
    # Not from DUELHALL_URL: a real server is put under load only if it is named here.
    url: Annotated[
        str | None,
        typer.Option(
            help="A server of your own. The guests and their unrated matches stay on it.",
            show_default="a throw-away server",
        ),
    ] = None,
    game: Annotated[str, typer.Option(help="The game to play.")] = "token-battle",
    matches: Annotated[
        int, typer.Option(min=1, max=1_000_000, help="How many matches to play at once.")
    ] = 100,
    seconds: Annotated[
        float, typer.Option(min=0.1, callback=_require_finite, help="How long to measure.")
    ] = 10,
    pace: Annotated[
        float,
        typer.Option(
            min=0,
            callback=_require_finite,
            help="Moves a second in each match. 0 means as fast as possible.",
        ),
    ] = 1,
    spectators: Annotated[
        int,
        typer.Option(min=0, max=1_000_000, help="How many spectators to spread over the matches."),
    ] = 0,
    idle: Annotated[
        int, typer.Option(min=0, max=1_000_000, help="How many idle connections to hold open.")
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Put a server under load and measure it. The exit status is 1 if there were errors."""
    from duelhall.http import base_url
    from duelhall_ops.bench import generator, load, report

    asked = report.Load(game, matches, seconds, pace, spectators, idle)
    target = None if url is None else base_url(url)
    found = generator.run(load.bench(target, asked, lambda line: print(line, file=sys.stderr)))
    print(json.dumps(found, indent=2) if as_json else "\n".join(report.format_report(asked, found)))
    if found["errors"]:
        raise DuelhallError(f"there were errors: {', '.join(found['errors'])}")
    if not found["moves"]:
        raise DuelhallError("no move was answered; the server is stuck, or --pace is too low")
