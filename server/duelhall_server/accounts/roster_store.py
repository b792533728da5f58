"""Stores who may register: the registration policy, and the rosters with their invitations."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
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
    """An entry on a group's roster, with the account that has used its invitation, if any."""

    id: int
    invitation: str | None
    """Null once it has been used."""

    account: str | None
    account_deleted: bool
    """The entry of a deleted account stays, so that its marks still carry the person's name."""


@dataclass(frozen=True)
class Group:
    """A group, with how many people are on its roster and how many of them have an account."""

    name: str
    people: int
    joined: int


def in_group(*names: str) -> ColumnElement[bool]:
    """Return the condition that an entry is in one of these groups, whatever their names' case."""
    return func.lower(roster.c.group_name).in_([func.lower(name) for name in names])


def stored_name(db: Connection, group: str) -> str:
    """Return the group's name as it was first spelt, or `group` if there is no such group."""
    first = select(roster.c.group_name).where(in_group(group)).order_by(roster.c.id).limit(1)
    return db.scalar(first) or group


def registration(db: Connection) -> Registration:
    """Return the server's registration policy."""
    return cast(Registration, db.scalar(select(policies.c.value).where(_REGISTRATION)) or "open")


def set_registration(db: Connection, mode: Registration) -> None:
    db.execute(delete(policies).where(_REGISTRATION))
    db.execute(insert(policies).values(name="registration", value=mode))


def check_may_register(db: Connection, invitation: str | None) -> None:
    """Refuse a new account that the registration policy does not allow."""
    mode = registration(db)
    if mode == "closed":
        raise Refusal(
            Code.FORBIDDEN, "this server takes no new accounts; sign in, or ask its operator"
        )
    if invitation:
        _check_invitation(db, invitation)
    elif mode == "invitation":
        message = "this server takes new accounts by invitation only; register with yours"
        raise Refusal(Code.FORBIDDEN, message)


def _check_invitation(db: Connection, invitation: str) -> str:
    """Return the group of a roster's invitation, or refuse one that cannot be used."""
    group: str | None = db.scalar(select(roster.c.group_name).filter_by(invitation=invitation))
    if group is None:
        raise Refusal(Code.FORBIDDEN, "this invitation is unknown, withdrawn or already used")
    return stored_name(db, group)


def redeem(db: Connection, invitation: str, account_id: int) -> str:
    """Use up an invitation by tying its entry to the account, and return the group's name."""
    group = _check_invitation(db, invitation)
    if db.scalar(select(roster.c.id).where(in_group(group), roster.c.account_id == account_id)):
        raise Refusal(
            Code.FORBIDDEN, f"you are in {group} already, so this invitation is another's"
        )
    entry = update(roster).filter_by(invitation=invitation)
    db.execute(entry.values(invitation=None, account_id=account_id))
    return group


def add(db: Connection, group: str, people: Mapping[Person, Collection[str]]) -> int:
    """Invite the people who are new to the group, update the others, and return how many are new.

    `people` maps each person to the cells of their row. One whose account is deleted counts as new.
    """
    group = stored_name(db, group)
    by_identifier: defaultdict[tuple[str, str], list[Member]] = defaultdict(list)
    for listed in _members(db, group):
        for identifier in listed.identifiers():
            by_identifier[identifier].append(listed)
    claimed, new = set[int](), []
    for person, cells in people.items():
        candidates = [
            member for identifier in person.identifiers() for member in by_identifier[identifier]
        ]
        entries = _existing_entries(person, cells, candidates, claimed)
        claimed.update(member.id for member in entries)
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


