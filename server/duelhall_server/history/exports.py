"""Exports the history as CSV or JSON Lines, a page at a time, so that any amount fits in memory."""

import math
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pydantic_core import to_json
from sqlalchemy import Connection, Engine, func, select

from duelhall_games.spreadsheets import csv_lines
from duelhall_protocol.messages import MAX_SEATS
from duelhall_server.db.database import Database
from duelhall_server.db.schema import matches
from duelhall_server.history import csv_pages, match_queries, search
from duelhall_server.history.filters import Filters
from duelhall_server.history.match_queries import MatchSummary, Reader

PAGE_SIZE = 100

# Lines of CSV without moves or decks cost so little that a page's own cost would dominate.
_PLAIN_CSV_PAGE_SIZE = 500


class Cursor(NamedTuple):
    """Where an export goes on."""

    before: int
    """The finish number that its remaining matches are below."""

    seats: int
    """How many seats its CSV has columns for."""


@dataclass(frozen=True)
class Export:
    """Which matches to export, in what format, for whom, and with how much detail."""

    filters: Filters
    format: Literal["csv", "jsonl"]
    reader: Reader
    moves: bool = False
    decks: bool = False

    @property
    def page_size(self) -> int:
        is_plain_csv = self.format == "csv" and not (self.moves or self.decks)
        return _PLAIN_CSV_PAGE_SIZE if is_plain_csv else PAGE_SIZE

    def first_page(self, db: Connection, size: int) -> tuple[str, Cursor | None]:
        """Like `page`, for the newest matches. CSV begins with the line of column names."""
        before = (db.scalar(select(func.max(matches.c.finish))) or 0) + 1
        if self.format != "csv":
            return self.page(db, Cursor(before, MAX_SEATS), size)
        cursor = Cursor(before, search.most_seats(db, self.filters, before))
        text, following = self.page(db, cursor, size)
        return csv_lines([self._csv_columns(cursor.seats)]) + text, following

    def page(self, db: Connection, cursor: Cursor, size: int) -> tuple[str, Cursor | None]:
        """Return the text of the matches at a cursor, and the next page's cursor if any."""
        finishes = search.newest_finishes(db, self.filters, cursor.before, size)
        details = []
        if self.moves or self.decks:
            details = match_queries.details(db, finishes, self.reader, with_moves=self.moves)
        if self.format == "csv":
            columns = self._csv_columns(cursor.seats)
            text = csv_pages.lines(db, finishes, columns, cursor.seats, details)
        else:
            text = self._json_lines(details or match_queries.summaries(db, finishes))
        return text, Cursor(finishes[-1], cursor.seats) if len(finishes) == size else None

    def _json_lines(self, found: Sequence[MatchSummary]) -> str:
        omitted = set() if self.decks else {"decks"}
        if not self.moves:
            omitted |= {"moves", "move_seats", "move_turns", "notes", "seed", "commitment"}
        lines = [to_json(match, exclude=omitted, ensure_ascii=True) + b"\n" for match in found]
        return b"".join(lines).decode()

    def _csv_columns(self, seats: int) -> list[str]:
        return csv_pages.column_names(seats, moves=self.moves, decks=self.decks)


async def stream(database: Database, export: Export) -> AsyncIterator[str]:
    """Yield an export's text. A slow reader is harmless, as no transaction spans two pages."""
    text, cursor = await database.read_slow(export.first_page, export.page_size)
    yield text
    while cursor:
        text, cursor = await database.read_slow(export.page, cursor, export.page_size)
        yield text


def pages(engine: Engine, export: Export, limit: int | None = None) -> Iterator[str]:
    """Yield an export's text, of at most `limit` matches, for a command that has no server."""
    cursor, remaining = None, math.inf if limit is None else limit
    while remaining > 0:
        with engine.connect() as db:
            size = int(min(export.page_size, remaining))
            text, cursor = export.page(db, cursor, size) if cursor else export.first_page(db, size)
        yield text
        remaining = remaining - size if cursor else 0
