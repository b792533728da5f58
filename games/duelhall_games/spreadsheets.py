"""CSV for people: written so that a spreadsheet runs none of it, and read as they save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import islice

from duelhall_games.errors import BadSheet

_HEADER_WITHIN = 20
_LONGEST_USED = 1000  # A longer cell is in a column that is ignored, or that refuses it.
_INVISIBLE = re.compile(r"[\x01-\x08\x0e-\x1b\x7f-\x9f\u200b\ufeff]")
_FORMULA_SIGNS = ("=", "+", "-", "@")


def csv_lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def sheet_text(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    """For people: without the byte order mark, Excel garbles every name that has an accent."""
    return "\ufeff" + csv_lines([columns, *([row.get(name) for name in columns] for row in rows)])


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(_FORMULA_SIGNS) else value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds")
    return round(value, 4) if isinstance(value, float) else value


def read_sheet(content: bytes, headings: Mapping[str, str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row under the header, with its number and its cells by field; else `BadSheet`.

    `headings` gives the field for a heading, in lower case and without spaces or punctuation.
    Other columns are ignored.
    """
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise BadSheet("it is not UTF-8 text; in the spreadsheet, save it as CSV UTF-8")
    delimiter, header_line, header = _header(text, headings)
    fields = [headings.get(_bare(cell)) for cell in header]
    if twice := [field for field in fields if field and fields.count(field) > 1]:
        same = [cell for cell, field in zip(header, fields, strict=True) if field == twice[0]]
        raise BadSheet(f"the columns {' and '.join(map(repr, same))} mean the same; keep one")
    used = max(place for place, cell in enumerate(header) if cell) + 1
    for row, cells in _rows(text, delimiter, header_line):
        if not any(cells) or cells == header:
            continue
        if any(cells[used:]):
            remedy = f"quote a cell that holds {delimiter!r}"
            raise BadSheet(f"row {row} has more cells than the header; {remedy}")
        if any(fields[len(cells) :]):
            raise BadSheet(f"row {row} has fewer cells than the header; fill it in, or delete it")
        yield row, {field: cell for field, cell in zip(fields, cells, strict=False) if field}


def _header(text: str, headings: Mapping[str, str]) -> tuple[str, int, list[str]]:
    """The line near the top that names the most columns, and the delimiter under which it does."""
    candidates = [
        (delimiter, line, [_clean(cell) for cell in cells])
        for line, written in enumerate(islice(io.StringIO(text, newline=None), _HEADER_WITHIN), 1)
        for delimiter in ",;\t|"
        for cells in csv.reader([written[:10_000]], delimiter=delimiter, skipinitialspace=True)
    ]

    def named(candidate: tuple[str, int, list[str]]) -> int:
        return sum(_bare(cell) in headings for cell in candidate[2])

    best = max(candidates, key=named, default=None)
    if best is None or not named(best):
        examples = ", ".join(list(headings)[:3])
        raise BadSheet(f"it needs a header that names its columns, such as {examples}")
    return best


def _rows(text: str, delimiter: str, row: int) -> Iterator[tuple[int, list[str]]]:
    """Those after `row`, numbered as a spreadsheet shows them."""
    lines = islice(io.StringIO(text, newline=None), row, None)
    try:
        for cells in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            row += 1
            yield row, [_clean(cell) for cell in cells]
    except csv.Error as problem:
        raise BadSheet(f"row {row + 1} has a stray quotation mark ({problem})") from None


def _bare(heading: str) -> str:
    return re.sub(r"[\s_.:*-]", "", heading.casefold())


def _clean(cell: str) -> str:
    """Also without the apostrophe that `csv_lines` puts before a formula's sign."""
    text = " ".join(_INVISIBLE.sub("", cell).split())
    if len(text) <= _LONGEST_USED:  # Sorting a run of accents takes the square of its length.
        text = unicodedata.normalize("NFC", text)
    return text[1:] if text.startswith("'") and text[1:].startswith(_FORMULA_SIGNS) else text
