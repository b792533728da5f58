"""Queries on the tokens with which runners sign in. Only their hashes are stored."""

import reprlib
import secrets
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts import operator_log
from duelhall_server.accounts.token_store import hash_token
from duelhall_server.core.ids import new_id
from duelhall_server.db.schema import runner_tokens, runners
from duelhall_server.hosting import runner_store

PREFIX = "dhr_"


@dataclass(frozen=True)
class NewRunnerToken:
    """A new token. This is the only time that its text is shown."""

    id: str
    name: str
    token: str = field(repr=False)


@dataclass(frozen=True)
class RunnerToken:
    id: str
    name: str
    created_at: datetime
    last_seen_at: datetime | None


class RunnerBearer(NamedTuple):
    """The valid runner token of a request."""

    token_id: str
    token: str


def issue(db: Connection, name: str) -> NewRunnerToken:
    issued = NewRunnerToken(new_id(), name, PREFIX + secrets.token_urlsafe(32))
    db.execute(insert(runner_tokens).values(id=issued.id, name=name, hash=hash_token(issued.token)))
    return issued


def provide_runner_token(db: Connection, name: str, kept: str | None = None) -> str:
    """Return a valid token to a command that has opened the database itself.

    That is `kept`, if it still works. Otherwise a new token replaces all those of that name. A
    runner that had one of those and never gave its work back is taken to have died.
    """
    if kept and authenticate(db, kept):
        return kept
    for token_id in db.scalars(select(runner_tokens.c.id).filter_by(name=name)).all():
        revoke(db, token_id, has_died=True)
    operator_log.record(db, None, "provide runner token", name, {})
    return issue(db, name).token


def authenticate(db: Connection, token: str) -> RunnerBearer | None:
    token_id = db.scalar(select(runner_tokens.c.id).filter_by(hash=hash_token(token)))
    return RunnerBearer(token_id, token) if token_id else None


def list_all(db: Connection) -> list[RunnerToken]:
    """Return the tokens, oldest first."""
    query = select(*runner_tokens.c["id", "name", "created_at", "used_at"])
    return [RunnerToken(*row) for row in db.execute(query.order_by(runner_tokens.c.created_at))]


def name_of(db: Connection, token_id: str) -> str:
    """Return a token's name, or refuse as not found."""
    name: str | None = db.scalar(select(runner_tokens.c.name).filter_by(id=token_id))
    if name is None:
        raise Refusal(Code.NOT_FOUND, f"there is no runner token {reprlib.repr(token_id)}")
    return name


def revoke(db: Connection, token_id: str, *, has_died: bool = False) -> None:
    """Delete a token, and take all their work from the runners that use it."""
    for runner_id in db.scalars(select(runners.c.id).filter_by(token_id=token_id)).all():
        runner_store.remove(db, runner_id, has_died=has_died)
    db.execute(delete(runner_tokens).filter_by(id=token_id))
