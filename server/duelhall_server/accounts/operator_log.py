"""Queries on the log of what operators have done."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import BigInteger, Connection, insert, literal, select

from duelhall_server.accounts.operator_log_text import sentence
from duelhall_server.core.account import Account
from duelhall_server.db.schema import accounts, actions


@dataclass(frozen=True)
class Action:
    done_at: datetime
    operator: str | None
    """Null for the server itself, and for a command that was run on the database."""

    action: str
    subject: str | None
    details: dict[str, Any]
    sentence: str
    """The entry as a sentence, without its time."""


@dataclass(frozen=True)
class Actions:
    actions: list[Action]
    next: str | None


def record(
    db: Connection,
    operator_id: int | None,
    action: str,
    subject: Account | str | None,
    details: dict[str, Any],
) -> None:
    """Add an entry. The operator is None for the server itself and for `duelhall db` commands."""
    about = {"account_id": subject.id} if isinstance(subject, Account) else {"subject": subject}
    what = {"action": action, "details": to_jsonable_python(details)}
    db.execute(insert(actions).values(operator_id=operator_id, **what, **about))


def page(db: Connection, limit: int, before: int | None) -> Actions:
    """Return up to `limit` entries, newest first, from before the id `before`."""
    operators = accounts.alias()
    query = (
        select(actions, operators.c.name.label("operator"), accounts.c.name)
        .outerjoin(operators, operators.c.id == actions.c.operator_id)
        .outerjoin(accounts, accounts.c.id == actions.c.account_id)
    )
    if before is not None:
        query = query.where(actions.c.id < literal(before, BigInteger))
    rows = db.execute(query.order_by(actions.c.id.desc()).limit(limit + 1)).all()
    listed = []
    for row in rows[:limit]:
        entry = (row.operator, row.action, row.name or row.subject, row.details)
        listed.append(Action(row.done_at, *entry, sentence=sentence(*entry)))
    return Actions(listed, str(rows[limit - 1].id) if len(rows) > limit else None)
