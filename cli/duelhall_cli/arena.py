"""`arena`."""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from duelhall_cli.common import (
    AsJson,
    GameOptions,
    lasting_imports,
    read_options,
    warn_if_uncompiled,
)
from duelhall_cli.printing import print_json, print_table


def arena(
    folder: Annotated[
        Path, Argument(metavar="DIR", exists=True, file_okay=False, help="Of .py and .rules files.")
    ],
    game: Annotated[str | None, Option(show_default="the one that most submissions name")] = None,
    out: Annotated[Path, Option(metavar="FOLDER", help="New or empty.")] = Path("arena-results"),
    form: Annotated[Literal["round-robin", "knockout"], Option("--format")] = "round-robin",
    games: Annotated[int, Option(min=1, max=1000, help="For each pairing.")] = 2,
    option: GameOptions = None,
    move_ms: Annotated[
        int, Option(min=1, max=60_000, help="A move's budget. Twice this and a second loses.")
    ] = 100,
    memory_mb: Annotated[int, Option(min=200, max=1_000_000, help="For each submission.")] = 1024,
    at_once: Annotated[
        int | None, Option(min=1, max=64, help="Matches at one time.", show_default="one a core")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play a tournament between the bots in a folder, and write its standings and replays.

    This is no sandbox: a submission can do whatever you can. docs/operators/arena.md shows a container.
    """
    with lasting_imports():
        from duelhall_ops.arena.cell import Limits
        from duelhall_ops.arena.holding import Terms, hold_arena

    def tell(news: str) -> None:
        print(news, file=sys.stderr, flush=True)

    warn_if_uncompiled()
    if sys.platform != "linux":
        tell("duelhall: the limit on memory holds on Linux only")
    limits = Limits(move_ms, memory_mb)
    terms = Terms(game, read_options(option), form, games, at_once or os.cpu_count() or 1, limits)
    rows = hold_arena(folder, out, terms, tell)
    if as_json:
        print_json({"standings": rows})
    else:
        print_table(["place", "file", "points", "wins", "draws", "losses", "faults", "note"], rows)
