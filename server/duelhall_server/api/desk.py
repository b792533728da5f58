"""An operator at work. Whatever they change is logged, in the transaction that changes it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar

from fastapi import Depends
from sqlalchemy import Connection

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.account import Account
from duelhall_server.api.callers import SignedIn, TheHall
from duelhall_server.hall import Hall
from duelhall_server.storage import actions

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Desk:
    hall: Hall
    operator: Account

    def action(self, name: str, subject: Account | str | None, /, **details: Any) -> "Action":
        return Action(self, name, subject, details)


@dataclass(frozen=True)
class Action:
    desk: Desk
    name: str
    subject: Account | str | None
    details: dict[str, Any]

    async def write(
        self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        operator = self.desk.operator

        def logged(db: Connection) -> T:
            result = query(db, *args, **kwargs)
            actions.record(db, operator.id, self.name, self.subject, self.details)
            return result

        result = await self.desk.hall.database.write(logged)
        subject = self.subject.name if isinstance(self.subject, Account) else self.subject or ""
        told = {"operator": operator.name, "action": self.name, "subject": subject}
        log.info("%(operator)s: %(action)s %(subject)s", told, extra={"event": "action", **told})
        return result


async def operators_only(hall: TheHall, caller: SignedIn) -> Desk:
    if not caller.account.is_operator:
        raise Refusal(
            Code.FORBIDDEN, "this is for operators; `duelhall db operator` makes the first"
        )
    return Desk(hall, caller.account)


AtDesk = Annotated[Desk, Depends(operators_only)]
