"""Matches as the history shows them: only what their reader may see."""

import reprlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import ColumnElement, Connection, Row, exists, select

from duelhall_games import Deck
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Clock, Options, Result
from duelhall_server.accounts import preference_store
from duelhall_server.db.schema import accounts, matches, moves, seats
from duelhall_server.history import search
from duelhall_server.history.filters import Filters
from duelhall_server.matches.match_store import MATCHES_WITH_LADDERS

_Row: TypeAlias = Row[*tuple[Any, ...]]


class Reader(NamedTuple):
    account_id: int | None = None
    is_operator: bool = False
    """An operator sees the decks of finished matches. Notes stay their authors'."""


@dataclass(frozen=True)
class Side:
    name: str
    version: str | None
    rating_before: float | None
    rating_after: float | None
    outcome: str | None
    """`win`, `loss`, `draw`, `aborted` or `void`. Null while it runs, and for a sandbox."""


@dataclass(frozen=True)
class MatchSummary:
    id: str
    game: str
    players: list[str]
    result: Result | None
    """A void match has no winner, and the reason `void`."""

    voided_result: Result | None
    """How a void match had ended before an operator voided it."""

    rated: bool
    rules: str
    void: bool
    ladder: str | None
    season: int | None
    tournament: str | None
    options: Options
    clock: Clock | None
    seats: list[Side]
    turns: int | None
    started_at: datetime
    finished_at: datetime | None


@dataclass(frozen=True)
class Note:
    turn: int
    seat: int
    text: str


@dataclass(frozen=True)
class MatchDetail(MatchSummary):
    moves: list[str]
    notes: list[Note]
    decks: list[Deck | None]
    commitment: str
    seed: str | None
    pruned: bool


@dataclass(frozen=True)
class Page:
    matches: list[MatchSummary]
    next: str | None
    unsearched: int = 0
    """Pruned matches that a search by card could not look into."""


def page(db: Connection, filters: Filters, limit: int, before: int | None = None) -> Page:
    """Finished matches, newest first. Those that finish meanwhile never shift a later page."""
    finishes = search.newest(db, filters, before, limit + 1)
    cursor = str(finishes[limit - 1]) if len(finishes) > limit else None
    return Page(summaries(db, finishes[:limit]), cursor)


def summaries(db: Connection, finishes: Sequence[int]) -> list[MatchSummary]:
    return [_summary(*match) for match in _with_sides(db, matches.c.finish.in_(finishes))]


def running(db: Connection, players: Collection[int] | None, limit: int) -> list[MatchSummary]:
    """The matches that are being played, by any of those accounts if some are given."""
    query = select(matches.c.id).where(matches.c.finish.is_(None), ~matches.c.sandbox)
    if players is not None:
        seated = exists().where(seats.c.match_id == matches.c.id, seats.c.account_id.in_(players))
        query = query.where(seated)
    ids = db.scalars(query.order_by(matches.c.started_at.desc()).limit(limit)).all()
    return by_ids(db, ids)


def by_ids(db: Connection, ids: Sequence[str]) -> list[MatchSummary]:
    return [_summary(*match) for match in _with_sides(db, matches.c.id.in_(ids))]


def details(
    db: Connection, finishes: Sequence[int], reader: Reader, *, with_moves: bool
) -> list[MatchDetail]:
    return _details(db, matches.c.finish.in_(finishes), reader, with_moves)


def detail(db: Connection, match_id: str, reader: Reader) -> MatchDetail:
    """While a match runs, every reader is a spectator."""
    for match in _details(db, matches.c.id == match_id, reader, with_moves=True):
        return match
    raise Refusal(Code.NOT_FOUND, f"there is no match {reprlib.repr(match_id)}")


def _details(
    db: Connection, which: ColumnElement[bool], reader: Reader, with_moves: bool
) -> list[MatchDetail]:
    found = _with_sides(db, which, seats.c.deck)
    made = defaultdict(list)
    if with_moves:
        query = select(moves).where(moves.c.match_id.in_([row.id for row, _ in found]))
        for move in db.execute(query.order_by(moves.c.match_id, moves.c.turn)):
            made[move.match_id].append(move)
    publishes = cache(lambda keeper: preference_store.get(db, keeper).publish_notes)

    def seen(row: _Row, sides: list[_Row]) -> MatchDetail:
        over = row.finish is not None
        keepers = [{side.account_id, side.owner_id} - {None} for side in sides]
        own = [reader.account_id in ids for ids in keepers]
        notes = [
            Note(move.turn, move.seat, move.note)
            for move in made[row.id]
            if over and move.note and (own[move.seat] or any(map(publishes, keepers[move.seat])))
        ]
        return MatchDetail(
            **vars(_summary(row, sides)),
            moves=[move.move for move in made[row.id]],
            notes=notes,
            decks=[s.deck if over and (own[s.seat] or reader.is_operator) else None for s in sides],
            commitment=row.commitment,
            seed=row.seed if over else None,
            pruned=row.pruned,
        )

    return [seen(*match) for match in found]


def _with_sides(
    db: Connection, which: ColumnElement[bool], *more: ColumnElement[Any]
) -> list[tuple[_Row, list[_Row]]]:
    rows = db.execute(MATCHES_WITH_LADDERS.where(which).order_by(matches.c.finish.desc())).all()
    own = seats.c["match_id", "seat", "account_id", "version", "rating_before", "rating_after"]
    query = select(*own, seats.c.outcome, *more, accounts.c.name, accounts.c.owner_id).join(
        accounts
    )
    query = query.where(seats.c.match_id.in_([row.id for row in rows]))
    sides = defaultdict(list)
    for side in db.execute(query.order_by(seats.c.seat)):
        sides[side.match_id].append(side)
    return [(row, sides[row.id]) for row in rows]


def _summary(row: _Row, sides: list[_Row]) -> MatchSummary:
    ending = Result(winner=row.winner, reason=row.reason) if row.finish else None
    is_void = row.outcome == "void"
    return MatchSummary(
        id=row.id,
        game=row.game,
        players=[side.name for side in sides],
        result=Result(winner=None, reason="void") if is_void else ending,
        voided_result=ending if is_void else None,
        rated=row.rated,
        rules=row.rules_hash,
        void=is_void,
        ladder=row.ladder,
        season=row.season,
        tournament=row.tournament,
        options=row.options,
        clock=row.clock,
        seats=[
            Side(s.name, s.version or None, s.rating_before, s.rating_after, s.outcome)
            for s in sides
        ],
        turns=row.turns,
        started_at=row.started_at,
        finished_at=row.finished_at,
    )
