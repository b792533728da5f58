"""Reads a class list, as a spreadsheet or a registrar saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from duelhall_protocol import Code, Refusal

MOST_BYTES = 1024 * 1024
MOST_PEOPLE = 5000
_LONGEST = 200
_HEADER_WITHIN = 20
_INVISIBLE = re.compile(r"[\x01-\x08\x0e-\x1b\x7f-\x9f\u200b\ufeff]")

# Each heading without its case, spaces and punctuation.
_HEADINGS = {
    "name": ("name", "fullname", "student", "studentname", "member", "player"),
    "first": ("firstname", "givenname", "forename"),
    "last": ("lastname", "familyname", "surname"),
    "email": ("email", "emailaddress", "mail", "studentemail"),
    "reference": ("id", "studentid", "studentnumber", "idnumber", "reference"),
    "login": ("username", "login"),
}
_FIELDS = {heading: field for field, headings in _HEADINGS.items() for heading in headings}


@dataclass(frozen=True)
class Person:
    name: str
    email: str
    reference: str
    """A student number or the like."""

    def marks(self) -> list[tuple[str, str]]:
        """What it is known by, the surest first."""
        fields = ("reference", "email", "name")
        return [(field, text.casefold()) for field in fields if (text := getattr(self, field))]

    def may_be(self, other: "Person") -> bool:
        """Judged by the surest thing that is known of both."""
        theirs = dict(other.marks())
        return next(
            (text == theirs[field] for field, text in self.marks() if field in theirs), False
        )


def read_roster(content: bytes) -> list[Person]:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise _bad("it is not UTF-8 text; in the spreadsheet, save it as CSV UTF-8")
    people, seen = [], dict[tuple[str, str], tuple[int, Person]]()
    for line, cells in _records(text):
        person = _person(line, cells)
        for key in person.marks():
            earlier, other = seen.setdefault(key, (line, person))
            if earlier != line and (key[0] != "name" or person.may_be(other)):
                remedy = "give namesakes an email or an id" if key[0] == "name" else "keep one"
                raise _bad(f"lines {earlier} and {line} both have {key[1]!r}; {remedy}")
        people.append(person)
        if len(people) > MOST_PEOPLE:
            raise _bad(f"the limit on one file is {MOST_PEOPLE} people")
    if not people:
        raise _bad("there is nobody under its header")
    return people


def _records(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row under the header, with its line and its cells by field."""
    delimiter, header_line, header = _header(text)
    fields = [_field(cell) for cell in header]
    if twice := [field for field in fields if field and fields.count(field) > 1]:
        same = [cell for cell, field in zip(header, fields, strict=True) if field == twice[0]]
        raise _bad(f"the columns {' and '.join(map(repr, same))} mean the same; keep one")
    used = max(place for place, cell in enumerate(header) if cell) + 1
    for line, cells in _rows(text, delimiter):
        if line <= header_line or not any(cells) or cells == header:
            continue
        if any(cells[used:]):
            raise _bad(
                f"line {line} has more cells than the header; quote a cell that holds {delimiter!r}"
            )
        if len(cells) < used and any(fields[len(cells) :]):
            raise _bad(f"line {line} has fewer cells than the header; fill it in, or delete it")
        yield line, {field: cell for field, cell in zip(fields, cells, strict=False) if field}


def _header(text: str) -> tuple[str, int, list[str]]:
    """The line near the top that names the most columns, and the delimiter under which it does."""
    head = io.StringIO(text, newline=None).readlines()[:_HEADER_WITHIN]
    candidates = [
        (delimiter, line, [_clean(cell) for cell in cells])
        for line, written in enumerate(head, 1)
        for delimiter in ",;\t|"
        for cells in csv.reader([written[:10_000]], delimiter=delimiter, skipinitialspace=True)
    ]

    def named(candidate: tuple[str, int, list[str]]) -> int:
        return sum(_field(cell) is not None for cell in candidate[2])

    best = max(candidates, key=named, default=None)
    if best is None or not named(best):
        raise _bad("it needs a header with a column named name, email or id")
    return best


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, [_clean(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as problem:
        raise _bad(f"line {line} has a stray quotation mark ({problem})") from None


def _person(line: int, cells: dict[str, str]) -> Person:
    whole = " ".join(filter(None, (cells.get("first"), cells.get("last"))))
    name = cells.get("name", "")
    if "last" in cells and "first" not in cells:  # As in "Name, Surname".
        whole = f"{name} {whole}".strip()
    elif "first" in cells and "last" not in cells:
        whole = f"{whole} {name}".strip()
    person = Person(
        whole or name, cells.get("email", ""), cells.get("reference") or cells.get("login", "")
    )
    if not person.marks():
        raise _bad(f"line {line} has no name, email or id")
    if max(map(len, vars(person).values())) > _LONGEST:
        raise _bad(f"line {line}: the limit on a cell is {_LONGEST} characters")
    if person.email and not re.fullmatch(r"[^@\s]+@[^@\s]+", person.email):
        raise _bad(f"line {line}: {person.email!r} is not an email address")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", person.reference, re.IGNORECASE):
        raise _bad(
            f"line {line}: a spreadsheet has rounded the id {person.reference}; format it as text"
        )
    return person


def _field(heading: str) -> str | None:
    return _FIELDS.get(re.sub(r"[\s_.:*-]", "", heading.casefold()))


def _clean(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())


def _bad(cause: str) -> Refusal:
    return Refusal(Code.BAD_MESSAGE, f"this roster cannot be read: {cause}")
