"""Exports the history as CSV or JSON Lines, a page at a time, so that any amount fits in memory."""

import json
import math
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pydantic_core import to_json
from sqlalchemy import Connection, Engine, func, select

from duelhall_games.spreadsheets import csv_lines
from duelhall_protocol.messages import MAX_SEATS
from duelhall_server.db.database import Database
from duelhall_server.db.schema import matches
from duelhall_server.history import match_queries, search
from duelhall_server.history.filters import Filters
from duelhall_server.history.match_queries import MatchDetail, MatchSummary, Reader

PAGE_SIZE = 100

_SEAT_COLUMNS = ("version", "rating_before", "rating_after")
_COLUMNS = [
    *("id", "game", "player_0", "player_1", "winner", "reason", "void", "rated"),
    *("ladder", "season", "tournament", "turns", "started_at", "finished_at"),
    *(f"{name}_{seat}" for name in _SEAT_COLUMNS for seat in (0, 1)),
    *("options", "rules"),
]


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

    def first_page(self, db: Connection, size: int = PAGE_SIZE) -> tuple[str, Cursor | None]:
        """Like `page`, for the newest matches. CSV begins with the line of column names."""
        before = (db.scalar(select(func.max(matches.c.finish))) or 0) + 1
        if self.format != "csv":
            return self.page(db, Cursor(before, MAX_SEATS), size)
        cursor = Cursor(before, search.most_seats(db, self.filters, before))
        text, following = self.page(db, cursor, size)
        return csv_lines([self._csv_columns(cursor.seats)]) + text, following

    def page(
        self, db: Connection, cursor: Cursor, size: int = PAGE_SIZE
    ) -> tuple[str, Cursor | None]:
        """Return the text of the matches at a cursor, and the next page's cursor if any."""
        finishes = search.newest_finishes(db, self.filters, cursor.before, size)
        found: list[MatchSummary] | list[MatchDetail]
        if self.moves or self.decks:
            found = match_queries.details(db, finishes, self.reader, with_moves=self.moves)
        else:
            found = match_queries.summaries(db, finishes)
        if self.format == "csv":
            columns = self._csv_columns(cursor.seats)
            text = csv_lines(map(cells.get, columns) for cells in map(_csv_cells, found))
        else:
            text = "".join(map(self._json_line, found))
        return text, Cursor(finishes[-1], cursor.seats) if len(finishes) == size else None

    def _json_line(self, match: MatchSummary) -> str:
        omitted = ["moves", "move_seats", "move_turns", "notes", "seed", "commitment"] * (
            not self.moves
        )
        omitted += ["decks"] * (not self.decks)
        return to_json(match, exclude=set(omitted), ensure_ascii=True).decode() + "\n"

    def _csv_columns(self, seats: int) -> list[str]:
        """Return the columns' names. A column never moves, so new ones go at the end."""
        columns = _COLUMNS + ["seed", "moves"] * self.moves + ["deck_0", "deck_1"] * self.decks
        columns += ["outcome_0", "outcome_1", "seats", "rank_0", "rank_1"]
        columns += ["move_seats", "move_turns"] * self.moves
        each = ["player", *_SEAT_COLUMNS, *["deck"] * self.decks, "outcome", "rank"]
        return columns + [f"{name}_{seat}" for seat in range(2, seats) for name in each]


def _csv_cells(match: MatchSummary) -> dict[str, object]:
    """Return a match's cells, by column."""
    assert match.result
    cells = {**vars(match), **match.result}
    cells |= {"seats": len(match.seats), "options": json.dumps(match.options)}
    for seat, side in enumerate(match.seats):
        cells[f"player_{seat}"] = side.name
        for name in (*_SEAT_COLUMNS, "outcome", "rank"):
            cells[f"{name}_{seat}"] = getattr(side, name)
    if isinstance(match, MatchDetail):
        cells["moves"] = " ".join("?" if move is None else move for move in match.moves)
        cells["move_seats"] = " ".join(map(str, match.move_seats))
        cells["move_turns"] = " ".join(map(str, match.move_turns))
        for seat, deck in enumerate(match.decks):
            cells[f"deck_{seat}"] = deck and json.dumps(deck)
    return cells


async def stream(database: Database, export: Export) -> AsyncIterator[str]:
    """Yield an export's text. A slow reader is harmless, as no transaction spans two pages."""
    text, cursor = await database.read_slow(export.first_page)
    yield text
    while cursor:
        text, cursor = await database.read_slow(export.page, cursor)
        yield text


def pages(engine: Engine, export: Export, limit: int | None = None) -> Iterator[str]:
    """Yield an export's text, of at most `limit` matches, for a command that has no server."""
    cursor, remaining = None, math.inf if limit is None else limit
    while remaining > 0:
        with engine.connect() as db:
            size = int(min(PAGE_SIZE, remaining))
            text, cursor = export.page(db, cursor, size) if cursor else export.first_page(db, size)
        yield text
        remaining = remaining - PAGE_SIZE if cursor else 0
