"""Writes a page of finished matches as CSV.

An export may have millions of lines, so no object is made for a match. One query gives the page's
values, and they are turned into text a column at a time.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, Text, case, cast, func

from duelhall_games.spreadsheets import csv_lines
from duelhall_server.db.engine import is_sqlite
from duelhall_server.db.schema import accounts, ladders, matches, rank_of, seasons, seats
from duelhall_server.history.match_queries import MatchDetail, has_finish_in
from duelhall_server.matches.match_store import MATCHES_WITH_LADDERS

_SEAT_COLUMNS = ("version", "rating_before", "rating_after")
_FIRST_COLUMNS = [
    *("id", "game", "player_0", "player_1", "winner", "reason", "void", "rated"),
    *("ladder", "season", "tournament", "turns", "started_at", "finished_at"),
    *(f"{name}_{seat}" for name in _SEAT_COLUMNS for seat in (0, 1)),
    *("options", "rules"),
]


class _Column(NamedTuple):
    """How the database gives a column's values, and how they become its cells."""

    value: ColumnElement[Any]
    to_cells: Callable[[Sequence[Any]], Iterable[str]] = iter
    """By default the values are cells already."""


def column_names(seat_count: int, *, moves: bool, decks: bool) -> list[str]:
    """Return the columns' names. A column never moves, so new ones go at the end."""
    names = _FIRST_COLUMNS + ["seed", "moves"] * moves + ["deck_0", "deck_1"] * decks
    names += ["outcome_0", "outcome_1", "seats", "rank_0", "rank_1"]
    names += ["move_seats", "move_turns"] * moves
    each = ["player", *_SEAT_COLUMNS, *["deck"] * decks, "outcome", "rank"]
    return names + [f"{name}_{seat}" for seat in range(2, seat_count) for name in each]


def lines(
    db: Connection,
    finishes: Sequence[int],
    names: Sequence[str],
    seat_count: int,
    details: Sequence[MatchDetail],
) -> str:
    """Return a line for each match with those finish numbers, newest first.

    `details` has the same matches if `names` includes moves or decks, as not all may see those.
    """
    if not finishes:
        return ""
    query, columns = _page_query(seat_count, is_sqlite(db))
    values = zip(*db.execute(query.where(has_finish_in(finishes))).all(), strict=True)
    cells = {
        name: column.to_cells(own)
        for (name, column), own in zip(columns.items(), values, strict=True)
    }
    extras = [_detail_values(match) for match in details]
    for name in set(names) - cells.keys():
        cells[name] = [_cell(extra.get(name)) for extra in extras]
    return "\r\n".join(map(",".join, zip(*map(cells.__getitem__, names), strict=True))) + "\r\n"


@cache
def _page_query(seat_count: int, on_sqlite: bool) -> tuple[Select[Any], dict[str, _Column]]:
    """Return the query that gives one row for each match, and its columns by name."""
    is_void = matches.c.outcome == "void"
    columns = {
        "id": _Column(matches.c.id, _ids),
        "started_at": _Column(_iso_time(matches.c.started_at, on_sqlite)),
        "finished_at": _Column(_iso_time(matches.c.finished_at, on_sqlite)),
        "void": _Column(case((is_void, "true"), else_="false")),
        "rated": _Column(case((matches.c.rated, "true"), else_="false")),
        "options": _Column(cast(matches.c.options, Text), _options),
    }
    recurring: dict[str, ColumnElement[Any]] = {
        "game": matches.c.game,
        "winner": case((is_void, None), else_=matches.c.winner),
        "reason": case((is_void, "void"), else_=matches.c.reason),
        "ladder": ladders.c.name,
        "season": seasons.c.number,
        "tournament": matches.c.tournament,
        "turns": matches.c.turns,
        "rules": matches.c.rules_hash,
        "seats": matches.c.seat_count,
    }
    query = MATCHES_WITH_LADDERS
    for seat in range(max(2, seat_count)):
        side, player = seats.alias(), accounts.alias()
        query = query.outerjoin(side, (side.c.match_id == matches.c.id) & (side.c.seat == seat))
        query = query.outerjoin(player, player.c.id == side.c.account_id)
        recurring |= {
            f"player_{seat}": player.c.name,
            f"version_{seat}": side.c.version,
            f"outcome_{seat}": side.c.outcome,
            f"rank_{seat}": case((side.c.outcome.in_(["win", "draw", "loss"]), rank_of(side))),
        }
        for name in ("rating_before", "rating_after"):
            columns[f"{name}_{seat}"] = _Column(side.c[name], _ratings)
    columns |= {name: _Column(value, _recurring) for name, value in recurring.items()}
    query = query.with_only_columns(*(each.value.label(name) for name, each in columns.items()))
    return query.order_by(matches.c.finish.desc()), columns


def _iso_time(time: ColumnElement[Any], on_sqlite: bool) -> ColumnElement[str]:
    """Return a time as `csv_lines` would write it: in ISO 8601, cut off at the millisecond."""
    if on_sqlite:  # It would round the microseconds.
        return func.strftime("%Y-%m-%dT%H:%M:%f+00:00", func.substr(time, 1, 23))
    return func.to_char(time, 'YYYY-MM-DD"T"HH24:MI:SS.MS"+00:00"')  # The session is in UTC.


def _detail_values(match: MatchDetail) -> dict[str, object]:
    return {
        "seed": match.seed,
        "moves": " ".join(["?" if move is None else move for move in match.moves]),
        "move_seats": " ".join(map(str, match.move_seats)),
        "move_turns": " ".join(map(str, match.move_turns)),
        **{f"deck_{seat}": deck and json.dumps(deck) for seat, deck in enumerate(match.decks)},
    }


def _cell(value: object) -> str:
    """Return any value as a cell: quoted if need be, and never a formula."""
    # Alone in its line, an empty cell would be quoted.
    return csv_lines([[value, None]]).removesuffix(",\r\n")


_recurring_cell = lru_cache(maxsize=8192)(_cell)


@lru_cache(maxsize=256)
def _options_cell(stored: str) -> str:
    return _cell(json.dumps(json.loads(stored)))


def _recurring(values: Sequence[str | int | None]) -> Iterable[str]:
    return map(_recurring_cell, values)


def _options(stored: Sequence[str]) -> Iterable[str]:
    return map(_options_cell, stored)


def _ids(ids: Sequence[str]) -> list[str]:
    return [each if each.isalnum() else _cell(each) for each in ids]


def _ratings(ratings: Sequence[float | None]) -> list[str]:
    """Write numbers as `csv_lines` does, with one conversion where `round` would add two."""
    cells = ["" if each is None else f"{each:.4f}".rstrip("0") for each in ratings]
    return [f"{cell}0" if cell[-1:] == "." else cell for cell in cells]
