"""Makes valid and malformed .xlsx files for tests."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook

SHEET = "xl/worksheets/sheet1.xml"


def book_of(*sheets):
    book = Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Sheet{number}")
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def workbook(*sheets):
    return saved(book_of(*sheets))


def edited(content, change):
    """Return the workbook with `change` applied to the XML of its first sheet."""
    with ZipFile(io.BytesIO(content)) as old, ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, change(part) if name == SHEET else part, ZIP_DEFLATED)
    return file.getvalue()


def inflated(content, size):
    """Return the workbook padded so that it unpacks to `size` bytes."""
    padding = size - sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist())
    return edited(content, lambda xml: xml + b" " * padding)


def with_last_row(content, number):
    row = f'<row r="{number}"/></sheetData>'.encode()
    return edited(content, lambda xml: xml.replace(b"</sheetData>", row))
