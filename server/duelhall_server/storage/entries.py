"""Who may enter a ladder or a tournament, and who is on a ladder."""

from datetime import datetime

from sqlalchemy import Connection, insert, select, update

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.account import Account
from duelhall_server.contest import Contest
from duelhall_server.storage import accounts as stored_accounts
from duelhall_server.storage.schema import accounts, entries, roster, utc_now

_ENTERED = entries.c.withdrawn_at.is_(None)


def check_lists(db: Connection, groups: list[str], names: list[str]) -> None:
    """A slip of the keys would shut someone out in silence."""
    for group in groups:
        if not db.scalar(select(roster.c.id).where(roster.c.group_name == group).limit(1)):
            raise Refusal(Code.NOT_FOUND, f"there is no group {group!r}; import its roster first")
    for name in names:
        stored_accounts.get(db, name)


def admits(db: Connection, contest: Contest, account: Account) -> bool:
    if not contest.groups and not contest.names:
        return True
    own = {account.id, account.family}
    names = db.scalars(select(accounts.c.folded_name).where(accounts.c.id.in_(own)))
    groups = db.scalars(select(roster.c.group_name).where(roster.c.account_id.in_(own)))
    is_named = not {name.lower() for name in contest.names}.isdisjoint(names.all())
    return not set(contest.groups).isdisjoint(groups.all()) or is_named


def check_admitted(db: Connection, contest: Contest, account: Account) -> None:
    if not admits(db, contest, account):
        whom = f"the group {' or '.join(contest.groups)}" if contest.groups else "those it names"
        raise Refusal(Code.FORBIDDEN, f"{contest.name} is only for {whom}; ask an operator")


def check_room(contest: Contest, siblings: list[str], remedy: str) -> None:
    """`siblings` are the owner's other entries."""
    if (most := contest.entries_per_owner) and len(siblings) >= most:
        limit = f"the limit on one owner's entries in {contest.name} is {most}"
        raise Refusal(Code.FORBIDDEN, f"{limit}, and yours has {', '.join(siblings)}; {remedy}")


def enter(db: Connection, ladder: Contest, account: Account) -> None:
    check_admitted(db, ladder, account)
    here = entries.c.ladder == ladder.name
    # A house bot has no owner, and must still find its own entry.
    owned = (accounts.c.owner_id == account.family) | (accounts.c.id == account.id)
    family = select(accounts.c.name).join(entries).where(here, _ENTERED, owned)
    siblings = list(db.scalars(family.order_by(accounts.c.name)))
    if account.name not in siblings:
        remedy = f"run that one, or `duelhall bot withdraw NAME --ladder {ladder.name}`"
        check_room(ladder, siblings, remedy)
        db.execute(insert(entries).values(ladder=ladder.name, account_id=account.id))


def withdraw(db: Connection, ladder: str, account: Account) -> None:
    own = update(entries).where(entries.c.ladder == ladder, entries.c.account_id == account.id)
    if not db.execute(own.where(_ENTERED).values(withdrawn_at=utc_now())).rowcount:
        raise Refusal(Code.NOT_FOUND, f"{account.name} is not entered in {ladder}")


def entered(db: Connection, ladder: str) -> list[tuple[Account, str | None]]:
    """Each with its owner's name."""
    query = stored_accounts.WITH_OWNERS.join(entries, entries.c.account_id == accounts.c.id)
    query = query.where(entries.c.ladder == ladder, _ENTERED, accounts.c.deleted_at.is_(None))
    rows = db.execute(query.order_by(accounts.c.id))
    return [(stored_accounts.as_account(row), row.owner) for row in rows]


def withdrawn(db: Connection, ladder: str, moment: datetime) -> set[int]:
    """Those whose latest entry had been withdrawn by then."""
    so_far = select(entries).where(entries.c.ladder == ladder, entries.c.entered_at < moment)
    latest = {
        row.account_id: row.withdrawn_at
        for row in db.execute(so_far.order_by(entries.c.entered_at))
    }
    return {account_id for account_id, left in latest.items() if left and left < moment}
