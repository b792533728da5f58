"""Finds who has played in a season, and which of them its standings list.

Once a season is over, a ban or a deletion changes nothing in it. Only an operator who withdraws a
bot, takes a person off the roster or lifts a ban can change who is listed.
"""

from datetime import datetime

from sqlalchemy import Connection, select

from duelhall_server.accounts import sanctions
from duelhall_server.accounts.account_store import WITH_OWNERS, ban_message_of
from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import accounts, ratings, seasons
from duelhall_server.ladders import entry_store, ladder_store
from duelhall_server.ratings.season_results import Participant


def over_at(db: Connection, season: int, until: datetime | None) -> datetime | None:
    """Return when the season ended, or `until` if that is earlier. None while both lie ahead."""
    row = db.execute(select(seasons).where(seasons.c.id == season)).one()
    end = row.deadline or row.ended_at or ladder_store.of_season(db, season).ends_at
    return min((moment for moment in (end, until) if moment and moment <= utc_now()), default=None)


def participants(db: Connection, season: int, until: datetime | None) -> dict[int, Participant]:
    """Return everyone who has a rating in the season, by account."""
    ladder, now = ladder_store.of_season(db, season), utc_now()
    ended_at = db.scalar(select(seasons.c.ended_at).where(seasons.c.id == season))
    over = over_at(db, season, until)
    banned_then = sanctions.banned_at(db, over) if over else None
    # The entry lists apply to the current season only. Starting it withdrew whom they barred.
    admitted = None if ended_at else entry_store.admitted(db, ladder)
    latest = entry_store.latest_entries(db, ladder.name, min(filter(None, (ended_at, until, now))))
    rated = select(ratings.c.account_id).where(ratings.c.season_id == season)
    found = {}
    for row in db.execute(WITH_OWNERS.where(accounts.c.id.in_(rated))):
        own = {row.id, row.owner_id}
        entered_at, left_at = latest.get(row.id, (None, None))
        if row.deleted_at and not (over and over < row.deleted_at):
            left_at = left_at or row.deleted_at
        is_banned = ban_message_of(row) and (banned_then is None or own & banned_then)
        is_admitted = admitted is None or bool(own & admitted)
        found[row.id] = Participant(
            *(row.id, row.name, row.kind, row.owner, row.owner_id or row.id),
            is_listed=is_admitted and not (is_banned or left_at),
            entered_at=entered_at,
            left_at=left_at,
        )
    return found
