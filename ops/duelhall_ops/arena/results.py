"""What an arena leaves in its folder."""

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
    """Returns the standings, with those that were left out last, and whether they are final."""
    games = Filters(tournament=tournament)
    with open_existing(db) as engine:
        with engine.connect() as connection:
            found = report(connection, tournament)
        left = {submission.name: submission for submission in submissions}
        rows = [_row(left.pop(place.name), place) for place in found.standings]
        rows += [_row(submission, None) for submission in left.values()]
        (out / "standings.csv").write_text(sheet_text(_COLUMNS, rows), "utf-8", newline="")
        with (out / "games.csv").open("w", encoding="utf-8", newline="") as file:
            file.writelines(pages(engine, Export(games, "csv", Reader())))
        write_replays(engine, games, out / "replays")
    return rows, found.status == "finished"


def _row(submission: Submission, place: Place | None) -> dict[str, Any]:
    keeper = submission.keeper
    note = submission.refusal or (keeper.first_fault if keeper else "")
    cells = {
        **(vars(place) if place else {}),
        "file": _plain(submission.file.name),
        "faults": keeper.faults if keeper and place else None,
        "note": _plain(note)[:200],
    }
    return {column: cells.get(column) for column in _COLUMNS}


def _plain(text: str) -> str:
    """A submission chooses these words, and they go to a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
