"""Reads a class list, as a spreadsheet or a registrar saves it."""

import re
from dataclasses import dataclass

from duelhall_games.errors import BadSheet
from duelhall_games.spreadsheets import read_sheet
from duelhall_protocol import Code, Refusal

MOST_BYTES = 1024 * 1024
MOST_PEOPLE = 5000
_LONGEST = 200

# Other headings for them, each without its case, spaces and punctuation.
_HEADINGS = {
    "name": ("fullname", "student", "studentname", "member", "player"),
    "first": ("firstname", "givenname", "forename"),
    "last": ("lastname", "familyname", "surname"),
    "email": ("emailaddress", "mail", "studentemail"),
    "reference": ("studentid", "studentnumber", "idnumber", "reference"),
    "login": ("username", "login"),
}
_FIELDS = {"name": "name", "email": "email", "id": "reference"}
_FIELDS |= {heading: field for field, headings in _HEADINGS.items() for heading in headings}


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
        return _people(content)
    except BadSheet as cause:
        raise Refusal(Code.BAD_MESSAGE, f"this roster cannot be read: {cause}") from None


def _people(content: bytes) -> list[Person]:
    bare: list[int] = []
    people, seen = [], dict[tuple[str, str], tuple[int, Person]]()
    for row, cells in read_sheet(content, _FIELDS):
        person = _person(row, cells)
        for key in person.marks():
            earlier, other = seen.setdefault(key, (row, person))
            if earlier != row and (key[0] != "name" or person.may_be(other)):
                remedy = "give namesakes an email or an id" if key[0] == "name" else "keep one"
                raise BadSheet(f"rows {earlier} and {row} both have {key[1]!r}; {remedy}")
        if not (person.email or person.reference):
            bare.append(row)
        people.append(person)
        if len(people) > MOST_PEOPLE:
            raise BadSheet(f"the limit on one file is {MOST_PEOPLE} people")
    if not people:
        raise BadSheet("there is nobody under its header")
    if 0 < len(bare) < len(people):  # Such as a gradebook's "Points Possible", or a total.
        raise BadSheet(
            f"row {bare[0]} has neither email nor id, as others do; add one, or delete it"
        )
    return people


def _person(row: int, cells: dict[str, str]) -> Person:
    whole = " ".join(filter(None, (cells.get("first"), cells.get("last"))))
    name = cells.get("name", "")
    if "last" in cells and "first" not in cells:  # As in "Name, Surname".
        whole = name if whole in name else f"{name} {whole}".strip()
    elif "first" in cells and "last" not in cells:
        whole = name if whole in name else f"{whole} {name}".strip()
    person = Person(
        whole or name, cells.get("email", ""), cells.get("reference") or cells.get("login", "")
    )
    if not person.marks():
        raise BadSheet(f"row {row} has no name, email or id")
    if max(map(len, vars(person).values())) > _LONGEST:
        raise BadSheet(f"row {row}: the limit on a cell is {_LONGEST} characters")
    if person.email and not re.fullmatch(r"[^@\s]+@[^@\s]+", person.email):
        raise BadSheet(f"row {row}: {person.email!r} is not an email address")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", person.reference, re.IGNORECASE):
        raise BadSheet(
            f"row {row}: a spreadsheet has rounded the id {person.reference}; format it as text"
        )
    return person
