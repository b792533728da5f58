"""Reads a class list, as a spreadsheet, a registrar or a learning platform saves it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from duelhall_games.errors import SheetError
from duelhall_games.spreadsheets import Row, Sheet, read_sheet
from duelhall_protocol import Code, Refusal
from duelhall_protocol.code_pages import CodePage
from duelhall_server.accounts import roster_columns
from duelhall_server.accounts.roster_columns import FIELDS

MAX_ROSTER_BYTES = 1024 * 1024
MAX_PEOPLE = 5000
_MAX_ROWS = 4 * MAX_PEOPLE
_MAX_COLUMNS = 1000
_MAX_CELL_LENGTH = 200
_MAX_SAMPLES = 12

_SUMMARY_ROW = re.compile(r"points( possible)?|date|(grand )?totals?|summe|gesamt|(class )?average")


@dataclass(frozen=True)
class Person:
    """Someone on a roster. A field that the file lacks is empty."""

    name: str
    email: str
    reference: str
    """A student number or the like."""

    def identifiers(self) -> list[tuple[str, str]]:
        """Return the name and the case-folded text of each filled field, the surest first."""
        fields = ("reference", "email", "name")
        given = ((field, getattr(self, field)) for field in fields)
        return [(field, text.casefold().replace("\u2019", "'")) for field, text in given if text]

    def matches(self, other: "Person") -> bool:
        """Whether the two people agree in the surest field that both have."""
        theirs = dict(other.identifiers())
        return next(
            (text == theirs[field] for field, text in self.identifiers() if field in theirs), False
        )


@dataclass(frozen=True)
class SkippedRow:
    """A row of the file that was not taken for a person, and why."""

    row: int
    text: str
    """The first cell of the row that is not empty."""

    reason: str


@dataclass(frozen=True)
class RosterFile:
    """The people in a file, and how they were read from it."""

    people: dict[Person, Row]
    columns: dict[str, str]
    """The heading of the column that was taken for each field."""

    skipped: list[SkippedRow]
    code_page: str | None
    sheet: str | None

    def report(self) -> list[str]:
        """Return sentences that say which columns were taken and which rows were skipped."""
        taken = [f'{FIELDS[field]} from "{heading}"' for field, heading in self.columns.items()]
        where = f' of the sheet "{self.sheet}"' if self.sheet else ""
        lines = [f"Columns{where}: {', '.join(taken)}."]
        if self.code_page:
            lines.append(
                f"The text was read as {self.code_page}. If a name has wrong letters, "
                "choose its code page in the page's menu or with --code-page, and import it again."
            )
        skipped = [f'Skipped row {one.row}, "{one.text}": {one.reason}.' for one in self.skipped]
        return lines + (skipped or ["No row was skipped."])


@dataclass(frozen=True)
class Headings:
    """A file's headings, for an operator who is to choose the columns."""

    headings: list[str]
    columns: dict[str, str]
    """The heading that is recognised for each field, where there is just one."""

    code_page: str | None
    """The code page that the text was read in. Null for Unicode, plain ASCII or a workbook."""

    samples: list[str]
    """Cells that together show the letters which depend on the code page."""


def read_roster_file(
    content: bytes, chosen: Mapping[str, str], code_page: CodePage | None = None
) -> RosterFile:
    """Read a roster in CSV or a workbook, or refuse all of it.

    `chosen` has the headings that the operator chose, by field.
    """
    with _refuse_bad_sheet():
        sheet, rows = _read_table(content, chosen, code_page)
        indexes = roster_columns.choose_columns(sheet.header, rows, chosen)
        people, skipped = _read_people(sheet.header, rows, indexes)
    columns = {field: sheet.header[index] for field, index in indexes.items()}
    return RosterFile(people, columns, skipped, sheet.code_page, sheet.title)


def read_headings(content: bytes, code_page: CodePage | None = None) -> Headings:
    """Return a roster's headings and the columns that would be taken, or refuse the file."""
    with _refuse_bad_sheet():
        sheet, rows = _read_table(content, {}, code_page)
    found = roster_columns.likeliest_columns(sheet.header, rows, set())
    columns = {
        field: sheet.header[indexes[0]] for field, indexes in found.items() if not indexes[1:]
    }
    headings = [heading for heading in sheet.header if heading]
    return Headings(headings, columns, sheet.code_page, _samples(rows) if sheet.code_page else [])


def _samples(rows: list[Row]) -> list[str]:
    """Return the first cell in which each letter beyond ASCII occurs."""
    cells = (cell[:40] for row in rows for cell in row.cells if not cell.isascii())
    first: dict[str, str] = {}
    for cell in cells:
        first |= {letter: cell for letter in cell if not (letter.isascii() or letter in first)}
    return list(dict.fromkeys(first.values()))[:_MAX_SAMPLES]


@contextmanager
def _refuse_bad_sheet() -> Iterator[None]:
    try:
        yield
    except SheetError as cause:
        raise Refusal(Code.BAD_MESSAGE, f"this roster cannot be read: {cause}") from None


