"""Operators: how their changes are logged, and how the first one is appointed."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection

from duelhall_protocol import DuelhallError
from duelhall_server.accounts import account_store, operator_log, sanctions, token_store
from duelhall_server.accounts.names import check_not_reserved
from duelhall_server.core.account import Account
from duelhall_server.db.database import Database

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class AdminContext:
    """The operator who is making a request. Every change of theirs goes through `action`."""

    database: Database
    operator: Account

    def action(self, name: str, subject: Account | str | None, /, **details: Any) -> "LoggedWrite":
        """Describe a change for the operators' log. Call `write` on the result to make it."""
        return LoggedWrite(self, name, subject, details)


@dataclass(frozen=True)
class LoggedWrite:
    context: AdminContext
    name: str
    subject: Account | str | None
    details: dict[str, Any]

    async def write(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a query and add its entry to the operators' log, in one transaction."""
        operator = self.context.operator

        def logged(db: Connection) -> T:
            result = query(db, *args, **kwargs)
            operator_log.record(db, operator.id, self.name, self.subject, self.details)
            return result

        result = await self.context.database.write(logged)
        subject = self.subject.name if isinstance(self.subject, Account) else self.subject or ""
        fields = {"operator": operator.name, "action": self.name, "subject": subject}
        log.info(
            "%(operator)s: %(action)s %(subject)s", fields, extra={"event": "action", **fields}
        )
        return result


def appoint(db: Connection, name: str, password_hash: str) -> bool:
    """Make an account an operator, for `duelhall db operator`. Return whether it is new.

    An existing account gets this password and loses its tokens, as a stranger may have registered
    the name in the hope of becoming an operator.
    """
    check_not_reserved(name)
    found = account_store.find(db, name)
    account = found or account_store.create(db, name, "human")
    if account.kind == "bot":
        raise DuelhallError(f"{name} is a bot, and an operator is a person")
    account_store.set_password(db, account.id, password_hash)
    account_store.set_role(db, account.id, "operator")
    sanctions.ban(db, account.id, None)
    token_store.revoke(db, account.id, None)
    operator_log.record(db, None, "appoint operator", account, {})
    return found is None
