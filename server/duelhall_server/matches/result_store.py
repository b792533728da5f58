"""Stores all that a match's result changes: its place in the history, and its players' ratings."""

import reprlib
from collections.abc import Sequence
from datetime import datetime
from itertools import product, zip_longest

from sqlalchemy import Connection, select, update

from duelhall_games.play import DEPARTURES
from duelhall_protocol import Code, Refusal
from duelhall_server.core.times import utc_now
from duelhall_server.db.bulk import BulkStatement, time_field
from duelhall_server.db.engine import lock_writes
from duelhall_server.db.schema import matches, rank_of, seasons, seats
from duelhall_server.matches.log import ABORTED, Ending, LogAppend
from duelhall_server.ratings import rating_store
from duelhall_server.ratings.rating_store import SEAT_RATINGS

_UNRATED = (None,) * len(SEAT_RATINGS)

# A match never ends before the last one, even if the clock steps back: dates then follow `finish`.
_END_MATCHES = BulkStatement(
    """
    UPDATE matches SET
        finish = (SELECT coalesce(max(finish), 0) FROM matches) + {position},
        finished_at = (
            SELECT coalesce(max(finished_at), {now}) FROM matches WHERE finished_at > {now}
        ),
        winner = {winner}, reason = {reason}, turns = {turns}, checksum = {checksum},
        rated = season_id IS NOT NULL AND NOT sandbox AND {outcome} != 'aborted',
        outcome = CASE WHEN NOT sandbox THEN {outcome} END
    FROM {rows}
    WHERE matches.id = {match} AND matches.epoch = {epoch} AND +matches.finish IS NULL
    """,
    match="text",
    epoch="int",
    position="int",
    now="timestamptz",
    winner="int",
    reason="text",
    turns="int",
    checksum="text",
    outcome="text",
)
_END_SEATS = BulkStatement(
    """
    UPDATE seats SET
        finish = matches.finish, game = matches.game, season_id = matches.season_id,
        reason = matches.reason, clock_ms = {clock_ms}, rank = {rank}, outcome = {outcome},
        rating_before = {rating_before}, deviation_before = {deviation_before},
        rating_after = {rating_after}, deviation_after = {deviation_after},
        opponent_id = CASE WHEN matches.seat_count = 2 THEN (
            SELECT account_id FROM seats WHERE match_id = {match} AND seat = 1 - {seat}
        ) END
    FROM {rows} CROSS JOIN matches
    WHERE matches.id = {match} AND NOT matches.sandbox
        AND seats.match_id = {match} AND seats.seat = {seat}
    """,
    match="text",
    seat="int",
    clock_ms="int",
    rank="int",
    outcome="text",
    **dict.fromkeys(SEAT_RATINGS, "float"),
)
_NOTE_DEPARTURES = BulkStatement(
    """
    UPDATE seats SET left_turn = coalesce(moves.step, moves.number)
    FROM {rows} CROSS JOIN matches CROSS JOIN moves
    WHERE matches.id = {match} AND matches.rated AND moves.match_id = {match}
        AND moves.move = {departure} AND seats.match_id = {match} AND seats.seat = moves.seat
    """,
    match="text",
    departure="text",
)
_INDEX_CARDS = BulkStatement(
    """
    INSERT INTO cards_played (card, finish, account_id)
    SELECT {card}, seats.finish, seats.account_id FROM {rows} CROSS JOIN seats
    WHERE seats.match_id = {match} AND seats.seat = {seat} AND +seats.finish IS NOT NULL
    """,
    match="text",
    seat="int",
    card="text",
)


def store_endings(db: Connection, appends: Sequence[LogAppend]) -> bool:
    """Store endings and rate them. Return False, to be rolled back, if a match was taken over."""
    lock_writes(db)
    endings = {each.match: each.ending for each in appends if each.ending}
    now = time_field(utc_now())
    match_rows = [
        (match, epoch, position, now, *end.result, end.turns, end.checksum, _outcome(end, 0))
        for position, (match, epoch, _, _, end, _) in enumerate(appends, 1)
        if end
    ]
    if _END_MATCHES.run(db, match_rows) != len(match_rows):
        return False
    # With two seats, nobody is left to play on after a departure.
    larger = [match for match, ending in endings.items() if len(ending.ranks) > 2]
    _NOTE_DEPARTURES.run(db, list(product(larger, DEPARTURES)))
    rated = rating_store.update_ratings(db, {match: end.ranks for match, end in endings.items()})
    seat_rows = [
        (match, seat, clock_ms, rank, _outcome(ending, seat), *rated.get((match, seat), _UNRATED))
        for match, ending in endings.items()
        for seat, (rank, clock_ms) in enumerate(zip_longest(ending.ranks, ending.clocks or ()))
    ]
    _END_SEATS.run(db, seat_rows)
    _INDEX_CARDS.run(db, [(each.match, *play) for each in appends for play in each.cards_played])
    return True


def _outcome(ending: Ending, seat: int) -> str:
    if ending.result == ABORTED:
        return "aborted"
    if ending.ranks[seat] > 1:
        return "loss"
    return "win" if ending.result.winner == seat else "draw"


def void(db: Connection, match_id: str) -> None:
    """Take a result out of all counts, keeping its record. A recount then corrects the ratings."""
    lock_writes(db)
    row = db.execute(select(matches).where(matches.c.id == match_id)).first()
    if row is None or row.sandbox:
        raise Refusal(Code.NOT_FOUND, f"there is no match {reprlib.repr(match_id)}")
    if row.outcome is None:
        raise Refusal(Code.FORBIDDEN, "this match is still running; abort it instead")
    if row.outcome in ("aborted", "void"):
        raise Refusal(
            Code.FORBIDDEN, f"this match is {row.outcome}, and counts for nothing as it is"
        )
    db.execute(update(matches).where(matches.c.id == match_id).values(outcome="void", rated=False))
    unrated = {"outcome": "void", "rank": rank_of(seats), **dict.fromkeys(SEAT_RATINGS)}
    db.execute(update(seats).where(seats.c.match_id == match_id).values(unrated))
    if row.rated:
        season = update(seasons).where(seasons.c.id == row.season_id)
        db.execute(season.values(new_voids=seasons.c.new_voids + 1))


def last_finish(db: Connection, before: datetime) -> int:
    """Return the `finish` number of the last match that ended before a time, or 0."""
    query = select(matches.c.finish).where(matches.c.finished_at < before)
    newest_first = query.order_by(matches.c.finished_at.desc(), matches.c.finish.desc())
    return db.scalar(newest_first.limit(1)) or 0
