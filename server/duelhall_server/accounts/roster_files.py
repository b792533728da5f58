"""Reads a class list, as a spreadsheet, a registrar or a learning platform saves it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from duelhall_games.errors import BadSheet
from duelhall_games.spreadsheet_reading import Row, Sheet, read_sheet
from duelhall_protocol import Code, Refusal
from duelhall_protocol.code_pages import CodePage
from duelhall_server.accounts import roster_columns
from duelhall_server.accounts.roster_columns import FIELDS

MOST_BYTES = 1024 * 1024
MOST_PEOPLE = 5000
_MOST_ROWS = 4 * MOST_PEOPLE
_MOST_COLUMNS = 1000
_LONGEST = 200
_MOST_SAMPLES = 12

_SUMMARY = re.compile(r"points( possible)?|date|(grand )?totals?|summe|gesamt|(class )?average")


@dataclass(frozen=True)
class Person:
    name: str
    email: str
    reference: str
    """A student number or the like."""

    def marks(self) -> list[tuple[str, str]]:
        """Returns the fields that identify the person, without case, the surest first."""
        fields = ("reference", "email", "name")
        given = ((field, getattr(self, field)) for field in fields)
        return [(field, text.casefold().replace("\u2019", "'")) for field, text in given if text]

    def may_be(self, other: "Person") -> bool:
        """Whether the two agree in the surest field that both have."""
        theirs = dict(other.marks())
        return next(
            (text == theirs[field] for field, text in self.marks() if field in theirs), False
        )


@dataclass(frozen=True)
class SkippedRow:
    row: int
    text: str
    """Its first cell that is not empty."""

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
        """Says in sentences which columns were taken and which rows were skipped."""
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
    headings: list[str]
    columns: dict[str, str]
    """The heading that is recognised for each field, where there is just one."""

    code_page: str | None
    """That the text was read in, unless it is Unicode, plain ASCII or a workbook."""

    samples: list[str]
    """Cells that together show the letters which depend on the code page."""


def read_roster(content: bytes) -> list[Person]:
    return list(read_roster_file(content, {}).people)


def read_roster_file(
    content: bytes, named: Mapping[str, str], code_page: CodePage | None = None
) -> RosterFile:
    """Reads CSV or a workbook, or refuses it whole. `named` has chosen headings, by field."""
    with _refusing():
        sheet, rows = _table(content, named, code_page)
        places = roster_columns.choose_columns(sheet.header, rows, named)
        people, skipped = _people(sheet.header, rows, places)
    columns = {field: sheet.header[place] for field, place in places.items()}
    return RosterFile(people, columns, skipped, sheet.code_page, sheet.title)


def read_headings(content: bytes, code_page: CodePage | None = None) -> Headings:
    """Lists a file's headings, for someone who is to choose among them."""
    with _refusing():
        sheet, rows = _table(content, {}, code_page)
    found = roster_columns.likeliest_columns(sheet.header, rows, set())
    columns = {field: sheet.header[places[0]] for field, places in found.items() if not places[1:]}
    headings = [heading for heading in sheet.header if heading]
    return Headings(headings, columns, sheet.code_page, _samples(rows) if sheet.code_page else [])


def _samples(rows: list[Row]) -> list[str]:
    """Returns the first cell in which each letter beyond ASCII occurs."""
    cells = (cell[:40] for row in rows for cell in row.cells if not cell.isascii())
    first: dict[str, str] = {}
    for cell in cells:
        first |= {letter: cell for letter in cell if not (letter.isascii() or letter in first)}
    return list(dict.fromkeys(first.values()))[:_MOST_SAMPLES]


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except BadSheet as cause:
        raise Refusal(Code.BAD_MESSAGE, f"this roster cannot be read: {cause}") from None


def _table(
    content: bytes, named: Mapping[str, str], code_page: CodePage | None
) -> tuple[Sheet, list[Row]]:
    chosen = [heading for heading in named.values() if heading]

    def is_known(heading: str) -> bool:
        is_chosen = any(roster_columns.same_heading(heading, one) for one in chosen)
        return is_chosen or roster_columns.is_known(heading)

    sheet = read_sheet(content, is_known, code_page)
    if len(sheet.header) > _MOST_COLUMNS and any(sheet.header[_MOST_COLUMNS:]):
        raise BadSheet(f"the limit on a roster is {_MOST_COLUMNS} columns")
    rows = [
        Row(row.number, row.cells[:_MOST_COLUMNS]) for row in islice(sheet.rows, _MOST_ROWS + 1)
    ]
    if len(rows) > _MOST_ROWS:
        raise BadSheet(f"the limit on one file is {MOST_PEOPLE} people")
    return sheet, rows


