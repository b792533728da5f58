"""Prints results as JSON or as plain tables."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

# Control characters but the tab and the line feed, and the marks that reorder a line's text.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


def plain_text(text: str) -> str:
    """Return text that a bot wrote, without anything that would control a terminal."""
    return _CONTROL.sub("", _COLOUR.sub("", text))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_table(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Print aligned columns. Cells are never cut to fit, as a cut id is of no use."""
    lines = [[column.replace("_", " ") for column in columns]]
    lines += ([_cell(column, row.get(column)) for column in columns] for row in rows)
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def print_listing(
    as_json: bool, answer: object, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]
) -> None:
    """Print `answer` as JSON if `as_json`, and otherwise `rows` as a table."""
    if as_json:
        print_json(answer)
    else:
        print_table(columns, rows)


def percent(row: Mapping[str, Any], *shares: str) -> dict[str, Any]:
    """Return `row` with the named fractions formatted as percentages."""
    return {**row, **{name: f"{row[name]:.1%}" for name in shares}}


def local_time(iso_time: str) -> str:
    """Format an ISO time in this machine's zone."""
    return f"{datetime.fromisoformat(iso_time).astimezone():%Y-%m-%d %H:%M:%S %Z}"


def _cell(column: str, value: object) -> str:
    if value is None or value is False:
        return ""
    if value is True:
        return "yes"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, float):
        return f"{value:g}"
    return local_time(str(value)) if column.endswith("_at") else plain_text(str(value))
