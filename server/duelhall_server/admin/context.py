"""An operator at work. Whatever they change is logged, in the transaction that changes it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar

from fastapi import Depends
from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts import operator_log
from duelhall_server.api.dependencies import SignedIn, TheHall
from duelhall_server.core.account import Account

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class AdminContext:
    application: Any
    operator: Account

    def action(self, name: str, subject: Account | str | None, /, **details: Any) -> "Action":
        return Action(self, name, subject, details)


@dataclass(frozen=True)
class Action:
    desk: AdminContext
    name: str
    subject: Account | str | None
    details: dict[str, Any]

    async def write(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        operator = self.desk.operator

        def logged(db: Connection) -> T:
            result = query(db, *args, **kwargs)
            operator_log.record(db, operator.id, self.name, self.subject, self.details)
            return result

        result = await self.desk.application.database.write(logged)
        subject = self.subject.name if isinstance(self.subject, Account) else self.subject or ""
        told = {"operator": operator.name, "action": self.name, "subject": subject}
        log.info("%(operator)s: %(action)s %(subject)s", told, extra={"event": "action", **told})
        return result


async def operators_only(application: TheHall, caller: SignedIn) -> AdminContext:
    if not caller.account.is_operator:
        raise Refusal(
            Code.FORBIDDEN, "this is for operators; `duelhall db operator` makes the first"
        )
    return AdminContext(application, caller.account)


AtDesk = Annotated[AdminContext, Depends(operators_only)]
