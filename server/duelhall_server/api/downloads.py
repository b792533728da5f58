"""Answers that a browser saves as files."""

from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import asdict
from typing import Any, Protocol

from starlette.responses import Response, StreamingResponse

from duelhall_games.spreadsheets import sheet_text
from duelhall_server.accounts.rosters import Person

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


def standings_sheet(
    name: str, columns: Sequence[str], rows: Sequence[Ranked], people: dict[str, Person] | None
) -> Response:
    """With `people`, each row also says who its account's owner is on a roster."""
    cells = []
    for place, row in enumerate(rows, 1):
        person = (people or {}).get(row.owner or row.name)
        who = {f"roster_{field}": text for field, text in asdict(person).items()} if person else {}
        cells.append({"place": place, **vars(row), **who})
    on_roster = [] if people is None else ["roster_name", "roster_email", "roster_reference"]
    return sheet(f"{name}-standings", ["place", "name", "owner", *columns, *on_roster], cells)


def _headers(name: str, suffix: str) -> dict[str, str]:
    return {
        "Content-Disposition": f'attachment; filename="{name}.{suffix}"',
        "X-Content-Type-Options": "nosniff",
    }
