"""Refuses hints and reviews that could help a person in a running rated or tournament match.

The person could copy that match's moves into another, and ask about the copy. These checks only
deter, as they cannot see a second account.
"""

from typing import Any

from sqlalchemy import Connection, Select, or_, select

from duelhall_protocol import Code, Refusal
from duelhall_server.db.schema import accounts, matches, seats

_COUNTS = or_(matches.c.season_id.is_not(None), matches.c.tournament.is_not(None))


def check_hint(db: Connection, account_id: int, game_id: str) -> None:
    """Refuse during any such live match, or one of this game by correspondence.

    OpenSpiel has twins of some games, so any live match counts. Correspondence lasts for weeks.
    """
    running = db.execute(_running_for_a_result(account_id))
    if any(match.game == game_id or "days" not in (match.clock or {}) for match in running):
        message = "there are no hints while you are playing a rated or tournament match"
        raise Refusal(Code.FORBIDDEN, message)


def check_review(db: Connection, account_id: int, match_id: str) -> None:
    """Refuse a friendly match that could be a copy: it is of the same game, and began later."""
    friendly = select(matches.c.game, matches.c.started_at).filter_by(id=match_id)
    reviewed = db.execute(friendly.where(matches.c.finish.is_not(None), ~_COUNTS)).first()
    if reviewed is None:
        return
    could_be_copied = matches.c.game == reviewed.game, matches.c.started_at <= reviewed.started_at
    if db.execute(_running_for_a_result(account_id).where(*could_be_copied)).first():
        message = (
            "this review could help in your rated or tournament match of the same game;"
            " ask again when that has ended"
        )
        raise Refusal(Code.FORBIDDEN, message)


def _running_for_a_result(account_id: int) -> Select[Any, Any]:
    """Select a person's running rated and tournament matches. A bot may use any help."""
    own = matches.join(seats).join(accounts, accounts.c.id == seats.c.account_id)
    query = select(matches.c.game, matches.c.clock).select_from(own)
    query = query.where(seats.c.account_id == account_id, accounts.c.kind == "human")
    return query.where(seats.c.finish.is_(None), matches.c.finish.is_(None), _COUNTS)
