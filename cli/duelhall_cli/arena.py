"""The `arena` command."""

import logging
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option

from duelhall_cli.admin.rosters import CodePageFlag, Heading
from duelhall_cli.common import (
    AsJson,
    GameOptions,
    gc_paused,
    read_options,
    warn_if_uncompiled,
)
from duelhall_cli.printing import print_json, print_listing


def arena(
    source: Annotated[
        Path,
        Argument(
            metavar="PATH",
            exists=True,
            help="A folder or a zip of submissions, such as a download from Canvas, Moodle, "
            "Brightspace or Blackboard. With --check, also one bot.",
        ),
    ],
    game: Annotated[
        str | None,
        Option(show_default="the one that most submissions name", help="The game to play."),
    ] = None,
    check: Annotated[
        bool,
        Option("--check", help="Only build each bot and play a trial. Exits 1 if any fails."),
    ] = False,
    out: Annotated[
        Path, Option(metavar="FOLDER", help="A new or empty folder for the results.")
    ] = Path("arena-results"),
    form: Annotated[
        Literal["round-robin", "swiss", "knockout"],
        Option("--format", help="The tournament's format."),
    ] = "round-robin",
    games: Annotated[
        int | None,
        Option(
            min=1, max=1000, help="How many games each pairing plays.", show_default="one a seat"
        ),
    ] = None,
    rounds: Annotated[
        int | None,
        Option(
            min=1,
            max=255,
            help="How many rounds a Swiss tournament has.",
            show_default="log2 of the bots",
        ),
    ] = None,
    seats: Annotated[
        int | None,
        Option(min=2, max=8, help="The bots in each match.", show_default="the game's fewest"),
    ] = None,
    option: GameOptions = None,
    seed: Annotated[
        int | None,
        Option(help="Repeats the deals and the bots' seeds.", show_default="random, and printed"),
    ] = None,
    yardsticks: Annotated[
        list[str] | None,
        Option(
            "--with",
            metavar="BOT",
            help="A built-in bot that plays as a yardstick, and takes no place. Can be repeated.",
        ),
    ] = None,
    move_ms: Annotated[
        int,
        Option(
            min=1,
            max=60_000,
            help="The time for a move. A bot loses once it has overrun by a second in a game.",
        ),
    ] = 100,
    memory_mb: Annotated[
        int, Option(min=200, max=1_000_000, help="The memory limit of each submission.")
    ] = 1024,
    at_once: Annotated[
        int | None,
        Option(min=1, max=64, help="How many matches to play at once.", show_default="one a core"),
    ] = None,
    trusted: Annotated[
        bool, Option("--trusted", help="Use no sandbox: the bots can do whatever you can.")
    ] = False,
    roster: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            exists=True,
            dir_okay=False,
            help="A class list in CSV or .xlsx, which names the rows.",
        ),
    ] = None,
    name_column: Heading = None,
    first_name_column: Heading = None,
    last_name_column: Heading = None,
    email_column: Heading = None,
    id_column: Heading = None,
    login_column: Heading = None,
    code_page: CodePageFlag = None,
    as_json: AsJson = False,
) -> None:
    """Play a tournament between the bots in a folder, and write its standings and replays.

    Each file, folder or zip in it is one entrant, which is built and run in a sandbox.
    """
    with gc_paused():
        from duelhall_ops.arena.config import ArenaConfig
        from duelhall_ops.arena.roster import Roster
        from duelhall_ops.arena.tournament import run_arena

    warn_if_uncompiled()
    if trusted and sys.platform != "linux":
        _announce("duelhall: the limit on memory holds on Linux only")
    headings = {
        "name": name_column,
        "first": first_name_column,
        "last": last_name_column,
        "email": email_column,
        "id": id_column,
        "login": login_column,
    }
    chosen = {field: heading for field, heading in headings.items() if heading is not None}
    config = ArenaConfig(
        source=source,
        out=out,
        game=game,
        options=read_options(option),
        format=form,
        games=games,
        rounds=rounds,
        seats=seats,
        at_once=at_once or _usable_cores(),
        move_ms=move_ms,
        memory_mb=memory_mb,
        trusted=trusted,
        seed=seed,
        yardsticks=yardsticks or [],
        roster=Roster(roster, chosen, code_page) if roster else None,
    )
    if check:
        from duelhall_ops.arena.check import check_arena

        _report_check(check_arena(config, _announce), as_json)
        return
    logging.getLogger("duelhall").setLevel(logging.ERROR)
    rows = run_arena(config, _announce)
    names = ["name", "file"] if "email" in rows[0] else ["file"]
    swiss = ["buchholz", "byes"] if form == "swiss" else []
    columns = ["place", *names, "points", *swiss, "wins", "draws", "losses", "faults", "note"]
    print_listing(as_json, {"standings": rows}, columns, rows)


def _usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _announce(text: str) -> None:
    from duelhall_ops.arena.results import printable

    # Further lines are indented, so that a bot's text cannot pass for the arena's.
    print(*map(printable, text.splitlines()), sep="\n    ", file=sys.stderr, flush=True)


def _report_check(verdicts: Sequence[Mapping[str, Any]], as_json: bool) -> None:
    """Print each submission's verdict above its log, and exit 1 if any has failed."""
    from duelhall_ops.arena.results import printable

    failed = [printable(verdict["file"]) for verdict in verdicts if not verdict["passed"]]
    if as_json:
        print_json({"submissions": verdicts})
    else:
        for verdict in verdicts:
            print(*map(printable, _describe_verdict(verdict)), sep="\n    ")
        summary = f"{len(verdicts) - len(failed)} of {len(verdicts)} passed."
        print(summary + f" Failed: {', '.join(failed)}" * bool(failed))
    if failed:
        raise Exit(1)


def _describe_verdict(verdict: Mapping[str, Any]) -> list[str]:
    title = verdict["file"] + f" ({verdict['name']})" * bool(verdict["name"])
    count = verdict["faults"]
    faults = f", with {count} slow move{'s' * (count != 1)}" if count else ""
    outcome = f"passed{faults}" if verdict["passed"] else f"FAILED: {verdict['note']}"
    return [*f"{title}: {outcome}".splitlines(), *verdict["log"].splitlines()]
