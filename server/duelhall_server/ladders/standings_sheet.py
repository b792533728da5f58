"""Writes the standings of a ladder or a tournament as CSV."""

from collections.abc import Sequence
from typing import Any, Protocol

from duelhall_games.spreadsheets import sheet_text
from duelhall_server.accounts import roster_store
from duelhall_server.accounts.roster_files import Person
from duelhall_server.db.database import Database

_ROSTER_FIELDS = ("name", "email", "reference")


class Ranked(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def owner(self) -> str | None: ...


async def standings_csv(
    database: Database,
    rows: Sequence[Ranked],
    columns: Sequence[str],
    groups: list[str] | None,
    last_columns: Sequence[str] = (),
) -> str:
    """Return standings as CSV, with those fields of each row after its place, name and owner.

    Give `groups` for an operator only. The sheet then also says who each owner is on a roster,
    and ends with the members of those groups who are not in the standings.
    """
    cells = [{"place": place, **_cells(row)} for place, row in enumerate(rows, 1)]
    columns = ["place", "name", "owner", *columns]
    if groups is not None:
        people = await database.read(roster_store.people_by_account, groups)
        owners = [row.owner or row.name for row in rows]
        for row, owner in zip(cells, owners, strict=True):
            row |= _roster_cells(people.get(owner))
        absent = await database.read(roster_store.absent_members, groups, set(owners))
        cells += [{"owner": member.account, **_roster_cells(member)} for member in absent]
        columns += [f"roster_{field}" for field in _ROSTER_FIELDS]
    return sheet_text([*columns, *last_columns], cells)


def _cells(row: Ranked) -> dict[str, Any]:
    return {key: " ".join(v) if isinstance(v, list) else v for key, v in vars(row).items()}


def _roster_cells(person: Person | None) -> dict[str, str]:
    return {f"roster_{key}": getattr(person, key) for key in _ROSTER_FIELDS} if person else {}
