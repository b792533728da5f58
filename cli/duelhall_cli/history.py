"""The `history` command, which reads finished matches straight from a database."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Option

from duelhall_cli.common import AsJson, Db, database_url, parse_time_flag
from duelhall_cli.printing import print_json, print_table
from duelhall_protocol import DuelhallError

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from duelhall_server.history.filters import Filters

_TABLE_LIMIT = 50

Time = Annotated[
    str | None, Option(metavar="TIME", help="A date or a time, in your own time zone.")
]


def history(
    db: Db = None,
    player: Annotated[
        str | None, Option(metavar="NAME", help="Only this player's matches.")
    ] = None,
    opponent: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Only matches against this account. Alone, those who faced it are one side.",
        ),
    ] = None,
    version: Annotated[
        str | None, Option(help="Only this version of the player, or else of any seat.")
    ] = None,
    game: Annotated[str | None, Option(metavar="NAME", help="Only this game.")] = None,
    seats: Annotated[
        int | None, Option(metavar="NUMBER", help="Only matches with this many players.")
    ] = None,
    ladder: Annotated[str | None, Option(metavar="NAME", help="Only this ladder.")] = None,
    season: Annotated[int | None, Option(metavar="NUMBER", help="Only this season.")] = None,
    tournament: Annotated[str | None, Option(metavar="NAME", help="Only this tournament.")] = None,
    result: Annotated[
        Literal["win", "loss", "draw", "aborted", "void"] | None,
        Option(
            help="Only this result for the player, or else for seat 0. A shared first is a draw."
        ),
    ] = None,
    reason: Annotated[
        str | None, Option(help="Only this ending, such as timeout or tower.")
    ] = None,
    since: Time = None,
    until: Time = None,
    card: Annotated[
        str | None,
        Option(
            metavar="NAME|ID",
            help="Only matches in which the player, or else any seat, played this card.",
        ),
    ] = None,
    form: Annotated[
        Literal["table", "csv", "jsonl"], Option("--format", help="The output's format.")
    ] = "table",
    as_json: AsJson = False,
    limit: Annotated[
        int | None,
        Option(
            min=1, show_default=f"all; {_TABLE_LIMIT} in a table", help="The most matches to list."
        ),
    ] = None,
    moves: Annotated[
        bool, Option("--moves", help="Add the seed and moves to CSV or JSON.")
    ] = False,
    decks: Annotated[bool, Option("--decks", help="Add the decks to CSV or JSON.")] = False,
    summary: Annotated[
        bool, Option("--summary", help="Count the results by seat and by kind of victory.")
    ] = False,
    replays: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Write a replay file of each match into this folder."),
    ] = None,
) -> None:
    """List finished matches, newest first. A server may be using the database."""
    from duelhall_server.db.opening import open_existing
    from duelhall_server.history.exports import Export, pages
    from duelhall_server.history.match_queries import Reader

    filters = _filters(
        player=player,
        opponent=opponent,
        version=version,
        game=game,
        seats=seats,
        ladder=ladder,
        season=season,
        tournament=tournament,
        result=result,
        reason=reason,
        card=card,
        since=parse_time_flag("--since", since),
        until=parse_time_flag("--until", until, closing=True),
    )
    if (moves or decks) and form == "table":
        raise typer.BadParameter("--moves and --decks need --format csv or --format jsonl")
    if summary and (replays or limit or form != "table"):
        raise typer.BadParameter("--summary goes with filters and --json only")
    with open_existing(database_url(db)) as engine:
        unsearched = _count_unsearched(engine, filters)
        if replays:
            _write_replays(engine, filters, replays, limit)
        elif summary:
            _print_summary(engine, filters, as_json)
        elif form == "table":
            _print_page(engine, filters, limit or _TABLE_LIMIT, as_json, unsearched)
        else:
            if isinstance(sys.stdout, io.TextIOWrapper):  # Windows would double CSV's line ends.
                sys.stdout.reconfigure(encoding="utf-8", newline="")
            export = Export(filters, form, Reader(is_operator=True), moves=moves, decks=decks)
            sys.stdout.writelines(pages(engine, export, limit))
    if unsearched:
        print(
            f"Pruned matches that could not be searched by card: {unsearched}. "
            "The record of their cards was dropped with their moves.",
            file=sys.stderr,
        )


def _count_unsearched(engine: "Engine", filters: "Filters") -> int:
    """Return how many pruned matches a search by card had to skip."""
    from duelhall_server.history.search import count_unsearchable

    with engine.connect() as db:
        return count_unsearchable(db, filters)


def _filters(**values: Any) -> "Filters":
    """Build the filters, naming the flag of an invalid value in the error."""
    from pydantic import ValidationError

    from duelhall_protocol.validation import explain
    from duelhall_server.history.filters import Filters

    try:
        return Filters(**values)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        raise DuelhallError(explain(first, [f"--{first['loc'][0]}"])) from None


def _print_page(
    engine: "Engine", filters: "Filters", limit: int, as_json: bool, unsearched: int
) -> None:
    from pydantic_core import to_jsonable_python

    from duelhall_server.history.exports import PAGE_SIZE
    from duelhall_server.history.match_queries import page

    found: list[Any] = []
    with engine.connect() as db:
        cursor = None
        for done in range(0, limit, PAGE_SIZE):
            batch = page(db, filters, min(PAGE_SIZE, limit - done), int(cursor) if cursor else None)
            found += to_jsonable_python(batch.matches)
            if not (cursor := batch.next):
                break
    if as_json:
        print_json({"matches": found, "more": cursor is not None, "unsearched": unsearched})
        return
    columns = ["id", "finished_at", "game", "players", "winner", "reason", "event"]
    if any(len(match["players"]) > 2 for match in found):
        columns.insert(columns.index("winner"), "ranks")
    print_table(columns, map(match_row, found))
    if cursor:
        print(f"These are the newest {limit}; see --limit and --format.", file=sys.stderr)


def match_row(match: dict[str, Any]) -> dict[str, Any]:
    """Return a match's table cells. If nobody won, the winner's cell gives the outcome."""
    result = match["result"] or {"winner": None, "reason": None}
    if result["winner"] is None:
        best = min(match["seats"], key=lambda seat: seat["rank"] or 0)
        winner = f"({best['outcome'] or 'running'})"
    else:
        winner = match["players"][result["winner"]]
    event = match["ladder"] or match["tournament"]
    ranks = [str(seat["rank"]) for seat in match["seats"] if seat["rank"]]
    return match | {"winner": winner, "ranks": ranks, "reason": result["reason"], "event": event}


def _print_summary(engine: "Engine", filters: "Filters", as_json: bool) -> None:
    from dataclasses import asdict

    from duelhall_server.history.summaries import summary

    with engine.connect() as db:
        counted = asdict(summary(db, filters))
    if as_json:
        print_json(counted)
        return
    figures = ["wins", "draws", "losses"]
    print(f"{counted['matches']} matches, {counted['uncounted']} of them aborted or void\n")
    print_table(["seat", *figures], ({"seat": n, **r} for n, r in enumerate(counted["seats"])))
    opponents = filters.opponent and f"the opponents of {filters.opponent}"
    print(f"\nFor {filters.player or opponents or 'seat 0'}:")
    print_table(["reason", *figures], ({"reason": n, **r} for n, r in counted["reasons"].items()))


def _write_replays(engine: "Engine", filters: "Filters", folder: Path, limit: int | None) -> None:
    from duelhall_server.history.replay_files import write_replays

    try:
        written, pruned = write_replays(engine, filters, folder, limit)
    except OSError as problem:
        raise DuelhallError(f"cannot write in {folder}: {problem.strerror}") from None
    pruned_note = f" The moves of {pruned} more have been pruned." if pruned else ""
    print(f"Wrote {written} replays in {folder}.{pruned_note}")
