"""Queries on who may enter a ladder or a tournament, and on who has entered a ladder."""

from datetime import datetime

from sqlalchemy import Connection, insert, select, update

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts import account_store
from duelhall_server.accounts.roster_store import in_group
from duelhall_server.core.account import Account
from duelhall_server.core.times import utc_now
from duelhall_server.db.schema import accounts, entries, roster
from duelhall_server.ladders.contest import Contest

_ENTERED = entries.c.withdrawn_at.is_(None)
_NOT_DELETED = accounts.c.deleted_at.is_(None)


def check_lists(db: Connection, groups: list[str], names: list[str]) -> None:
    """Refuse an entry list that names an unknown group or account."""
    for group in groups:
        if not db.scalar(select(roster.c.id).where(in_group(group)).limit(1)):
            raise Refusal(Code.NOT_FOUND, f"there is no group {group!r}; import its roster first")
    for name in names:
        account_store.get(db, name)


def admitted(db: Connection, contest: Contest) -> set[int] | None:
    """Return the accounts on a contest's lists, whose bots may enter too. None if anyone may."""
    if not contest.groups and not contest.names:
        return None
    is_named = accounts.c.folded_name.in_([name.lower() for name in contest.names])
    is_member = accounts.c.id.in_(select(roster.c.account_id).where(in_group(*contest.groups)))
    return set(db.scalars(select(accounts.c.id).where(is_named | is_member)))


def not_admitted(db: Connection, contest: Contest, candidates: list[Account]) -> list[Account]:
    """Return those of the candidates that may not enter."""
    if (listed := admitted(db, contest)) is None:
        return []
    return [each for each in candidates if listed.isdisjoint({each.id, each.owner_key})]


def check_admitted(db: Connection, contest: Contest, account: Account) -> None:
    if not_admitted(db, contest, [account]):
        whom = f"the group {' or '.join(contest.groups)}" if contest.groups else "those it names"
        raise Refusal(Code.FORBIDDEN, f"{contest.name} is only for {whom}; ask an operator")


def check_entry_limit(contest: Contest, other_entries: list[str], remedy: str) -> None:
    """Refuse one more entry from an owner who has those others."""
    if (most := contest.entries_per_owner) and len(other_entries) >= most:
        limit = f"the limit on one owner's entries in {contest.name} is {most}"
        raise Refusal(
            Code.FORBIDDEN, f"{limit}, and yours has {', '.join(other_entries)}; {remedy}"
        )


def enter(db: Connection, ladder: Contest, account: Account) -> None:
    """Enter an account in a ladder, unless it is entered already."""
    check_admitted(db, ladder, account)
    other_entries = entries_of_owner(db, ladder.name, account)
    if account.name not in other_entries:
        remedy = f"run that one, or `duelhall bot withdraw NAME --ladder {ladder.name}`"
        check_entry_limit(ladder, other_entries, remedy)
        db.execute(insert(entries).values(ladder=ladder.name, account_id=account.id))


def entries_of_owner(db: Connection, ladder: str, account: Account) -> list[str]:
    """Return the names of the entered bots that have the same owner as the account."""
    # A house bot has no owner, and must still find its own entry.
    owned = (accounts.c.owner_id == account.owner_key) | (accounts.c.id == account.id)
    query = select(accounts.c.name).join(entries).where(entries.c.ladder == ladder, _ENTERED, owned)
    return list(db.scalars(query.where(_NOT_DELETED).order_by(accounts.c.name)))


def check_entered(db: Connection, ladder: Contest, account: Account) -> None:
    """Refuse unless the account is entered in the ladder, and still admitted."""
    check_admitted(db, ladder, account)
    if account.name not in entries_of_owner(db, ladder.name, account):
        raise Refusal(Code.FORBIDDEN, f"{account.name} is not entered in {ladder.name}")


def find_entrant(db: Connection, name: str) -> Account:
    """Return the account of that name, even a deleted one, as it may have a place in the marks."""
    row = db.execute(select(accounts).where(accounts.c.folded_name == name.lower())).first()
    return account_store.as_account(row) if row else account_store.get(db, name)


def withdraw(db: Connection, ladder: str, account: Account) -> None:
    own = update(entries).where(entries.c.ladder == ladder, entries.c.account_id == account.id)
    if not db.execute(own.where(_ENTERED).values(withdrawn_at=utc_now())).rowcount:
        raise Refusal(Code.NOT_FOUND, f"{account.name} is not entered in {ladder}")


def list_entered(db: Connection, ladder: str) -> list[tuple[Account, str | None]]:
    """Return the accounts that are entered, each with its owner's name."""
    query = account_store.WITH_OWNERS.join(entries, entries.c.account_id == accounts.c.id)
    query = query.where(entries.c.ladder == ladder, _ENTERED, _NOT_DELETED)
    rows = db.execute(query.order_by(accounts.c.id))
    return [(account_store.as_account(row), row.owner) for row in rows]


def entries_not_admitted(db: Connection, ladder: Contest) -> list[Account]:
    """Return the bots that are entered, although the ladder's lists do not admit them."""
    query = select(accounts).join(entries).where(entries.c.ladder == ladder.name, _ENTERED)
    rows = db.execute(query.order_by(accounts.c.id))
    return not_admitted(db, ladder, [account_store.as_account(row) for row in rows])


def latest_entries(
    db: Connection, ladder: str, moment: datetime
) -> dict[int, tuple[datetime, datetime | None]]:
    """Return when each account had last entered by then, and when it was withdrawn, if it was."""
    so_far = select(entries).where(entries.c.ladder == ladder, entries.c.entered_at <= moment)
    return {
        account_id: (entered_at, left_at if left_at and left_at <= moment else None)
        for _, account_id, entered_at, left_at in db.execute(so_far.order_by(entries.c.entered_at))
    }
