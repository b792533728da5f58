"""Stores the draw offers of running matches. `match_store` reads them back with the log."""

from collections.abc import Sequence

from msgspec import to_builtins
from sqlalchemy import Connection, update

from duelhall_server.db.schema import matches
from duelhall_server.matches.match import Match
from duelhall_server.matches.match_store import taken_over_refusal


def save(db: Connection, changed: Sequence[Match]) -> list[bool]:
    """Store each match's offers, and return True for each. Refuses if one has been taken over."""
    for match in changed:
        owned = update(matches).where(
            matches.c.id == match.setup.id, matches.c.epoch == match.epoch
        )
        if not db.execute(owned.values(draw_offers=to_builtins(match.draw_offers))).rowcount:
            raise taken_over_refusal()
    return [True] * len(changed)
