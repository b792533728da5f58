"""Bans and benchings."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select, update

from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import accounts, actions


@dataclass(frozen=True)
class Benching:
    reason: str
    until: datetime | None

    def holds(self) -> bool:
        return self.until is None or utc_now() < self.until


def ban(db: Connection, account_id: int, reason: str | None) -> None:
    """Without a reason, lifts it."""
    db.execute(update(accounts).where(accounts.c.id == account_id).values(ban_reason=reason))


def banned_at(db: Connection, moment: datetime) -> set[int]:
    """Returns the accounts that were under a ban at a past moment, from the operators' log."""
    query = select(actions).where(
        actions.c.action.in_(["ban", "unban"]), actions.c.done_at < moment
    )
    latest = {row.account_id: row.action for row in db.execute(query.order_by(actions.c.id))}
    return {account_id for account_id, action in latest.items() if action == "ban"}


def bench(db: Connection, account_id: int, benching: Benching | None) -> None:
    reason, until = (benching.reason, benching.until) if benching else (None, None)
    own = update(accounts).where(accounts.c.id == account_id)
    db.execute(own.values(bench_reason=reason, benched_until=until))


def benched(db: Connection) -> dict[int, Benching]:
    rows = db.execute(select(accounts).where(accounts.c.bench_reason.is_not(None)))
    found = {row.id: Benching(row.bench_reason, row.benched_until) for row in rows}
    return {account_id: benching for account_id, benching in found.items() if benching.holds()}
