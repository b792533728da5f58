"""Exports the history as CSV or JSON Lines, a page at a time, so that any amount fits in memory."""

import json
import math
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from typing import Literal

from pydantic_core import to_json
from sqlalchemy import Connection, Engine

from duelhall_games.spreadsheets import csv_lines
from duelhall_server.db.database import Database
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


@dataclass(frozen=True)
class Export:
    """Which matches to export, in what format, for whom, and with how much detail."""

    filters: Filters
    format: Literal["csv", "jsonl"]
    reader: Reader
    moves: bool = False
    decks: bool = False

    def header(self) -> str:
        """Return the line of column names for CSV, and nothing for JSON Lines."""
        extra = ["seed", "moves"] * self.moves + ["deck_0", "deck_1"] * self.decks
        extra += ["outcome_0", "outcome_1"]
        return csv_lines([_COLUMNS + extra]) if self.format == "csv" else ""

    def page(
        self, db: Connection, before: int | None, size: int = PAGE_SIZE
    ) -> tuple[str, int | None]:
        """Return the text of the matches before a finish number, and the next page's `before`.

        That is None if there is no next page.
        """
        finishes = search.newest_finishes(db, self.filters, before, size)
        found: list[MatchSummary] | list[MatchDetail]
        if self.moves or self.decks:
            found = match_queries.details(db, finishes, self.reader, with_moves=self.moves)
        else:
            found = match_queries.summaries(db, finishes)
        if self.format == "csv":
            text = csv_lines(map(self._csv_cells, found))
        else:
            text = "".join(map(self._json_line, found))
        return text, finishes[-1] if len(finishes) == size else None

    def _json_line(self, match: MatchSummary) -> str:
        omitted = ["moves", "notes", "seed", "commitment"] * (not self.moves)
        omitted += ["decks"] * (not self.decks)
        return to_json(match, exclude=set(omitted), ensure_ascii=True).decode() + "\n"

    def _csv_cells(self, match: MatchSummary) -> Iterator[object]:
        assert match.result
        yield from (match.id, match.game, *match.players)
        yield from (match.result["winner"], match.result["reason"], match.void, match.rated)
        yield from (match.ladder, match.season, match.tournament, match.turns)
        yield from (match.started_at, match.finished_at)
        yield from (getattr(side, name) for name in _SEAT_COLUMNS for side in match.seats)
        yield from (json.dumps(match.options), match.rules)
        if isinstance(match, MatchDetail):
            if self.moves:
                yield from (match.seed, " ".join(match.moves))
            if self.decks:
                yield from (deck and json.dumps(deck) for deck in match.decks)
        yield from (side.outcome for side in match.seats)


async def stream(database: Database, export: Export) -> AsyncIterator[str]:
    """Yield an export's text. A slow reader is harmless, as no transaction spans two pages."""
    yield export.header()
    text, before = await database.read_slow(export.page, None)
    yield text
    while before:
        text, before = await database.read_slow(export.page, before)
        yield text


def pages(engine: Engine, export: Export, limit: int | None = None) -> Iterator[str]:
    """Yield an export's text, of at most `limit` matches, for a command that has no server."""
    yield export.header()
    before, remaining = None, math.inf if limit is None else limit
    while remaining > 0:
        with engine.connect() as db:
            text, before = export.page(db, before, int(min(PAGE_SIZE, remaining)))
        yield text
        remaining = remaining - PAGE_SIZE if before else 0
