"""Decides which columns of a roster hold the names, the emails and the ids."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from duelhall_games.errors import BadSheet
from duelhall_games.spreadsheet_reading import Row

FIELDS = {
    "name": "name",
    "first": "first name",
    "last": "last name",
    "email": "email",
    "id": "id",
    "login": "login",
}
"""Each field, and what people call it. A login stands in for a missing id."""

_MOST_SHOWN = 12


def is_known(heading: str) -> bool:
    return _folded(heading) in _ranks()


def choose_columns(
    header: list[str], rows: Sequence[Row], named: Mapping[str, str]
) -> dict[str, int]:
    """Returns the place of each field's column. Raises `BadSheet` if that is in doubt.

    `named` has the operator's own choices, as headings by field. An empty one takes no column.
    """
    places = {field: _place_of(heading, header) for field, heading in named.items() if heading}
    for field, candidates in likeliest_columns(header, rows, set(places.values())).items():
        if field in named:
            continue
        if len(candidates) > 1:
            same = " and ".join(repr(header[place]) for place in candidates[:_MOST_SHOWN])
            raise BadSheet(f"the columns {same} mean the same; {_how_to_name(field)}")
        places[field] = candidates[0]
    if named.get("name") and {"first", "last"} <= places.keys() - named.keys():
        del places["first"], places["last"]
    if "id" in named and "login" not in named:
        places.pop("login", None)
    if not places:
        raise BadSheet(
            f"none of its headings is known as a name, an email or an id: {_listed(header)}; "
            f"{_how_to_name('name')}"
        )
    return {field: places[field] for field in FIELDS if field in places}


def likeliest_columns(
    header: list[str], rows: Sequence[Row], taken: set[int]
) -> dict[str, list[int]]:
    """Returns the best columns for each field, of those that are not `taken`.

    A field has several if they rank the same and differ. A column that is empty ranks last.
    """
    ranked: dict[str, dict[tuple[bool, int], dict[tuple[str, ...], int]]] = {}
    for place, heading in enumerate(header):
        if place not in taken and is_known(heading):
            field, rank = _ranks()[_folded(heading)]
            cells = _column(rows, place)
            alike = ranked.setdefault(field, {}).setdefault((not any(cells), rank), {})
            alike.setdefault(cells, place)
    found = {field: list(ranks[min(ranks)].values()) for field, ranks in ranked.items()}
    # Canvas and Google Forms keep the address under "SIS Login ID" or "Username".
    if "email" not in found:
        logins = [place for place in found.get("login", []) if _holds_emails(rows, place)]
        found |= {"email": logins} if logins else {}
    return found


def _column(rows: Sequence[Row], place: int) -> tuple[str, ...]:
    return tuple(row.cells[place] if place < len(row.cells) else "" for row in rows)


def _holds_emails(rows: Sequence[Row], place: int) -> bool:
    filled = [cell for cell in _column(rows, place) if cell]
    return 2 * sum("@" in cell for cell in filled) >= len(filled) > 0


def _place_of(heading: str, header: list[str]) -> int:
    places = [place for place, cell in enumerate(header) if cell == heading]
    places = places or [place for place, cell in enumerate(header) if same_heading(cell, heading)]
    if not places:
        raise BadSheet(f"it has no column {heading!r}; its headings are {_listed(header)}")
    if len(places) > 1:
        raise BadSheet(f"it has several columns called {heading!r}; rename one")
    return places[0]


def same_heading(one: str, other: str) -> bool:
    return _folded(one) == _folded(other)


def _how_to_name(field: str) -> str:
    flag = FIELDS[field].replace(" ", "-")
    return f"choose the columns in the page's menus, or with flags such as --{flag}-column"


def _listed(header: list[str]) -> str:
    shown = [repr(heading[:40]) for heading in header if heading]
    return ", ".join(shown[:_MOST_SHOWN]) + (", ..." if shown[_MOST_SHOWN:] else "")


def _folded(heading: str) -> str:
    """Keeps only the letters and digits, without case or accents."""
    plain = unicodedata.normalize("NFKD", heading[:200].replace("#", "number")).casefold()
    return re.sub(r"^(whatis|whats)?your", "", re.sub(r"[\W_]", "", plain))


@cache
def _ranks() -> dict[str, tuple[str, int]]:
    """Each known heading's field, and its rank there."""
    table = tomllib.loads(files(__package__).joinpath("roster_headings.toml").read_text("utf-8"))
    return {
        _folded(heading): (field, rank)
        for field, ranks in table.items()
        for rank, headings in enumerate(ranks)
        for heading in headings.split(",")
    }
