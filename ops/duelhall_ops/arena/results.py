"""Writes an arena's standings, games and replays into its folder."""

from pathlib import Path
from typing import Any

from duelhall_games.spreadsheets import sheet_text
from duelhall_ops.arena.submissions import Submission
from duelhall_server.db.opening import open_existing
from duelhall_server.history.exports import Export, pages
from duelhall_server.history.filters import Filters
from duelhall_server.history.match_queries import Reader
from duelhall_server.history.replay_files import write_replays
from duelhall_server.tournaments.report import FIGURES, Place, report

_COLUMNS = ["place", "file", "name", *FIGURES, "faults", "note"]


def write_results(
    db: str, tournament: str, submissions: list[Submission], out: Path
) -> tuple[list[dict[str, Any]], bool]:
    """Write the files. Return the standings, with the rejected last, and whether they are final."""
    games = Filters(tournament=tournament)
    with open_existing(db) as engine:
        with engine.connect() as connection:
            summary = report(connection, tournament)
        unplaced = {submission.name: submission for submission in submissions}
        rows = [_row(unplaced.pop(place.name), place) for place in summary.standings]
        rows += [_row(submission, None) for submission in unplaced.values()]
        (out / "standings.csv").write_text(sheet_text(_COLUMNS, rows), "utf-8", newline="")
        with (out / "games.csv").open("w", encoding="utf-8", newline="") as file:
            file.writelines(pages(engine, Export(games, "csv", Reader())))
        write_replays(engine, games, out / "replays")
    return rows, summary.status == "finished"


def _row(submission: Submission, place: Place | None) -> dict[str, Any]:
    runner = submission.runner
    note = submission.rejection or (runner.first_fault if runner else "")
    cells = {
        **(vars(place) if place else {}),
        "file": _printable(submission.file.name),
        "faults": runner.faults if runner and place else None,
        "note": _printable(note)[:200],
    }
    return {column: cells.get(column) for column in _COLUMNS}


def _printable(text: str) -> str:
    """Blank out control characters: a submission chooses this text, and a terminal shows it."""
    return "".join(character if character.isprintable() else " " for character in text)
