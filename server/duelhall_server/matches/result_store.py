"""All that a match's result changes: its place in the history, and its players' ratings."""

import reprlib
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, select, update

from duelhall_protocol import Code, Refusal
from duelhall_server.core.times import utc_now
from duelhall_server.db.bulk import Bulk
from duelhall_server.db.engine import lock_writes
from duelhall_server.db.schema import accounts, matches, seasons, seats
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
    .add_columns(rating_store.OWNER)
    .select_from(seats.join(matches).join(accounts))
    .where(matches.c.id.in_(bindparam("matches")))
    .order_by(seats.c.seat)
)
_CLOSE = update(matches).where(
    matches.c.id == bindparam("match"),
    matches.c.epoch == bindparam("held"),
    matches.c.finish.is_(None),
)
_INDEX_CARDS = Bulk(
    "INSERT INTO cards_played (card, finish, account_id) SELECT {card}, {finish}, {by} FROM {rows}",
    card="text",
    finish="bigint",
    by="int",
)


def close(db: Connection, additions: Sequence[LogAppend]) -> bool:
    """Stores their endings. False, and to be rolled back, if any match is no longer held."""
    lock_writes(db)
    now = utc_now()
    latest, latest_at = db.execute(_LATEST).first() or (0, now)
    # Never before the last, even if the clock steps back: dates then follow `finish`.
    now = max(now, latest_at)
    sides: defaultdict[str, list[Any]] = defaultdict(list)
    for side in db.execute(_SIDES, {"matches": [each.match for each in additions]}):
        sides[side.match_id].append(side)
    closings, results, cards = [], [], []
    for finish, (match_id, epoch, _, ending, played) in enumerate(additions, latest + 1):
        assert ending
        own = sides[match_id]
        is_contest = len(own) == 2
        closings.append(
            {
                "match": match_id,
                "held": epoch,
                "finish": finish,
                "finished_at": now,
                "winner": ending.result.winner,
                "reason": ending.result.reason,
                "turns": ending.turns,
                "checksum": ending.checksum,
                "rated": is_contest and _is_rated(own[0].season_id, ending),
                "outcome": outcome(ending, 0) if is_contest else None,
            }
        )
        if is_contest:
            results += _settle_seats(db, own, ending, finish, now)
            cards += [(card, finish, own[seat].account_id) for seat, card in played]
    if db.execute(_CLOSE, closings).rowcount != len(closings):
        return False
    if results:
        db.execute(UPDATE_SEAT, results)
    if cards:
        _INDEX_CARDS.run(db, cards)
    return True


def _is_rated(season: int | None, ending: Ending) -> bool:
    return season is not None and ending.result != ABORTED


def _settle_seats(
    db: Connection, sides: list[Any], ending: Ending, finish: int, now: datetime
) -> list[dict[str, Any]]:
    """Moves the ratings, and returns the changes to the seats."""
    season, changes = sides[0].season_id, None
    if _is_rated(season, ending):
        match = FinishedMatch(*ending.result, ending.turns, now)
        changes = rating_store.rate(db, season, sides, match, finish)
    return [
        {
            "match": side.match_id,
            "side": seat,
            "finish": finish,
            "game": side.game,
            "season_id": season,
            "reason": ending.result.reason,
            "clock_ms": ending.clocks[seat] if ending.clocks else None,
            "opponent_id": sides[1 - seat].account_id,
            "outcome": outcome(ending, seat),
            **rating_store.seat_values(changes[seat] if changes else None),
        }
        for seat, side in enumerate(sides)
    ]


def outcome(ending: Ending, seat: int) -> str:
    if ending.result.winner is None:
        return "aborted" if ending.result == ABORTED else "draw"
    return "win" if ending.result.winner == seat else "loss"


def void(db: Connection, match_id: str) -> None:
    """Keeps the record, and takes the result out of all counts. `recounts` mends the ratings."""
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
    unrated = {"outcome": "void", **rating_store.seat_values(None)}
    db.execute(update(seats).where(seats.c.match_id == match_id).values(unrated))
    if row.rated:
        season = update(seasons).where(seasons.c.id == row.season_id)
        db.execute(season.values(new_voids=seasons.c.new_voids + 1))


def last_finish(db: Connection, before: datetime) -> int:
    query = select(matches.c.finish).where(matches.c.finished_at < before)
    newest_first = query.order_by(matches.c.finished_at.desc(), matches.c.finish.desc())
    return db.scalar(newest_first.limit(1)) or 0
