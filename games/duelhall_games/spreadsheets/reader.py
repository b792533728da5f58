"""Reads a table from CSV in any usual encoding and delimiter, or from a workbook."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, product
from typing import NamedTuple, TypeAlias

from duelhall_games.charsets import Decoded, decode
from duelhall_games.errors import SheetError
from duelhall_games.spreadsheets.writer import FORMULA_PREFIXES
from duelhall_games.spreadsheets.xlsx import is_workbook, read_workbook

_HEADER_SEARCH_ROWS = 20
_MAX_USED_CELL_LENGTH = 1000  # A longer cell is in a column that is ignored, or that refuses it.
_INVISIBLE = re.compile(r"[\x01-\x08\x0e-\x1b\x7f-\x9f\u200b\u200e\u200f\ufeff]")
_EMAIL = re.compile(r"[^@\s]@[^@\s]")
_NO_HEADER = "it needs a header that names its columns"

IsKnown: TypeAlias = Callable[[str], bool]


class Row(NamedTuple):
    """One row of a table, with its cells cleaned."""

    number: int
    """The row's number as a spreadsheet shows it, from 1."""

    cells: list[str]

    def check_reaches(self, places: Iterable[int]) -> None:
        """Raise `SheetError` if the row ends before one of these columns.

        The cells of such a row may have shifted.
        """
        if max(places, default=-1) >= len(self.cells):
            remedy = "fill it in, or delete it"
            raise SheetError(f"row {self.number} has fewer cells than the header; {remedy}")


class Sheet(NamedTuple):
    """A table: its header, and the rows under it."""

    header: list[str]

    rows: Iterator[Row]
    """The rows that are not empty. Reaching a malformed one raises `SheetError`."""

    code_page: str | None
    """The code page of a text file that is neither Unicode nor plain ASCII."""

    title: str | None
    """The name of the worksheet, if the table is in a workbook."""


def read_sheet(content: bytes, is_known: IsKnown, code_page: str | None = None) -> Sheet:
    """Read the table in a CSV or .xlsx file. Raises `SheetError`.

    The header is the row near the top with the most headings for which `is_known` is true. If none
    is known, it is the first of the widest rows.
    """
    if is_workbook(content):
        return _from_workbook(content, is_known)
    return _from_text(decode(content, code_page), is_known)


def _from_workbook(content: bytes, is_known: IsKnown) -> Sheet:
    candidates = [
        (sheet, Row(number, _clean_cells(cells)))
        for sheet in read_workbook(content)
        for number, cells in enumerate(islice(sheet.rows(), _HEADER_SEARCH_ROWS), 1)
        if any(cells)
    ]
    sheet, header = candidates[_likeliest_header([row for _, row in candidates], is_known)]
    width = len(header.cells)
    # A workbook leaves out a row's last cells if they are empty, and no cell can shift.
    rows = (
        Row(number, _clean_cells(cells[:width]) + [""] * (width - len(cells)))
        for number, cells in enumerate(sheet.rows(), 1)
        if number > header.number and any(cells)
    )
    return Sheet(header.cells, _data_rows(rows, header), None, sheet.title)


def _from_text(decoded: Decoded, is_known: IsKnown) -> Sheet:
    text, code_page = decoded
    if "\0" in text:
        raise SheetError("it is neither text nor an .xlsx workbook; save it as CSV or as .xlsx")
    lines = io.StringIO(text, newline=None).readlines()
    top = [line[:10_000] for line in lines[:_HEADER_SEARCH_ROWS]]
    candidates = []
    for start, delimiter in product(range(len(top)), ",;\t|"):
        # A quoted heading may run over several lines.
        reader = csv.reader(top[start : start + 10], delimiter=delimiter, skipinitialspace=True)
        candidates.append((delimiter, Row(start + 1, _clean_cells(next(reader)))))
    delimiter, header = candidates[_likeliest_header([row for _, row in candidates], is_known)]
    records = _records(lines, delimiter, header.number)
    header = next(records)  # In full, this time.
    rows = _refuse_wide_rows(_data_rows(records, header), header, delimiter)
    return Sheet(header.cells, rows, code_page, None)


def _likeliest_header(rows: list[Row], is_known: IsKnown) -> int:
    """Return the index of the row that is most likely to be the header."""

    def likelihood(row: Row) -> tuple[int, int]:
        filled = [cell for cell in row.cells if cell]
        known = sum(len(cell) <= _MAX_USED_CELL_LENGTH and is_known(cell) for cell in filled)
        # A row of data may hold a word such as "Student", but a header holds no address.
        if known < 2 and any(_EMAIL.search(cell) for cell in filled):
            return 0, 0
        return (known, 0) if known else (0, len(filled))

    likelihoods = [likelihood(row) for row in rows]
    if max(likelihoods, default=(0, 0)) == (0, 0):
        raise SheetError(_NO_HEADER)
    return likelihoods.index(max(likelihoods))


def _records(lines: list[str], delimiter: str, first: int) -> Iterator[Row]:
    """Yield the rows of CSV text, starting at the row numbered `first`."""
    number = first
    reader = csv.reader(lines[first - 1 :], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield Row(number, _clean_cells(cells))
            number += 1
    except csv.Error as problem:
        raise SheetError(f"row {number} has a stray quotation mark ({problem})") from None


def _data_rows(rows: Iterable[Row], header: Row) -> Iterator[Row]:
    return (row for row in rows if any(row.cells) and row.cells != header.cells)


def _refuse_wide_rows(rows: Iterable[Row], header: Row, delimiter: str) -> Iterator[Row]:
    width = max((place + 1 for place, cell in enumerate(header.cells) if cell), default=0)
    for row in rows:
        if any(row.cells[width:]):
            remedy = f"quote a cell that holds {delimiter!r}"
            raise SheetError(f"row {row.number} has more cells than the header; {remedy}")
        yield row


def _clean_cells(cells: list[str]) -> list[str]:
    return [cell and _clean(cell) for cell in cells]


def _clean(cell: str) -> str:
    """Drop invisible characters, and the apostrophe that `csv_lines` puts before a formula."""
    text = " ".join(_INVISIBLE.sub("", cell).split())
    # Normalizing a run of accents takes quadratic time.
    if len(text) <= _MAX_USED_CELL_LENGTH:
        text = unicodedata.normalize("NFC", text)
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA_PREFIXES) else text
