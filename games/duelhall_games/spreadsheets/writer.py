"""Writes CSV in which a spreadsheet will run no cell as a formula."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

FORMULA_PREFIXES = ("=", "+", "-", "@")


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    """Return the rows as CSV, with an apostrophe before any text that looks like a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def sheet_text(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    """Return a whole CSV file with a header.

    It begins with a byte order mark, without which Excel garbles accented letters.
    """
    return "\ufeff" + csv_lines([columns, *([row.get(name) for name in columns] for row in rows)])


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(FORMULA_PREFIXES) else value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds")
    return round(value, 4) if isinstance(value, float) else value
