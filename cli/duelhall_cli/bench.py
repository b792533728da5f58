"""`bench`."""

import json
import math
import sys
from typing import Annotated

import typer

from duelhall_cli.common import AsJson


def _finite(number: float) -> float:
    if not math.isfinite(number):
        raise typer.BadParameter(f"{number} is not a number to use")
    return number


def bench(
    # Not from DUELHALL_URL: a real server is loaded only by naming it.
    url: Annotated[
        str | None,
        typer.Option(
            help="Your own server. Guests and their unrated matches stay on it.",
            show_default="a throw-away server",
        ),
    ] = None,
    game: Annotated[str, typer.Option(help="The game to play.")] = "token-battle",
    matches: Annotated[int, typer.Option(min=1, max=1_000_000, help="At once.")] = 100,
    seconds: Annotated[
        float, typer.Option(min=0.1, callback=_finite, help="How long to measure.")
    ] = 10,
    pace: Annotated[
        float,
        typer.Option(min=0, callback=_finite, help="Moves a second in each match; 0 is flat out."),
    ] = 1,
    spectators: Annotated[
        int, typer.Option(min=0, max=1_000_000, help="In all, spread over the matches.")
    ] = 0,
    idle: Annotated[
        int, typer.Option(min=0, max=1_000_000, help="Connections that only stay open.")
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Load a server with matches, and measure it. The exit status is 1 if there were errors."""
    from duelhall.http import base_url
    from duelhall_ops.bench import load, report, running
    from duelhall_protocol import DuelhallError

    asked = report.Load(game, matches, seconds, pace, spectators, idle)
    target = None if url is None else base_url(url)
    found = running.run(load.bench(target, asked, lambda line: print(line, file=sys.stderr)))
    print(json.dumps(found, indent=2) if as_json else "\n".join(report.lines(asked, found)))
    if found["errors"]:
        raise DuelhallError(f"there were errors: {', '.join(found['errors'])}")
    if not found["moves"]:
        raise DuelhallError("no move was answered; the server is stuck, or --pace is too low")
