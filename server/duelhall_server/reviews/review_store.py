"""Writes and reads the stored reviews."""

from sqlalchemy import Connection, exists, insert, select

from duelhall_server.db.schema import matches, reviews, seats
from duelhall_server.reviews.secrecy import StoredReview


def save(db: Connection, match_id: str, review: StoredReview) -> None:
    """Store a review, unless the match has one, or has been pruned meanwhile."""
    is_pruned = select(matches.c.pruned).where(matches.c.id == match_id)
    if not db.scalar(is_pruned) and not is_stored(db, match_id):
        db.execute(insert(reviews).values(match_id=match_id, estimates=review.model_dump()))


def is_stored(db: Connection, match_id: str) -> bool:
    return bool(db.scalar(select(exists().where(reviews.c.match_id == match_id))))


def load(db: Connection, match_id: str) -> StoredReview | None:
    document = db.scalar(select(reviews.c.estimates).where(reviews.c.match_id == match_id))
    return None if document is None else StoredReview.model_validate(document)


def reviewed_seats(db: Connection, account_id: int) -> list[tuple[str, int]]:
    """Return the match and the seat of each of an account's matches that has a review."""
    query = select(seats.c.match_id, seats.c.seat).where(seats.c.account_id == account_id)
    query = query.join(reviews, reviews.c.match_id == seats.c.match_id)
    return [(match, seat) for match, seat in db.execute(query.order_by(seats.c.finish))]
