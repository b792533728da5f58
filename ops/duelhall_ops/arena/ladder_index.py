"""Reads the `index.csv` in an operator's download of a ladder's bots, which names their authors."""

import csv
import io
from pathlib import Path

from duelhall.files import read_limited
from duelhall_server.accounts.roster_files import MAX_ROSTER_BYTES, Person

_COLUMNS = {"folder", "owner", "roster_name", "roster_email", "roster_reference"}


def read_ladder_index(path: Path) -> dict[str, Person] | None:
    """Return each folder's author, or None if `path` is no such index."""
    if path.name != "index.csv" or path.is_symlink() or not path.is_file():
        return None
    text = read_limited(path, MAX_ROSTER_BYTES, "an index").decode("utf-8-sig", errors="replace")
    rows = csv.DictReader(io.StringIO(text, newline=""), restval="")
    try:
        if not _COLUMNS.issubset(rows.fieldnames or ()):
            return None
        return {
            row["folder"]: Person(
                row["roster_name"] or row["owner"], row["roster_email"], row["roster_reference"]
            )
            for row in rows
        }
    except csv.Error:
        return None
