"""Queries on accounts."""

import reprlib
from typing import Any, Literal

from sqlalchemy import Connection, Row, insert, select, update

from duelhall_protocol import Code, Refusal
from duelhall_server.core.account import Account
from duelhall_server.db.errors import NameTakenError
from duelhall_server.db.schema import accounts, hosted_bots

OWNERS = accounts.alias("owners")
WITH_OWNERS = select(
    accounts, OWNERS.c.name.label("owner"), OWNERS.c.ban_reason.label("owner_ban_reason")
).outerjoin(OWNERS, OWNERS.c.id == accounts.c.owner_id)
ACTIVE = WITH_OWNERS.where(accounts.c.deleted_at.is_(None))
HOSTED_IDS = select(hosted_bots.c.account_id).where(
    hosted_bots.c.live_id.is_not(None), ~hosted_bots.c.paused
)
"""The bots that runners are to play: those that have a live version and are not paused."""


def as_account(row: Row[*tuple[Any, ...]]) -> Account:
    return Account(row.id, row.name, row.kind, row.owner_id, row.guest, row.role == "operator")


def ban_message_of(row: Row[*tuple[Any, ...]]) -> str | None:
    """Return what a banned account is told, or None. A person's ban holds for their bots too."""
    reason = row.ban_reason or row.owner_ban_reason
    return f"this account is banned: {reason}" if reason else None


def create(
    db: Connection,
    name: str,
    kind: Literal["human", "bot"],
    *,
    role: str = "player",
    owner_id: int | None = None,
    password_hash: str | None = None,
    guest: bool = False,
) -> Account:
    check_free(db, name)
    row = db.execute(
        insert(accounts).returning(accounts),
        {
            "name": name,
            "folded_name": name.lower(),
            "kind": kind,
            "role": role,
            "owner_id": owner_id,
            "password_hash": password_hash,
            "guest": guest,
        },
    ).one()
    return as_account(row)


def register_guest(db: Connection, account_id: int, name: str, password_hash: str) -> Account:
    """Turn a guest into a registered account, which keeps its decks, settings and history."""
    check_free(db, name)
    guest = update(accounts).where(accounts.c.id == account_id, accounts.c.guest)
    member = guest.values(
        name=name, folded_name=name.lower(), password_hash=password_hash, guest=False
    )
    row = db.execute(member.returning(accounts)).first()
    if row is None:
        raise Refusal(Code.FORBIDDEN, "this account is registered already")
    return as_account(row)


def is_free(db: Connection, name: str) -> bool:
    return db.scalar(select(accounts.c.id).where(accounts.c.folded_name == name.lower())) is None


def check_free(db: Connection, name: str) -> None:
    if not is_free(db, name):
        raise NameTakenError(f"the name {name} is taken; choose another")


def find(db: Connection, name: str) -> Account | None:
    """Return the account of that name, in any case, unless it has been deleted."""
    row = db.execute(ACTIVE.where(accounts.c.folded_name == name.lower())).first()
    return as_account(row) if row else None


def get(db: Connection, name: str) -> Account:
    """Return the account of that name, or refuse as not found."""
    if account := find(db, name):
        return account
    raise Refusal(Code.NOT_FOUND, f"there is no account {reprlib.repr(name)}")


def ban_message(db: Connection, account_id: int) -> str | None:
    return ban_message_of(db.execute(WITH_OWNERS.where(accounts.c.id == account_id)).one())


def set_password(db: Connection, account_id: int, password_hash: str) -> None:
    own = update(accounts).where(accounts.c.id == account_id)
    db.execute(own.values(password_hash=password_hash))


def set_role(db: Connection, account_id: int, role: Literal["player", "operator"]) -> None:
    db.execute(update(accounts).where(accounts.c.id == account_id).values(role=role))


def find_with_password(db: Connection, name: str) -> tuple[Account, str] | None:
    """Return the account of that name with its password's hash, if it has a password."""
    row = db.execute(ACTIVE.where(accounts.c.folded_name == name.lower())).first()
    return (as_account(row), row.password_hash) if row and row.password_hash else None


def bots_of(db: Connection, owner_id: int) -> list[Account]:
    rows = db.execute(ACTIVE.where(accounts.c.owner_id == owner_id).order_by(accounts.c.id))
    return [as_account(row) for row in rows]


def with_bots(db: Connection, account: Account) -> list[Account]:
    """Return the account, followed by the bots that it owns."""
    return [account, *bots_of(db, account.id)]


def hosted_ids(db: Connection) -> set[int]:
    return set(db.scalars(HOSTED_IDS))


def is_hosted(db: Connection, account_id: int) -> bool:
    return db.scalar(HOSTED_IDS.where(hosted_bots.c.account_id == account_id)) is not None


def find_id(db: Connection, name: str) -> int | None:
    """Return the id of the account of that name, even a deleted one."""
    found: int | None = db.scalar(select(accounts.c.id).filter_by(folded_name=name.lower()))
    return found
