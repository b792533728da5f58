"""Stores all that a match's result changes: its place in the history, and its players' ratings."""

import reprlib
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, select, update

from duelhall_games.play import DEPARTURES
from duelhall_protocol import Code, Refusal
from duelhall_server.core.times import utc_now
from duelhall_server.db.bulk import BulkStatement
from duelhall_server.db.engine import lock_writes
from duelhall_server.db.schema import MOVE_TURN, accounts, matches, moves, rank_of, seasons, seats
from duelhall_server.matches.log import ABORTED, Ending, LogAppend
from duelhall_server.ratings import rating_store
from duelhall_server.ratings.rating_store import UPDATE_SEAT
from duelhall_server.ratings.rules import FinishedMatch

_LATEST = (
    select(matches.c.finish, matches.c.finished_at)
    .where(matches.c.finish.is_not(None))
    .order_by(matches.c.finish.desc())
    .limit(1)
)
_SIDES = (
    select(*seats.c["match_id", "account_id", "version"], *matches.c["game", "season_id"])
    .add_columns(rating_store.OWNER_ID)
    .select_from(seats.join(matches).join(accounts))
    .where(matches.c.id.in_(bindparam("matches")))
    .order_by(seats.c.seat)
)
_DEPARTURES = select(moves.c.seat, MOVE_TURN).where(
    moves.c.match_id == bindparam("match"), moves.c.move.in_(list(DEPARTURES))
)
_STORE_ENDING = update(matches).where(
    matches.c.id == bindparam("match"),
    matches.c.epoch == bindparam("expected_epoch"),
    matches.c.finish.is_(None),
)
_INDEX_CARDS = BulkStatement(
    "INSERT INTO cards_played (card, finish, account_id) SELECT {card}, {finish}, {by} FROM {rows}",
    card="text",
    finish="bigint",
    by="int",
)


def store_endings(db: Connection, appends: Sequence[LogAppend]) -> bool:
    """Store endings and rate them. Return False, to be rolled back, if a match was taken over."""
    lock_writes(db)
    now = utc_now()
    latest, latest_at = db.execute(_LATEST).first() or (0, now)
    # Never before the last, even if the clock steps back: dates then follow `finish`.
    now = max(now, latest_at)
    sides: defaultdict[str, list[Any]] = defaultdict(list)
    for side in db.execute(_SIDES, {"matches": [each.match for each in appends]}):
        sides[side.match_id].append(side)
    match_rows, results, cards = [], [], []
    for finish, (match_id, epoch, _, _, ending, played) in enumerate(appends, latest + 1):
        assert ending
        match_sides = sides[match_id]
        has_opponent = len(match_sides) > 1
        match_rows.append(
            {
                "match": match_id,
                "expected_epoch": epoch,
                "finish": finish,
                "finished_at": now,
                "winner": ending.result.winner,
                "reason": ending.result.reason,
                "turns": ending.turns,
                "checksum": ending.checksum,
                "rated": has_opponent and _is_rated(match_sides[0].season_id, ending),
                "outcome": _outcome(ending, 0) if has_opponent else None,
            }
        )
        if has_opponent:
            results += _rate_seats(db, match_sides, ending, finish, now)
            cards += [(card, finish, match_sides[seat].account_id) for seat, card in played]
    if db.execute(_STORE_ENDING, match_rows).rowcount != len(match_rows):
        return False
    if results:
        db.execute(UPDATE_SEAT, results)
    if cards:
        _INDEX_CARDS.run(db, cards)
    return True


def _is_rated(season: int | None, ending: Ending) -> bool:
    return season is not None and ending.result != ABORTED


def _rate_seats(
    db: Connection, sides: list[Any], ending: Ending, finish: int, now: datetime
) -> list[dict[str, Any]]:
    """Update the players' ratings if the match is rated, and return the new values of its seats."""
    season, changes = sides[0].season_id, None
    left_turns: dict[int, int] = {}
    if _is_rated(season, ending):
        if len(sides) > 2:  # Otherwise nobody is left to play on, and the query is spared.
            departures = db.execute(_DEPARTURES, {"match": sides[0].match_id})
            left_turns = {row.seat: row.turn for row in departures}
        match = FinishedMatch(ending.ranks, ending.result.reason, ending.turns, now, left_turns)
        changes = rating_store.update_ratings(db, season, sides, match, finish)
    return [
        {
            "match": side.match_id,
            "side": seat,
            "finish": finish,
            "game": side.game,
            "season_id": season,
            "reason": ending.result.reason,
            "clock_ms": ending.clocks[seat] if ending.clocks else None,
            "opponent_id": sides[1 - seat].account_id if len(sides) == 2 else None,
            "rank": ending.ranks[seat],
            "left_turn": left_turns.get(seat),
            "outcome": _outcome(ending, seat),
            **rating_store.seat_values(changes[seat] if changes else None),
        }
        for seat, side in enumerate(sides)
    ]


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
    unrated = {"outcome": "void", "rank": rank_of(seats), **rating_store.seat_values(None)}
    db.execute(update(seats).where(seats.c.match_id == match_id).values(unrated))
    if row.rated:
        season = update(seasons).where(seasons.c.id == row.season_id)
        db.execute(season.values(new_voids=seasons.c.new_voids + 1))


def last_finish(db: Connection, before: datetime) -> int:
    """Return the `finish` number of the last match that ended before a time, or 0."""
    query = select(matches.c.finish).where(matches.c.finished_at < before)
    newest_first = query.order_by(matches.c.finished_at.desc(), matches.c.finish.desc())
    return db.scalar(newest_first.limit(1)) or 0
