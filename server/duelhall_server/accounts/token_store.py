"""Queries on bearer tokens. Only their hashes are stored.

A *play token* lets a runner play as a hosted bot. It is not one of the account's own tokens, so its
owner can neither list nor revoke it.
"""

import hashlib
import secrets
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, func, insert, select, update

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.account_store import ACTIVE, as_account, ban_message_of
from duelhall_server.core.account import Account
from duelhall_server.core.ids import new_id
from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import accounts, tokens

LAST_USE = func.coalesce(tokens.c.used_at, tokens.c.created_at)

_NOT_REVOKED = tokens.c.revoked_at.is_(None)
_OWN = _NOT_REVOKED & tokens.c.runner_id.is_(None)
_BEARERS = (
    ACTIVE.add_columns(tokens.c.id.label("token_id"), LAST_USE.label("used_at"), tokens.c.runner_id)
    .join(tokens, tokens.c.account_id == accounts.c.id)
    .where(_NOT_REVOKED)
)
_BEARERS_BY_HASH = _BEARERS.add_columns(tokens.c.hash).where(tokens.c.hash.in_(bindparam("hashes")))

BATCH_SIZE = 1000  # Both databases limit the parameters of a statement.


@dataclass(frozen=True)
class IssuedToken:
    """A new token. This is the only time that the server has its text."""

    id: str
    token: str = field(repr=False)


@dataclass(frozen=True)
class ActiveToken:
    id: str
    created_at: datetime


class Bearer(NamedTuple):
    """The holder of a valid token."""

    account: Account
    token_id: str
    used_at: datetime
    """When the token was last recorded as used."""

    is_runner: bool
    """Whether it is a play token."""

    @property
    def limit_key(self) -> str:
        """Whom its requests count against. An owner must not be able to use up a runner's share."""
        return f"{'hosted' if self.is_runner else 'account'} {self.account.id}"


def issue(db: Connection, account_id: int) -> IssuedToken:
    # The prefix keeps a token from ever looking like a command's flag.
    issued = IssuedToken(new_id(), "dh_" + secrets.token_urlsafe(32))
    row = {"id": issued.id, "account_id": account_id, "hash": hash_token(issued.token)}
    db.execute(insert(tokens).values(row))
    return issued


def authenticate(db: Connection, hashes: list[str], max_idle: timedelta) -> list[Bearer | Refusal]:
    """Return for each hash of a token who holds it, or why it is refused.

    It takes at most `BATCH_SIZE` of them.
    """
    rows = {row.hash: row for row in db.execute(_BEARERS_BY_HASH, {"hashes": hashes})}
    lapses_before = utc_now() - max_idle
    return [_as_bearer(rows.get(each), lapses_before) for each in hashes]


def _as_bearer(row: Row[Any] | None, lapses_before: datetime) -> Bearer | Refusal:
    if row is None:
        message = "this token is unknown or revoked; sign in again, or give the bot a new one"
        return Refusal(Code.UNAUTHORIZED, message)
    if ban := ban_message_of(row):
        return Refusal(Code.UNAUTHORIZED, ban)
    if row.kind != "bot" and row.used_at < lapses_before:
        message = f"this sign-in has lapsed, as it was last used on {row.used_at:%Y-%m-%d}"
        return Refusal(Code.UNAUTHORIZED, f"{message}; sign in again")
    return Bearer(as_account(row), row.token_id, row.used_at, row.runner_id is not None)


def record_use(db: Connection, token_ids: list[str]) -> None:
    for start in range(0, len(token_ids), BATCH_SIZE):
        used = update(tokens).where(tokens.c.id.in_(token_ids[start : start + BATCH_SIZE]))
        db.execute(used.values(used_at=utc_now()))


def filter_valid(db: Connection, token_ids: list[str]) -> set[str]:
    """Return those of the tokens that would still be accepted."""
    return {
        row.token_id
        for start in range(0, len(token_ids), BATCH_SIZE)
        for row in db.execute(
            _BEARERS.where(tokens.c.id.in_(token_ids[start : start + BATCH_SIZE]))
        )
        if not ban_message_of(row)
    }


def list_active(db: Connection, account_id: int) -> list[ActiveToken]:
    """Return an account's tokens that have not been revoked, oldest first."""
    query = select(tokens).where(tokens.c.account_id == account_id, _OWN)
    rows = db.execute(query.order_by(tokens.c.created_at))
    return [ActiveToken(row.id, row.created_at) for row in rows]


def revoke(db: Connection, account_id: int, token_id: str | None, keep: str = "") -> list[str]:
    """Revoke one token, or with None all but `keep`. Return the ids of those revoked."""
    query = update(tokens).where(tokens.c.account_id == account_id, tokens.c.id != keep, _OWN)
    if token_id is not None:
        query = query.where(tokens.c.id == token_id)
    return list(db.scalars(query.values(revoked_at=utc_now()).returning(tokens.c.id)))


def hash_token(token: str) -> str:
    # 256 random bits cannot be guessed, so they need no slow hash.
    return hashlib.sha256(token.encode()).hexdigest()
