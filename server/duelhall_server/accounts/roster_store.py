"""Who may register: the server's policy, and the people on its rosters with their invitations."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, cast

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.roster_files import Person
from duelhall_server.core.ids import new_id
from duelhall_server.db.schema import accounts, policies, roster

Registration: TypeAlias = Literal["open", "invitation", "closed"]

_REGISTRATION = policies.c.name == "registration"


@dataclass(frozen=True)
class Member(Person):
    id: int
    invitation: str | None
    """Null once it has been used."""

    account: str | None
    account_deleted: bool
    """Such an entry stays, so that the account's marks keep their name."""


@dataclass(frozen=True)
class Group:
    name: str
    people: int
    joined: int


def in_group(*names: str) -> ColumnElement[bool]:
    """The condition that an entry is in one of these groups. A name's case does not count."""
    return func.lower(roster.c.group_name).in_([func.lower(name) for name in names])


def stored_name(db: Connection, group: str) -> str:
    """Returns the group's name as it was first spelt, or `group` if there is no such group."""
    first = select(roster.c.group_name).where(in_group(group)).order_by(roster.c.id).limit(1)
    return db.scalar(first) or group


def registration(db: Connection) -> Registration:
    return cast(Registration, db.scalar(select(policies.c.value).where(_REGISTRATION)) or "open")


def set_registration(db: Connection, mode: Registration) -> None:
    db.execute(delete(policies).where(_REGISTRATION))
    db.execute(insert(policies).values(name="registration", value=mode))


def check_may_register(db: Connection, invitation: str | None) -> None:
    """Refuses a new account that the policy does not allow."""
    mode = registration(db)
    if mode == "closed":
        raise Refusal(
            Code.FORBIDDEN, "this server takes no new accounts; sign in, or ask its operator"
        )
    if invitation:
        check_invitation(db, invitation)
    elif mode == "invitation":
        message = "this server takes new accounts by invitation only; register with yours"
        raise Refusal(Code.FORBIDDEN, message)


def check_invitation(db: Connection, invitation: str) -> str:
    """Refuses an invitation that cannot be used, and otherwise returns its group."""
    group: str | None = db.scalar(select(roster.c.group_name).filter_by(invitation=invitation))
    if group is None:
        raise Refusal(Code.FORBIDDEN, "this invitation is unknown, withdrawn or already used")
    return stored_name(db, group)


def redeem(db: Connection, invitation: str, account_id: int) -> str:
    group = check_invitation(db, invitation)
    if db.scalar(select(roster.c.id).where(in_group(group), roster.c.account_id == account_id)):
        raise Refusal(
            Code.FORBIDDEN, f"you are in {group} already, so this invitation is another's"
        )
    spent = update(roster).filter_by(invitation=invitation)
    db.execute(spent.values(invitation=None, account_id=account_id))
    return group


def add(db: Connection, group: str, people: Mapping[Person, Collection[str]]) -> int:
    """Invites those who are new to the group, updates the others, and returns how many are new.

    `people` has all the cells of each one's row. Someone whose account is deleted counts as new.
    """
    group = stored_name(db, group)
    by_mark: defaultdict[tuple[str, str], list[Member]] = defaultdict(list)
    for listed in _members(db, group):
        for mark in listed.marks():
            by_mark[mark].append(listed)
    found, new = set[int](), []
    for person, cells in people.items():
        alike = [member for mark in person.marks() for member in by_mark[mark]]
        entries = _entries_of(person, cells, alike, found)
        found.update(member.id for member in entries)
        given = {field: text for field, text in vars(person).items() if text}
        for member in entries:
            if replace(member, **given) != member:
                db.execute(update(roster).filter_by(id=member.id).values(given))
        if all(member.account_deleted for member in entries):
            known = vars(entries[-1] if entries else person) | given
            details = {field: known[field] for field in vars(person)}
            new.append({"group_name": group, "invitation": new_id(), **details})
    if new:
        db.execute(insert(roster), new)
    return len(new)


