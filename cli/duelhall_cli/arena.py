"""The `arena` command."""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from duelhall_cli.common import (
    AsJson,
    GameOptions,
    gc_paused,
    read_options,
    warn_if_uncompiled,
)
from duelhall_cli.printing import print_listing


def arena(
    folder: Annotated[
        Path,
        Argument(
            metavar="DIR", exists=True, file_okay=False, help="A folder of .py and .rules files."
        ),
    ],
    game: Annotated[
        str | None,
        Option(show_default="the one that most submissions name", help="The game to play."),
    ] = None,
    out: Annotated[
        Path, Option(metavar="FOLDER", help="A new or empty folder for the results.")
    ] = Path("arena-results"),
    form: Annotated[
        Literal["round-robin", "knockout"], Option("--format", help="The tournament's format.")
    ] = "round-robin",
    games: Annotated[int, Option(min=1, max=1000, help="How many games each pairing plays.")] = 2,
    option: GameOptions = None,
    move_ms: Annotated[
        int,
        Option(
            min=1,
            max=60_000,
            help="The time for a move. A bot loses if it takes twice this plus a second.",
        ),
    ] = 100,
    memory_mb: Annotated[
        int, Option(min=200, max=1_000_000, help="The memory limit of each submission.")
    ] = 1024,
    at_once: Annotated[
        int | None,
        Option(min=1, max=64, help="How many matches to play at once.", show_default="one a core"),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play a tournament between the bots in a folder, and write its standings and replays.

    This is not a sandbox: a submission can do whatever you can. docs/operators/arena.md shows how
    to run it in a container.
    """
    with gc_paused():
        from duelhall_ops.arena.limits import Limits
        from duelhall_ops.arena.tournament import ArenaConfig, run_arena

    def report(line: str) -> None:
        print(line, file=sys.stderr, flush=True)

    warn_if_uncompiled()
    if sys.platform != "linux":
        report("duelhall: the limit on memory holds on Linux only")
    limits = Limits(move_ms, memory_mb)
    terms = ArenaConfig(
        game, read_options(option), form, games, at_once or os.cpu_count() or 1, limits
    )
    rows = run_arena(folder, out, terms, report)
    columns = ["place", "file", "points", "wins", "draws", "losses", "faults", "note"]
    print_listing(as_json, {"standings": rows}, columns, rows)
