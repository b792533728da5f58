"""Loads stored matches, with only what their reader may see."""

import reprlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, null, select

from duelhall_games import Deck, Game, GameError, Json, load_game
from duelhall_protocol import Code, Refusal
from duelhall_protocol.messages import Clock, Options, Origin, Result
from duelhall_server.accounts import preference_store
from duelhall_server.db.schema import MOVE_TURN, accounts, matches, moves, rank_of, seats
from duelhall_server.history import search
from duelhall_server.history.filters import Filters
from duelhall_server.matches.match_store import MATCHES_WITH_LADDERS


class Reader(NamedTuple):
    """Whoever is reading the history. The default is an anonymous visitor."""

    account_id: int | None = None
    is_operator: bool = False
    """An operator sees the decks of finished matches, but not other people's notes."""


@dataclass(frozen=True)
class SeatSummary:
    """One player of a match, and what the match did to its rating."""

    name: str
    version: str | None
    rating_before: float | None
    rating_after: float | None
    outcome: str | None
    """`win`, `loss`, `draw`, `aborted` or `void`. Null while it runs, and for a sandbox."""

    rank: int | None
    """1 is best, and equals share a rank. Null unless the outcome is a win, a loss or a draw."""


@dataclass(frozen=True)
class MatchSummary:
    """What anyone may know of a match, without its moves."""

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
    seats: list[SeatSummary]
    turns: int | None
    started_at: datetime
    finished_at: datetime | None


@dataclass(frozen=True)
class Note:
    """A note that a player attached to a move."""

    turn: int
    seat: int
    text: str


@dataclass(frozen=True)
class MatchDetail(MatchSummary):
    """A match with its moves, and with the notes, decks and seed that its reader may see."""

    moves: list[str | None]
    """In the order of arrival. One that is a secret from the reader is null."""

    move_seats: list[int]
    move_turns: list[int]
    notes: list[Note]
    decks: list[Deck | None]
    commitment: str
    seed: str | None
    pruned: bool
    origin: Origin | None
    """The turn of another match that it plays on from, in place of a deal."""


@dataclass(frozen=True)
class Page:
    """One page of a search, and the cursor of the next page if there is one."""

    matches: list[MatchSummary]
    next: str | None
    unsearched: int = 0
    """How many pruned matches a search by card could not look into."""


class _MatchRow(NamedTuple):
    """A stored match. Its fields are far quicker to read than those of SQLAlchemy's `Row`."""

    id: str
    game: str
    rules_hash: str
    options: Options
    clock: Clock | None
    rated: bool
    ladder: str | None
    season: int | None
    tournament: str | None
    seed: str
    commitment: str
    started_at: datetime
    finish: int | None
    finished_at: datetime | None
    winner: int | None
    reason: str
    turns: int | None
    outcome: str | None
    pruned: bool
    start: Json | None


class _SeatRow(NamedTuple):
    match_id: str
    seat: int
    account_id: int
    version: str
    rating_before: float | None
    rating_after: float | None
    outcome: str | None
    rank: int
    name: str
    owner_id: int | None
    deck: Deck | None


class _MoveRow(NamedTuple):
    match_id: str
    turn: int
    seat: int
    move: str
    note: str | None


_MATCHES = MATCHES_WITH_LADDERS.with_only_columns(
    *MATCHES_WITH_LADDERS.selected_columns[_MatchRow._fields]
).order_by(matches.c.finish.desc())
_SEATS = (
    select(
        *seats.c["match_id", "seat", "account_id", "version", "rating_before", "rating_after"],
        *(seats.c.outcome, rank_of(seats), *accounts.c["name", "owner_id"]),
    )
    .join(accounts)
    .order_by(seats.c.match_id, seats.c.seat)
)
_MOVES = select(moves.c.match_id, MOVE_TURN, *moves.c["seat", "move", "note"]).order_by(
    moves.c.match_id, moves.c.number
)


def page(db: Connection, filters: Filters, limit: int, before: int | None = None) -> Page:
    """Return finished matches, newest first. Matches that end meanwhile shift no later page."""
    finishes = search.newest_finishes(db, filters, before, limit + 1)
    cursor = str(finishes[limit - 1]) if len(finishes) > limit else None
    return Page(summaries(db, finishes[:limit]), cursor)


def summaries(db: Connection, finishes: Sequence[int]) -> list[MatchSummary]:
    """Return the matches that have those finish numbers, newest first."""
    return [_summary(*match) for match in _load_with_seats(db, has_finish_in(finishes))]


def running(db: Connection, players: Collection[int] | None, limit: int) -> list[MatchSummary]:
    """Return the running matches, newest first: all, or those of any of `players`."""
    query = select(matches.c.id).where(matches.c.finish.is_(None), ~matches.c.sandbox)
    if players is not None:
        seated = exists().where(seats.c.match_id == matches.c.id, seats.c.account_id.in_(players))
        query = query.where(seated)
    ids = db.scalars(query.order_by(matches.c.started_at.desc()).limit(limit)).all()
    return by_ids(db, ids)


def by_ids(db: Connection, ids: Sequence[str]) -> list[MatchSummary]:
    """Return the matches that have those ids."""
    return [_summary(*match) for match in _load_with_seats(db, matches.c.id.in_(ids))]


def details(
    db: Connection, finishes: Sequence[int], reader: Reader, *, with_moves: bool
) -> list[MatchDetail]:
    """Return the details of the matches that have those finish numbers, newest first."""
    return _details(db, has_finish_in(finishes), reader, with_moves)