def _entries_of(
    person: Person, cells: Collection[str], alike: list[Member], found: set[int]
) -> list[Member]:
    """Returns the entries in `alike` that are this person's. `found` are other people's.

    A wrong guess would give one student's marks to another, so a doubt refuses the file.
    """
    shared = {member: set(person.marks()) & set(member.marks()) for member in alike}
    # Namesakes who differ in id or email are two people.
    sure = [m for m, marks in shared.items() if any(field != "name" for field, _ in marks)]
    # An earlier import may have taken the id from another column of the same row.
    by_name = [m for m in shared if person.may_be(m) or (m.reference and m.reference in cells)]
    likely = sure or [member for member in by_name if member.id not in found]
    for member in likely:
        comparable = dict(person.marks()).keys() & dict(member.marks()).keys()
        fields = {field for field, _ in shared[member]}
        if _differ_only_in_accents(person.name, member.name):
            fields.add("name")
        only_the_id = fields == {"reference"} and len(comparable) > 1
        if not member.may_be(likely[0]) or member.id in found or only_the_id:
            one, other = (
                " ".join(filter(None, (p.name, p.email, p.reference))) for p in (person, member)
            )
            remedy = "give each their own id and email, or remove the old entry first"
            raise Refusal(
                Code.BAD_MESSAGE, f"is {one!r} the {other!r} who is on the roster? Please {remedy}"
            )
    return likely


def _differ_only_in_accents(one: str, other: str) -> bool:
    """True of a name in Latin letters and the same name read in a wrong code page."""
    plain = {re.sub(r"[^\x00-\x7f]", "?", name) for name in (one, other)}
    return len(plain) == 1 and bool(re.search("[A-Za-z]", one))


def remove(db: Connection, group: str, member_id: int) -> None:
    if not db.execute(delete(roster).where(in_group(group), roster.c.id == member_id)).rowcount:
        raise Refusal(Code.NOT_FOUND, f"the roster of {group} has nobody with the id {member_id}")


def members(db: Connection, group: str) -> list[Member]:
    if found := _members(db, group):
        return found
    raise Refusal(Code.NOT_FOUND, f"there is no group {group!r}")


def groups(db: Connection) -> list[Group]:
    firsts = select(func.min(roster.c.id)).group_by(func.lower(roster.c.group_name))
    names = db.scalars(select(roster.c.group_name).where(roster.c.id.in_(firsts))).all()
    found = []
    for name in sorted(names, key=str.lower):
        everyone = _by_person(_members(db, name))
        joined = sum(any(m.account and not m.account_deleted for m in own) for own in everyone)
        found.append(Group(name, len(everyone), joined))
    return found


def absent(db: Connection, groups: list[str], present: set[str]) -> list[Member]:
    """Returns the groups' members who have none of the accounts that are `present`."""
    return [
        max(reversed(own), key=lambda member: member.account is not None)
        for group in dict.fromkeys(map(str.lower, groups))
        for own in _by_person(_members(db, group))
        if present.isdisjoint(member.account for member in own)
    ]


def _by_person(entries: Iterable[Member]) -> list[list[Member]]:
    """Gathers each person's entries in one group.

    A person has several if they were invited again after deleting their account, or if release
    0.1.0 imported them under two spellings of the group.
    """
    people = defaultdict(list)
    for entry in entries:
        people[entry.marks()[0]].append(entry)
    return list(people.values())


def people(db: Connection, preferred: list[str]) -> dict[str, Person]:
    """Who is behind each account. Of several rosters, a `preferred` group's counts."""
    query = select(accounts.c.name, *roster.c["name", "email", "reference"]).join(accounts)
    rows = db.execute(query.order_by(in_group(*preferred), roster.c.id))
    return {account: Person(*person) for account, *person in rows}


def entries_of(db: Connection, account_id: int) -> dict[str, Person]:
    """What each group's roster says of an account."""
    query = select(*roster.c["group_name", "name", "email", "reference"])
    rows = db.execute(query.where(roster.c.account_id == account_id))
    return {group: Person(*person) for group, *person in rows}


def _members(db: Connection, group: str) -> list[Member]:
    own = roster.c["name", "email", "reference", "id", "invitation"]
    deleted = accounts.c.deleted_at.is_not(None).label("account_deleted")
    query = select(*own, accounts.c.name.label("account"), deleted).outerjoin(accounts)
    rows = db.execute(query.where(in_group(group)).order_by(roster.c.id))
    return [Member(**row._mapping) for row in rows]
