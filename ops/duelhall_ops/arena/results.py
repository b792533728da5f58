"""Writes an arena's standings, games, replays and logs into its folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from duelhall import DuelhallError
from duelhall_games.spreadsheets import sheet_text
from duelhall_ops.arena.roster import display_name
from duelhall_ops.arena.submissions import Submission
from duelhall_server.accounts.roster_files import Person
from duelhall_server.db.copies.backups import sqlite_url
from duelhall_server.db.opening import open_existing
from duelhall_server.history.exports import Export, pages
from duelhall_server.history.filters import Filters
from duelhall_server.history.match_queries import Reader
from duelhall_server.history.replay_files import write_replays
from duelhall_server.tournaments.report import FIGURES, Place, Report, last_figures, report

DATABASE_NAME = "arena.db"
MAX_LOG_BYTES = 2**20

_COLUMNS = ["place", "file", "name", *FIGURES, "faults", "note"]
_ROSTER_COLUMNS = ["email", "id", "account"]
_MAX_NOTE_LENGTH = 200


class Standings(NamedTuple):
    """The rows of `standings.csv`, and whether the tournament was played to its end."""

    rows: list[dict[str, Any]]
    is_final: bool
    remark: str
    """Why a Swiss tournament had fewer rounds than it was to have, or empty."""


class ResultsFolder:
    """The folder for one arena's results. It is refused at once if it has files in it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.db = sqlite_url(path / DATABASE_NAME)
        self._full_logs: set[str] = set()
        if any(file.is_file() and file.stat().st_size for file in path.rglob("*")):
            raise DuelhallError(f"{path} is not empty; give another --out")

    def create(self, submissions: Sequence[Submission]) -> None:
        """Make the folder, and begin each submission's log with its build and its rejection."""
        try:
            (self._path / "logs").mkdir(parents=True, exist_ok=True)
            for submission in submissions:
                self.append_log(submission, "build", submission.log)
                self.append_log(submission, "left out", submission.rejection)
        except OSError as error:
            raise DuelhallError(f"cannot write in {self._path}: {error.strerror}") from None

    def append_log(self, submission: Submission, heading: str, text: str) -> None:
        """Add a section to a submission's log, as far as the limit on a log allows."""
        if submission.account in self._full_logs:
            return
        section = f"--- {heading}\n{text.rstrip()}\n".encode(errors="replace") if text else b""
        last_line = f"\ncut here, as the limit on a log is {MAX_LOG_BYTES} bytes\n".encode()
        with (self._path / "logs" / f"{submission.account}.log").open("ab") as file:
            room = MAX_LOG_BYTES - len(last_line) - file.tell()
            if len(section) > room:
                section = section[:room].decode(errors="ignore").encode() + last_line
                self._full_logs.add(submission.account)
            file.write(section)

    def write(
        self,
        tournament: str,
        submissions: Sequence[Submission],
        absent: Mapping[Person, str],
    ) -> Standings:
        """Write the standings, games and replays. The `absent` get a row with their note."""
        games = Filters(tournament=tournament)
        has_people = absent or any(submission.person for submission in submissions)
        columns = _COLUMNS + _ROSTER_COLUMNS if has_people else _COLUMNS
        with open_existing(self.db) as engine:
            with engine.connect() as connection:
                summary = report(connection, tournament)
            columns = columns + last_figures(summary)
            cells = _ranked_rows(summary.standings, submissions)
            cells += [_person_cells(each) | {"note": note} for each, note in absent.items()]
            rows = [{column: _cell(row.get(column)) for column in columns} for row in cells]
            sheet = sheet_text(columns, rows)
            (self._path / "standings.csv").write_text(sheet, "utf-8", newline="")
            with (self._path / "games.csv").open("w", encoding="utf-8", newline="") as file:
                file.writelines(pages(engine, Export(games, "csv", Reader())))
            write_replays(engine, games, self._path / "replays")
        return Standings(rows, summary.status == "finished", _missing_rounds(summary))


def _missing_rounds(summary: Report) -> str:
    played = max((meeting.round for meeting in summary.pairings), default=0)
    if played >= (summary.rounds or 0):
        return ""
    return (
        f"It had {played} of {summary.rounds} rounds, as another would repeat a pairing or a bye."
    )


def _ranked_rows(places: list[Place], submissions: Sequence[Submission]) -> list[dict[str, Any]]:
    """Return the rows in order, with those left out last. A yardstick has no place number."""
    unplaced = {submission.account: submission for submission in submissions}
    ranked = [(unplaced.pop(place.name), place) for place in places]
    students = [place.place for submission, place in ranked if not submission.is_yardstick]
    rows = []
    for submission, place in ranked:
        number = 1 + sum(other < place.place for other in students)
        own = {"place": None if submission.is_yardstick else number, "faults": submission.faults}
        rows.append(vars(place) | own | _submission_cells(submission))
    return rows + [_submission_cells(submission) for submission in unplaced.values()]


def _submission_cells(submission: Submission) -> dict[str, Any]:
    notes = ["yardstick" * submission.is_yardstick, submission.rejection or submission.first_fault]
    return {
        "file": submission.file,
        "name": submission.account,
        "account": submission.account,
        "note": "; ".join(filter(None, notes))[:_MAX_NOTE_LENGTH],
        **(_person_cells(submission.person) if submission.person else {}),
    }


def _person_cells(person: Person) -> dict[str, Any]:
    return {"name": display_name(person), "email": person.email, "id": person.reference}


def _cell(value: object) -> object:
    return printable(value) if isinstance(value, str) else value


def printable(text: str) -> str:
    """Blank out control characters: a submission chooses this text, and a terminal shows it."""
    return "".join(character if character.isprintable() else " " for character in text)