def _read_table(
    content: bytes, chosen: Mapping[str, str], code_page: CodePage | None
) -> tuple[Sheet, list[Row]]:
    headings = [heading for heading in chosen.values() if heading]

    def is_known(heading: str) -> bool:
        is_chosen = any(roster_columns.same_heading(heading, one) for one in headings)
        return is_chosen or roster_columns.is_known(heading)

    sheet = read_sheet(content, is_known, code_page)
    if len(sheet.header) > _MAX_COLUMNS and any(sheet.header[_MAX_COLUMNS:]):
        raise SheetError(f"the limit on a roster is {_MAX_COLUMNS} columns")
    rows = [Row(row.number, row.cells[:_MAX_COLUMNS]) for row in islice(sheet.rows, _MAX_ROWS + 1)]
    if len(rows) > _MAX_ROWS:
        raise SheetError(f"the limit on one file is {MAX_PEOPLE} people")
    return sheet, rows


def _read_people(
    header: list[str], rows: list[Row], indexes: dict[str, int]
) -> tuple[dict[Person, Row], list[SkippedRow]]:
    """Return the people with their rows, and the rows that were skipped."""
    parsed = [(row, _read_person(row, indexes)) for row in rows]
    are_identified = any(person.email or person.reference for _, person in parsed)
    people: dict[Person, Row] = {}
    skipped, seen = [], dict[tuple[str, str], Person]()
    for row, person in parsed:
        reason = _why_not_a_person(row, person, header, indexes)
        if not (reason or person.email or person.reference) and are_identified:
            reason = "it has neither an email nor an id, as the others do"
        elif not reason and person in people and are_identified:
            reason = f"it repeats row {people[person].number}"
        if reason:
            skipped.append(SkippedRow(row.number, next(filter(None, row.cells))[:60], reason))
            continue
        row.check_reaches(indexes.values())
        _check_person(row.number, person)
        for field, text in person.identifiers():
            if (other := seen.get((field, text))) and (field != "name" or person.matches(other)):
                remedy = "give namesakes an email or an id" if field == "name" else "keep one"
                both = f"rows {people[other].number} and {row.number}"
                raise SheetError(f"{both} both have {text!r}; {remedy}")
            seen.setdefault((field, text), person)
        people[person] = row
    if len(people) > MAX_PEOPLE:
        raise SheetError(f"the limit on one file is {MAX_PEOPLE} people")
    if not people:
        raise SheetError("there is nobody under its header")
    return people, skipped


def _read_person(row: Row, indexes: dict[str, int]) -> Person:
    cells = {field: "".join(row.cells[index : index + 1]) for field, index in indexes.items()}
    email = cells.get("email", "")
    if indexes.get("email") == indexes.get("login") and "@" not in email:
        email = ""
    # Brightspace puts # before an id, so that spreadsheets keep its leading zeros.
    ids = (cells.get(field, "").removeprefix("#") for field in ("id", "login"))
    # A program that took the ids for numbers writes 900101.0.
    reference = re.sub(r"^([0-9]{3,})[.,]00?$", r"\1", next(filter(None, ids), ""))
    return Person(_full_name(cells), email, reference)


def _full_name(cells: dict[str, str]) -> str:
    name, first, last = (cells.get(field, "") for field in ("name", "first", "last"))
    if "first" in cells and "last" in cells:
        return f"{first} {last}".strip() or name
    # Beside one part, "Name" is the other part, unless it is the whole name already.
    if set(re.findall(r"\w+", first + last)) <= set(re.findall(r"\w+", name)):
        return name
    return f"{first} {name} {last}".strip()


def _why_not_a_person(
    row: Row, person: Person, header: list[str], indexes: dict[str, int]
) -> str | None:
    """Return why a row is not a person's, or None. Exports mix such rows among the people."""
    known = [text for _, text in person.identifiers()]
    if not known:
        return "it has no name, email or id"
    if all(row.cells[index : index + 1] == [header[index]] for index in indexes.values()):
        return "it repeats the header"
    if len(row.cells) == 1 and any(indexes.values()) and not person.email:
        return "it has only one cell"
    if len(known) == 1 and _SUMMARY_ROW.fullmatch(known[0].rstrip(":")):
        return "it is a row of points or totals"
    is_canvas_test_student = not person.email and person.name == "Student, Test"
    if is_canvas_test_student or any(cell.endswith("_previewuser") for cell in row.cells):
        return "it is the platform's test student"
    return None


def _check_person(row: int, person: Person) -> None:
    if max(map(len, vars(person).values())) > _MAX_CELL_LENGTH:
        raise SheetError(f"row {row}: the limit on a cell is {_MAX_CELL_LENGTH} characters")
    if person.email and not re.fullmatch(r"[^@\s]+@[^@\s]+", person.email):
        raise SheetError(f"row {row}: {person.email!r} is not an email address")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", person.reference, re.IGNORECASE):
        raise SheetError(
            f"row {row}: a spreadsheet has rounded the id {person.reference}; format it as text"
        )