def _existing_entries(
    person: Person, cells: Collection[str], candidates: list[Member], claimed: set[int]
) -> list[Member]:
    """Return the candidates that are this person's entries. Those `claimed` are other people's.

    A wrong guess would give one student's marks to another, so any doubt refuses the file.
    """
    shared = {
        member: set(person.identifiers()) & set(member.identifiers()) for member in candidates
    }
    # Namesakes who differ in id or email are two people.
    sure = [
        m for m, identifiers in shared.items() if any(field != "name" for field, _ in identifiers)
    ]
    # An earlier import may have taken the id from another column of the same row.
    by_name = [m for m in shared if person.matches(m) or (m.reference and m.reference in cells)]
    likely = sure or [member for member in by_name if member.id not in claimed]
    for member in likely:
        comparable = dict(person.identifiers()).keys() & dict(member.identifiers()).keys()
        fields = {field for field, _ in shared[member]}
        if _differ_only_in_accents(person.name, member.name):
            fields.add("name")
        only_the_id = fields == {"reference"} and len(comparable) > 1
        if not member.matches(likely[0]) or member.id in claimed or only_the_id:
            one, other = (
                " ".join(filter(None, (p.name, p.email, p.reference))) for p in (person, member)
            )
            remedy = "give each their own id and email, or remove the old entry first"
            raise Refusal(
                Code.BAD_MESSAGE, f"is {one!r} the {other!r} who is on the roster? Please {remedy}"
            )
    return likely


def _differ_only_in_accents(one: str, other: str) -> bool:
    """Whether two names in Latin letters could be one name read in two code pages."""
    plain = {re.sub(r"[^\x00-\x7f]", "?", name) for name in (one, other)}
    return len(plain) == 1 and bool(re.search("[A-Za-z]", one))


def remove(db: Connection, group: str, member_id: int) -> None:
    if not db.execute(delete(roster).where(in_group(group), roster.c.id == member_id)).rowcount:
        raise Refusal(Code.NOT_FOUND, f"the roster of {group} has nobody with the id {member_id}")


def members(db: Connection, group: str) -> list[Member]:
    """Return the entries on a group's roster, or refuse an unknown group."""
    if found := _members(db, group):
        return found
    raise Refusal(Code.NOT_FOUND, f"there is no group {group!r}")


def groups(db: Connection) -> list[Group]:
    """Return every group, in order of name."""
    firsts = select(func.min(roster.c.id)).group_by(func.lower(roster.c.group_name))
    names = db.scalars(select(roster.c.group_name).where(roster.c.id.in_(firsts))).all()
    found = []
    for name in sorted(names, key=str.lower):
        everyone = _by_person(db, name)
        joined = sum(any(m.account and not m.account_deleted for m in own) for own in everyone)
        found.append(Group(name, len(everyone), joined))
    return found


def absent_members(db: Connection, groups: list[str], present: set[str]) -> list[Member]:
    """Return the groups' members who have none of the accounts that are `present`."""
    return [
        max(reversed(own), key=lambda member: member.account is not None)
        for group in dict.fromkeys(map(str.lower, groups))
        for own in _by_person(db, group)
        if present.isdisjoint(member.account for member in own)
    ]


def _by_person(db: Connection, group: str) -> list[list[Member]]:
    """Gather a roster's entries into one list for each person.

    A person has several if they were invited again after deleting their account, or if release
    0.1.0 imported them under two spellings of the group.
    """
    people = defaultdict(list)
    for entry in _members(db, group):
        people[entry.identifiers()[0]].append(entry)
    return list(people.values())


def people_by_account(db: Connection, preferred: list[str]) -> dict[str, Person]:
    """Map each account's name to the person behind it. A `preferred` group's entry wins."""
    query = select(accounts.c.name, *roster.c["name", "email", "reference"]).join(accounts)
    rows = db.execute(query.order_by(in_group(*preferred), roster.c.id))
    return {account: Person(*person) for account, *person in rows}


def entries_of(db: Connection, account_id: int) -> dict[str, Person]:
    """Return what each group's roster says of an account, by the group's name."""
    query = select(*roster.c["group_name", "name", "email", "reference"])
    rows = db.execute(query.where(roster.c.account_id == account_id))
    return {group: Person(*person) for group, *person in rows}


def _members(db: Connection, group: str) -> list[Member]:
    own = roster.c["name", "email", "reference", "id", "invitation"]
    deleted = accounts.c.deleted_at.is_not(None).label("account_deleted")
    query = select(*own, accounts.c.name.label("account"), deleted).outerjoin(accounts)
    rows = db.execute(query.where(in_group(group)).order_by(roster.c.id))
    return [Member(**row._mapping) for row in rows]
