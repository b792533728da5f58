"""Reads the cells of an .xlsx workbook as text, within limits."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from zipfile import ZipFile

from duelhall_games.errors import SheetError

MAX_UNPACKED_BYTES = 8 * 1024 * 1024
MAX_CELLS = 2_000_000
MAX_SHEETS = 50

# Spreadsheets keep 15 digits of a number, and make zeros of the rest.
_EXACT_BELOW = 10**15


def is_workbook(content: bytes) -> bool:
    """Return whether the content is a zip archive, as every .xlsx file is."""
    return content.startswith(b"PK\x03\x04")


def read_workbook(content: bytes) -> list["Worksheet"]:
    """Return the visible worksheets, with the active one first. Raises `SheetError`."""
    from openpyxl import load_workbook  # Slow to import.

    with _translate_errors():
        # Python's zip reader never unpacks more of a part than the size that it declares.
        if sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist()) > (
            MAX_UNPACKED_BYTES
        ):
            raise SheetError(
                f"the limit on a workbook is {MAX_UNPACKED_BYTES} bytes once unpacked; "
                "save the one sheet as CSV"
            )
        book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        if len(book.worksheets) > MAX_SHEETS:
            raise SheetError(f"the limit on a workbook is {MAX_SHEETS} sheets")
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return [Worksheet(one) for one in sorted(visible, key=lambda one: one is not book.active)]


class Worksheet:
    """One sheet of a workbook, whose rows are read on demand."""

    def __init__(self, sheet: Any) -> None:
        self.title: str = sheet.title
        self._sheet = sheet
        sheet.reset_dimensions()  # Some programs state a wrong size, which would hide rows.

    def rows(self) -> Iterator[list[str]]:
        """Yield every row from the first, including empty ones. Raises `SheetError`."""
        count = 0
        with _translate_errors():
            for row in self._sheet.iter_rows():
                count += len(row) or 1
                if count > MAX_CELLS:
                    raise SheetError(
                        f"the limit on a sheet is {MAX_CELLS} cells, counting the empty ones"
                    )
                yield ["" if cell.value is None else _text(cell) for cell in row]


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float) or value % 1:
        return str(value)
    if abs(value) >= _EXACT_BELOW:
        return f"{value:E}"
    # The format 000000 shows the id 42 as 000042.
    padded = re.fullmatch("0{1,30}", cell.number_format or "")
    return str(int(value)).zfill(len(padded[0]) if padded else 0)


@contextmanager
def _translate_errors() -> Iterator[None]:
    try:
        yield
    except SheetError:
        raise
    except Exception:  # A damaged part makes openpyxl raise nearly any kind.
        raise SheetError("it is not a whole .xlsx workbook; save it as .xlsx or as CSV") from None


# It warns of styles and extensions that it would lose on saving, which we never do.
warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")