def _people(
    header: list[str], rows: list[Row], places: dict[str, int]
) -> tuple[dict[Person, Row], list[SkippedRow]]:
    read = [(row, _person(row, places)) for row in rows]
    are_identified = any(person.email or person.reference for _, person in read)
    people: dict[Person, Row] = {}
    skipped, seen = [], dict[tuple[str, str], Person]()
    for row, person in read:
        reason = _why_not_a_person(row, person, header, places)
        if not (reason or person.email or person.reference) and are_identified:
            reason = "it has neither an email nor an id, as the others do"
        elif not reason and person in people and are_identified:
            reason = f"it repeats row {people[person].number}"
        if reason:
            skipped.append(SkippedRow(row.number, next(filter(None, row.cells))[:60], reason))
            continue
        row.check_reaches(places.values())
        _check(row.number, person)
        for field, text in person.marks():
            if (other := seen.get((field, text))) and (field != "name" or person.may_be(other)):
                remedy = "give namesakes an email or an id" if field == "name" else "keep one"
                both = f"rows {people[other].number} and {row.number}"
                raise BadSheet(f"{both} both have {text!r}; {remedy}")
            seen.setdefault((field, text), person)
        people[person] = row
    if len(people) > MOST_PEOPLE:
        raise BadSheet(f"the limit on one file is {MOST_PEOPLE} people")
    if not people:
        raise BadSheet("there is nobody under its header")
    return people, skipped


def _person(row: Row, places: dict[str, int]) -> Person:
    cells = {field: "".join(row.cells[place : place + 1]) for field, place in places.items()}
    email = cells.get("email", "")
    if places.get("email") == places.get("login") and "@" not in email:
        email = ""
    # Brightspace puts # before an id, so that spreadsheets keep its leading zeros.
    ids = (cells.get(field, "").removeprefix("#") for field in ("id", "login"))
    # A program that took the ids for numbers writes 900101.0.
    reference = re.sub(r"^([0-9]{3,})[.,]00?$", r"\1", next(filter(None, ids), ""))
    return Person(_name(cells), email, reference)


def _name(cells: dict[str, str]) -> str:
    name, first, last = (cells.get(field, "") for field in ("name", "first", "last"))
    if "first" in cells and "last" in cells:
        return f"{first} {last}".strip() or name
    # Beside one part, "Name" is the other part, unless it is the whole name already.
    if set(re.findall(r"\w+", first + last)) <= set(re.findall(r"\w+", name)):
        return name
    return f"{first} {name} {last}".strip()


def _why_not_a_person(
    row: Row, person: Person, header: list[str], places: dict[str, int]
) -> str | None:
    """Recognises the rows that exports put among the people."""
    known = [text for _, text in person.marks()]
    if not known:
        return "it has no name, email or id"
    if all(row.cells[place : place + 1] == [header[place]] for place in places.values()):
        return "it repeats the header"
    if len(row.cells) == 1 and any(places.values()) and not person.email:
        return "it has only one cell"
    if len(known) == 1 and _SUMMARY.fullmatch(known[0].rstrip(":")):
        return "it is a row of points or totals"
    is_canvas_s = not person.email and person.name == "Student, Test"
    if is_canvas_s or any(cell.endswith("_previewuser") for cell in row.cells):
        return "it is the platform's test student"
    return None


def _check(row: int, person: Person) -> None:
    if max(map(len, vars(person).values())) > _LONGEST:
        raise BadSheet(f"row {row}: the limit on a cell is {_LONGEST} characters")
    if person.email and not re.fullmatch(r"[^@\s]+@[^@\s]+", person.email):
        raise BadSheet(f"row {row}: {person.email!r} is not an email address")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", person.reference, re.IGNORECASE):
        raise BadSheet(
            f"row {row}: a spreadsheet has rounded the id {person.reference}; format it as text"
        )
