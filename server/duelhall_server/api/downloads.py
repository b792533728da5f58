"""Answers that a browser saves as files."""

from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Any, Protocol

from starlette.responses import Response, StreamingResponse

from duelhall_games.spreadsheets import sheet_text
from duelhall_server.accounts import roster_store
from duelhall_server.accounts.roster_files import Person
from duelhall_server.db.database import Database
from duelhall_server.history.match_queries import Reader
from duelhall_server.ladders.contest import Contest

_ON_ROSTER = ("name", "email", "reference")
_TYPES = {"csv": "text/csv", "json": "application/json", "jsonl": "application/x-ndjson"}


class Ranked(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def owner(self) -> str | None: ...


def download(text: str, name: str, suffix: str) -> Response:
    """`name` is one of ours, and so safe in a header."""
    return Response(text, headers=_headers(name, suffix), media_type=_TYPES[suffix])


def streamed(texts: AsyncIterator[str], name: str, suffix: str) -> Response:
    return StreamingResponse(texts, headers=_headers(name, suffix), media_type=_TYPES[suffix])


def sheet(name: str, columns: Sequence[str], rows: Iterable[dict[str, Any]]) -> Response:
    return download(sheet_text(columns, rows), name, "csv")


async def standings_sheet(
    database: Database,
    reader: Reader,
    contest: Contest,
    columns: Sequence[str],
    rows: Sequence[Ranked],
    last_columns: Sequence[str] = (),
) -> Response:
    """Returns standings as CSV.

    An operator's also says who each owner is on the roster, and ends with the members who are not
    in the standings.
    """
    cells = [{"place": place, **_cells(row)} for place, row in enumerate(rows, 1)]
    columns = ["place", "name", "owner", *columns]
    if reader.is_operator:
        people = await database.read(roster_store.people, contest.groups)
        owners = [row.owner or row.name for row in rows]
        cells = [row | _who(people.get(owner)) for row, owner in zip(cells, owners, strict=True)]
        absent = await database.read(roster_store.absent, contest.groups, set(owners))
        cells += [{"owner": member.account, **_who(member)} for member in absent]
        columns += [f"roster_{field}" for field in _ON_ROSTER]
    return sheet(f"{contest.name}-standings", [*columns, *last_columns], cells)


def _cells(row: Ranked) -> dict[str, Any]:
    return {key: " ".join(v) if isinstance(v, list) else v for key, v in vars(row).items()}


def _who(person: Person | None) -> dict[str, str]:
    return {f"roster_{field}": getattr(person, field) for field in _ON_ROSTER} if person else {}


def _headers(name: str, suffix: str) -> dict[str, str]:
    return {
        "Content-Disposition": f'attachment; filename="{name}.{suffix}"',
        "X-Content-Type-Options": "nosniff",
    }
