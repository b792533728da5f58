"""Accounts as an operator looks them up."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import BigInteger, Connection, exists, literal, or_

from duelhall_server.storage.accounts import OWNERS, WITH_OWNERS
from duelhall_server.storage.sanctions import Benching
from duelhall_server.storage.schema import accounts, roster


@dataclass(frozen=True)
class Listed:
    name: str
    kind: str
    role: str
    owner: str | None
    created_at: datetime
    banned: str | None
    """The reason."""

    benched: Benching | None


@dataclass(frozen=True)
class Directory:
    accounts: list[Listed]
    next: str | None


def page(db: Connection, text: str, limit: int, before: int | None) -> Directory:
    """Newest first. `text` is sought in names, owners' names and rosters."""
    query = WITH_OWNERS.where(accounts.c.deleted_at.is_(None))
    if text:
        on_roster = exists().where(
            or_(roster.c.account_id == accounts.c.id, roster.c.account_id == accounts.c.owner_id),
            or_(
                *(
                    c.icontains(text, autoescape=True)
                    for c in roster.c["name", "email", "reference"]
                )
            ),
        )
        names = (table.c.name.icontains(text, autoescape=True) for table in (accounts, OWNERS))
        query = query.where(or_(*names, on_roster))
    if before is not None:
        query = query.where(accounts.c.id < literal(before, BigInteger))
    rows = db.execute(query.order_by(accounts.c.id.desc()).limit(limit + 1)).all()
    listed = []
    for row in rows[:limit]:
        benching = Benching(row.bench_reason, row.benched_until)
        benched = benching if row.bench_reason and benching.holds() else None
        banned = row.ban_reason or row.owner_ban_reason
        listed.append(
            Listed(row.name, row.kind, row.role, row.owner, row.created_at, banned, benched)
        )
    return Directory(listed, str(rows[limit - 1].id) if len(rows) > limit else None)