def detail(db: Connection, match_id: str, reader: Reader) -> MatchDetail:
    """Return one match, or refuse an unknown id. While it runs, it is given without moves.

    Only its rules can tell which of those the reader may know.
    """
    for match in _details(db, matches.c.id == match_id, reader, with_moves=True):
        return match
    raise Refusal(Code.NOT_FOUND, f"there is no match {reprlib.repr(match_id)}")


def seat_of(db: Connection, match_id: str, reader: Reader) -> int | None:
    """Return the seat in which the reader has played a match, if any."""
    own = select(seats.c.seat).where(seats.c.account_id == reader.account_id)
    seat: int | None = db.scalar(own.where(seats.c.match_id == match_id))
    return seat


def owns_seat(db: Connection, match_id: str, seat: int, reader: Reader) -> bool:
    """Return whether the reader owns the bot that has played in a seat of a match."""
    query = select(accounts.c.owner_id).join_from(seats, accounts)
    owner_id = db.scalar(query.where(seats.c.match_id == match_id, seats.c.seat == seat))
    return owner_id is not None and owner_id == reader.account_id


def has_finish_in(finishes: Sequence[int]) -> ColumnElement[bool]:
    """Return the condition that a match has one of those distinct finish numbers."""
    if finishes and max(finishes) - min(finishes) == len(finishes) - 1:  # A range is quicker.
        return matches.c.finish.between(min(finishes), max(finishes))
    return matches.c.finish.in_(finishes)


def _details(
    db: Connection, condition: ColumnElement[bool], reader: Reader, with_moves: bool
) -> list[MatchDetail]:
    found = _load_with_seats(db, condition, with_decks=True)
    moves_by_match = defaultdict(list)
    if with_moves:
        finished = [row.id for row, _ in found if row.finish is not None]
        rows = db.execute(_MOVES.where(moves.c.match_id.in_(finished))).all()
        for move in map(_MoveRow._make, rows):
            moves_by_match[move.match_id].append(move)
    has_secret_moves = cache(_has_secret_moves)
    publishes_notes = cache(lambda account_id: preference_store.get(db, account_id).publish_notes)

    def for_reader(row: _MatchRow, sides: list[_SeatRow]) -> MatchDetail:
        is_finished = row.finish is not None
        owners = [{side.account_id, side.owner_id} - {None} for side in sides]
        is_own = [reader.account_id in ids for ids in owners]
        log = moves_by_match[row.id]
        notes = [
            Note(move.turn, move.seat, move.note)
            for move in log
            if move.note and (is_own[move.seat] or any(map(publishes_notes, owners[move.seat])))
        ]
        # The moves are no more public than the replay file, which holds the decks.
        has_secrets = any(s.deck for s in sides) and has_secret_moves(row.game)
        sees_all = reader.is_operator or not has_secrets
        return MatchDetail(
            **vars(_summary(row, sides)),
            moves=[move.move if sees_all or is_own[move.seat] else None for move in log],
            move_seats=[move.seat for move in log],
            move_turns=[move.turn for move in log],
            notes=notes,
            decks=[
                s.deck if is_finished and (is_own[s.seat] or reader.is_operator) else None
                for s in sides
            ],
            commitment=row.commitment,
            seed=row.seed if is_finished else None,
            pruned=row.pruned,
            origin=Origin(match=row.start["match"], turn=row.start["turn"]) if row.start else None,
        )

    return [for_reader(*match) for match in found]


def _has_secret_moves(game_id: str) -> bool:
    try:
        return type(load_game(game_id)).view_move is not Game.view_move
    except GameError:
        return False


def _load_with_seats(
    db: Connection, condition: ColumnElement[bool], *, with_decks: bool = False
) -> list[tuple[_MatchRow, list[_SeatRow]]]:
    """Return the row of each match that meets the condition, with its seats' rows in order."""
    rows = list(map(_MatchRow._make, db.execute(_MATCHES.where(condition)).all()))
    query = _SEATS.add_columns(seats.c.deck if with_decks else null())
    query = query.where(seats.c.match_id.in_([row.id for row in rows]))
    sides = defaultdict(list)
    for side in map(_SeatRow._make, db.execute(query).all()):
        sides[side.match_id].append(side)
    return [(row, sides[row.id]) for row in rows]


def _summary(row: _MatchRow, sides: list[_SeatRow]) -> MatchSummary:
    ranks = [side.rank for side in sides]
    ending = Result(winner=row.winner, reason=row.reason, ranks=ranks) if row.finish else None
    is_void = row.outcome == "void"
    return MatchSummary(
        id=row.id,
        game=row.game,
        players=[side.name for side in sides],
        result=Result(winner=None, reason="void", ranks=[1] * len(sides)) if is_void else ending,
        voided_result=ending if is_void else None,
        rated=row.rated,
        rules=row.rules_hash,
        void=is_void,
        ladder=row.ladder,
        season=row.season,
        tournament=row.tournament,
        options=row.options,
        clock=row.clock,
        seats=[_seat_summary(side) for side in sides],
        turns=row.turns,
        started_at=row.started_at,
        finished_at=row.finished_at,
    )


def _seat_summary(side: _SeatRow) -> SeatSummary:
    ratings = (side.rating_before, side.rating_after)
    rank = side.rank if side.outcome in ("win", "draw", "loss") else None
    return SeatSummary(side.name, side.version or None, *ratings, side.outcome, rank)
