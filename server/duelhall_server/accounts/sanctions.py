"""Queries on bans, which shut an account out, and benchings, which keep a bot off ladders."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select, update

from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import accounts, actions


@dataclass(frozen=True)
class Benching:
    """Why no ladder pairs a bot, and until when. Without a time it lasts until it is lifted."""

    reason: str
    until: datetime | None

    def is_active(self) -> bool:
        return self.until is None or utc_now() < self.until


def ban(db: Connection, account_id: int, reason: str | None) -> None:
    """Ban an account for a reason, or with None lift its ban."""
    db.execute(update(accounts).where(accounts.c.id == account_id).values(ban_reason=reason))


def banned_at(db: Connection, moment: datetime) -> set[int]:
    """Return the accounts that were under a ban at a past moment, from the operators' log."""
    query = select(actions).where(
        actions.c.action.in_(["ban", "unban"]), actions.c.done_at < moment
    )
    latest = {row.account_id: row.action for row in db.execute(query.order_by(actions.c.id))}
    return {account_id for account_id, action in latest.items() if action == "ban"}


def bench(db: Connection, account_id: int, benching: Benching | None) -> None:
    reason, until = (benching.reason, benching.until) if benching else (None, None)
    own = update(accounts).where(accounts.c.id == account_id)
    db.execute(own.values(bench_reason=reason, benched_until=until))


def list_benched(db: Connection) -> dict[int, Benching]:
    """Return the benchings that are still active, by account."""
    rows = db.execute(select(accounts).where(accounts.c.bench_reason.is_not(None)))
    found = {row.id: Benching(row.bench_reason, row.benched_until) for row in rows}
    return {account_id: benching for account_id, benching in found.items() if benching.is_active()}
