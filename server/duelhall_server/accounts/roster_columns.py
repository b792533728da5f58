"""Decides which columns of a roster hold the names, the emails and the ids."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from duelhall_games.errors import SheetError
from duelhall_games.spreadsheets import Row

FIELDS = {
    "name": "name",
    "first": "first name",
    "last": "last name",
    "email": "email",
    "id": "id",
    "login": "login",
}
"""Each field, and what people call it. A login stands in for a missing id."""

_MAX_HEADINGS_SHOWN = 12


def is_known(heading: str) -> bool:
    """Whether `roster_headings.toml` lists the heading for some field."""
    return _fold(heading) in _known_headings()


def choose_columns(
    header: list[str], rows: Sequence[Row], chosen: Mapping[str, str]
) -> dict[str, int]:
    """Return the index of each field's column. Raises `SheetError` if that is in doubt.

    `chosen` has the headings that the operator chose, by field. An empty one means no column.
    """
    indexes = {field: _index_of(heading, header) for field, heading in chosen.items() if heading}
    for field, candidates in likeliest_columns(header, rows, set(indexes.values())).items():
        if field in chosen:
            continue
        if len(candidates) > 1:
            same = " and ".join(repr(header[index]) for index in candidates[:_MAX_HEADINGS_SHOWN])
            raise SheetError(f"the columns {same} mean the same; {_advice_on_choosing(field)}")
        indexes[field] = candidates[0]
    if chosen.get("name") and {"first", "last"} <= indexes.keys() - chosen.keys():
        del indexes["first"], indexes["last"]
    if "id" in chosen and "login" not in chosen:
        indexes.pop("login", None)
    if not indexes:
        raise SheetError(
            f"none of its headings is known as a name, an email or an id: "
            f"{_quote_headings(header)}; {_advice_on_choosing('name')}"
        )
    return {field: indexes[field] for field in FIELDS if field in indexes}


def likeliest_columns(
    header: list[str], rows: Sequence[Row], taken: set[int]
) -> dict[str, list[int]]:
    """Return the indexes of the best columns for each field, of those that are not `taken`.

    A field has several if they rank the same and differ. A column that is empty ranks last.
    """
    ranked: dict[str, dict[tuple[bool, int], dict[tuple[str, ...], int]]] = {}
    for index, heading in enumerate(header):
        if index not in taken and is_known(heading):
            field, rank = _known_headings()[_fold(heading)]
            cells = _column(rows, index)
            alike = ranked.setdefault(field, {}).setdefault((not any(cells), rank), {})
            alike.setdefault(cells, index)
    found = {field: list(ranks[min(ranks)].values()) for field, ranks in ranked.items()}
    # Canvas and Google Forms keep the address under "SIS Login ID" or "Username".
    if "email" not in found:
        logins = [index for index in found.get("login", []) if _holds_emails(rows, index)]
        found |= {"email": logins} if logins else {}
    return found


def _column(rows: Sequence[Row], index: int) -> tuple[str, ...]:
    return tuple(row.cells[index] if index < len(row.cells) else "" for row in rows)


def _holds_emails(rows: Sequence[Row], index: int) -> bool:
    """Whether at least half of a column's filled cells look like email addresses."""
    filled = [cell for cell in _column(rows, index) if cell]
    return 2 * sum("@" in cell for cell in filled) >= len(filled) > 0


def _index_of(heading: str, header: list[str]) -> int:
    indexes = [index for index, cell in enumerate(header) if cell == heading]
    indexes = indexes or [index for index, cell in enumerate(header) if same_heading(cell, heading)]
    if not indexes:
        raise SheetError(
            f"it has no column {heading!r}; its headings are {_quote_headings(header)}"
        )
    if len(indexes) > 1:
        raise SheetError(f"it has several columns called {heading!r}; rename one")
    return indexes[0]


def same_heading(one: str, other: str) -> bool:
    """Whether two headings are the same, apart from case, accents and punctuation."""
    return _fold(one) == _fold(other)


def _advice_on_choosing(field: str) -> str:
    flag = FIELDS[field].replace(" ", "-")
    return f"choose the columns in the page's menus, or with flags such as --{flag}-column"


def _quote_headings(header: list[str]) -> str:
    shown = [repr(heading[:40]) for heading in header if heading]
    return ", ".join(shown[:_MAX_HEADINGS_SHOWN]) + (", ..." if shown[_MAX_HEADINGS_SHOWN:] else "")


def _fold(heading: str) -> str:
    """Return only the letters and digits, without case, accents or a leading "What is your"."""
    plain = unicodedata.normalize("NFKD", heading[:200].replace("#", "number")).casefold()
    return re.sub(r"^(whatis|whats)?your", "", re.sub(r"[\W_]", "", plain))


@cache
def _known_headings() -> dict[str, tuple[str, int]]:
    """Map each known heading to its field and its rank there, where 0 is the best."""
    table = tomllib.loads(files(__package__).joinpath("roster_headings.toml").read_text("utf-8"))
    return {
        _fold(heading): (field, rank)
        for field, ranks in table.items()
        for rank, headings in enumerate(ranks)
        for heading in headings.split(",")
    }
