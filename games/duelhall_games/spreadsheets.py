"""Writes CSV for people, so that a spreadsheet runs none of it."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

FORMULA_SIGNS = ("=", "+", "-", "@")


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def sheet_text(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    """For people: without the byte order mark, Excel garbles every name that has an accent."""
    return "\ufeff" + csv_lines([columns, *([row.get(name) for name in columns] for row in rows)])


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(FORMULA_SIGNS) else value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds")
    return round(value, 4) if isinstance(value, float) else value
