"""Finds accounts for an operator, by their own names or by what a roster says of them."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Connection, Row, func, literal, or_, select

from duelhall_server.accounts import account_store
from duelhall_server.accounts.account_store import ACTIVE, OWNERS, WITH_OWNERS
from duelhall_server.accounts.sanctions import Benching
from duelhall_server.db.schema import accounts, roster


@dataclass(frozen=True)
class AccountRow:
    name: str
    kind: str
    role: str
    owner: str | None
    created_at: datetime
    banned: str | None
    """The reason for its ban, or null."""

    owner_banned: bool
    """Whether it is a bot that its owner's ban shuts out."""

    benched: Benching | None
    hosted: bool
    roster_name: str | None
    """Who the person, or the bot's owner, is on a roster."""


@dataclass(frozen=True)
class AccountPage:
    accounts: list[AccountRow]
    next: str | None


def page(db: Connection, text: str, limit: int, before: int | None) -> AccountPage:
    """Return accounts, newest first, with `text` in their name, owner's name or roster entry."""
    query = (
        ACTIVE.where(_named_like(text) | _with_their_bots(_find_on_rosters(db, text)))
        if text
        else ACTIVE
    )
    if before is not None:
        query = query.where(accounts.c.id < literal(before, BigInteger))
    rows = db.execute(query.order_by(accounts.c.id.desc()).limit(limit + 1)).all()
    return AccountPage(
        _to_rows(db, rows[:limit]), str(rows[limit - 1].id) if rows[limit:] else None
    )


def get(db: Connection, account_id: int) -> AccountRow:
    return _to_rows(db, db.execute(WITH_OWNERS.where(accounts.c.id == account_id)).all())[0]


def players_like(db: Connection, text: str) -> list[int]:
    """Return the accounts whose matches a search for `text` should show, with their bots.

    An account's whole name means that account alone, so `bot1` does not bring in `bot10`.
    """
    if exact := account_store.find_id(db, text):
        fits = _with_their_bots({exact, *_find_on_rosters(db, text, whole_words=True)})
    else:
        fits = _named_like(text) | _with_their_bots(_find_on_rosters(db, text))
    query = select(accounts.c.id).outerjoin(OWNERS, OWNERS.c.id == accounts.c.owner_id)
    return list(db.scalars(query.where(fits)))


def roster_names(db: Connection, names: Collection[str]) -> dict[str, str]:
    """Return who each account, or its owner, is on a roster. The latest entry counts."""
    person = func.coalesce(accounts.c.owner_id, accounts.c.id)
    query = select(accounts.c.name, *roster.c["name", "email", "reference"])
    query = query.join_from(accounts, roster, roster.c.account_id == person)
    rows = db.execute(query.where(accounts.c.name.in_(names)).order_by(roster.c.id))
    return {account: name or email or reference for account, name, email, reference in rows}


def _to_rows(db: Connection, rows: Sequence[Row[*tuple[Any, ...]]]) -> list[AccountRow]:
    people, listed = roster_names(db, [row.name for row in rows]), []
    hosted = account_store.hosted_ids(db)
    for row in rows:
        benching = Benching(row.bench_reason, row.benched_until)
        listed.append(
            AccountRow(
                *(row.name, row.kind, row.role, row.owner, row.created_at),
                banned=row.owner_ban_reason or row.ban_reason,
                owner_banned=row.owner_ban_reason is not None,
                benched=benching if row.bench_reason and benching.is_active() else None,
                hosted=row.id in hosted,
                roster_name=people.get(row.name),
            )
        )
    return listed


def _named_like(text: str) -> ColumnElement[bool]:
    return or_(*(table.c.name.icontains(text, autoescape=True) for table in (accounts, OWNERS)))


def _with_their_bots(people: set[int]) -> ColumnElement[bool]:
    return accounts.c.id.in_(people) | accounts.c.owner_id.in_(people)


def _find_on_rosters(db: Connection, text: str, *, whole_words: bool = False) -> set[int]:
    """Return the accounts whose roster entry has every word of `text`, in any order.

    This is not done in SQL, as SQLite ignores the case of ASCII letters only.
    """
    wanted, found = _words(text), set()
    query = select(*roster.c["account_id", "name", "email", "reference"])
    for account_id, *fields in db.execute(query.where(roster.c.account_id.is_not(None))):
        words = _words(" ".join(fields))
        held = words if whole_words else " ".join(words)
        if wanted and all(word in held for word in wanted):
            found.add(account_id)
    return found


def _words(text: str) -> list[str]:
    """Split text into words in lower case, without accents or commas."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace(",", " "))
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).split()
