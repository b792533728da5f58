"""Who may register: the server's policy, and the people on its rosters with their invitations."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, cast

from sqlalchemy import Connection, delete, func, insert, select, update

from duelhall_protocol import Code, Refusal
from duelhall_server.accounts.rosters import Person
from duelhall_server.ids import new_id
from duelhall_server.storage.schema import accounts, policies, roster

Registration: TypeAlias = Literal["open", "invitation", "closed"]

_REGISTRATION = policies.c.name == "registration"


@dataclass(frozen=True)
class Member(Person):
    id: int
    invitation: str | None
    """Null once it has been used."""

    account: str | None


@dataclass(frozen=True)
class Group:
    name: str
    people: int
    joined: int


def registration(db: Connection) -> Registration:
    return cast(Registration, db.scalar(select(policies.c.value).where(_REGISTRATION)) or "open")


def set_registration(db: Connection, mode: Registration) -> None:
    db.execute(delete(policies).where(_REGISTRATION))
    db.execute(insert(policies).values(name="registration", value=mode))


def check_welcome(db: Connection, invitation: str | None) -> None:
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
    """Returns its group."""
    group: str | None = db.scalar(select(roster.c.group_name).filter_by(invitation=invitation))
    if group is None:
        raise Refusal(Code.FORBIDDEN, "this invitation is unknown, withdrawn or already used")
    return group


def redeem(db: Connection, invitation: str, account_id: int) -> str:
    group = check_invitation(db, invitation)
    if db.scalar(select(roster.c.id).filter_by(group_name=group, account_id=account_id)):
        raise Refusal(
            Code.FORBIDDEN, f"you are in {group} already, so this invitation is another's"
        )
    spent = update(roster).filter_by(invitation=invitation)
    db.execute(spent.values(invitation=None, account_id=account_id))
    return group


def add(db: Connection, group: str, people: list[Person]) -> int:
    """Returns how many are new. The others keep their invitations or accounts."""
    by_mark: defaultdict[tuple[str, str], list[Member]] = defaultdict(list)
    for listed in _members(db, group):
        for mark in listed.marks():
            by_mark[mark].append(listed)
    found, new = set[int](), []
    for person in people:
        member = _recognised(person, [m for mark in person.marks() for m in by_mark[mark]], found)
        if member is None:
            new.append({"group_name": group, "invitation": new_id(), **vars(person)})
            continue
        found.add(member.id)
        given = {field: text for field, text in vars(person).items() if text}
        if replace(member, **given) != member:
            db.execute(update(roster).filter_by(id=member.id).values(given))
    if new:
        db.execute(insert(roster), new)
    return len(new)


def _recognised(person: Person, alike: list[Member], found: set[int]) -> Member | None:
    """A wrong guess would give one student's marks to another, so a doubt refuses the file."""
    shared = {member: set(person.marks()) & set(member.marks()) for member in alike}
    # Namesakes who differ in id or email are two people.
    sure = [m for m, marks in shared.items() if any(field != "name" for field, _ in marks)]
    likely = sure or [m for m in shared if person.may_be(m) and m.id not in found]
    if not likely:
        return None
    member = likely[0]
    comparable = dict(person.marks()).keys() & dict(member.marks()).keys()
    only_the_id = {field for field, _ in shared[member]} == {"reference"} and len(comparable) > 1
    if likely[1:] or member.id in found or only_the_id:
        one, other = (
            " ".join(filter(None, (p.name, p.email, p.reference))) for p in (person, member)
        )
        remedy = "give each their own id and email, or remove the old entry first"
        raise Refusal(
            Code.BAD_MESSAGE, f"is {one!r} the {other!r} who is on the roster? Please {remedy}"
        )
    return member


def remove(db: Connection, group: str, member_id: int) -> None:
    if not db.execute(delete(roster).filter_by(group_name=group, id=member_id)).rowcount:
        raise Refusal(Code.NOT_FOUND, f"the roster of {group} has nobody with the id {member_id}")


def members(db: Connection, group: str) -> list[Member]:
    if found := _members(db, group):
        return found
    raise Refusal(Code.NOT_FOUND, f"there is no group {group!r}")


def groups(db: Connection) -> list[Group]:
    query = select(roster.c.group_name, func.count(), func.count(roster.c.account_id))
    rows = db.execute(query.group_by(roster.c.group_name).order_by(roster.c.group_name))
    return [Group(*row) for row in rows]


def absent(db: Connection, groups: list[str], present: set[str]) -> list[Member]:
    """The groups' members whose accounts are not among those named."""
    return [m for group in groups for m in _members(db, group) if m.account not in present]


def people(db: Connection, preferred: list[str]) -> dict[str, Person]:
    """Who is behind each account. Of several rosters, a `preferred` group's counts."""
    query = select(accounts.c.name, *roster.c["name", "email", "reference"]).join(accounts)
    rows = db.execute(query.order_by(roster.c.group_name.in_(preferred), roster.c.id))
    return {account: Person(*person) for account, *person in rows}


def places_of(db: Connection, account_id: int) -> dict[str, Person]:
    """What each group's roster says of an account."""
    query = select(*roster.c["group_name", "name", "email", "reference"])
    rows = db.execute(query.where(roster.c.account_id == account_id))
    return {group: Person(*person) for group, *person in rows}


def _members(db: Connection, group: str) -> list[Member]:
    own = roster.c["name", "email", "reference", "id", "invitation"]
    query = select(*own, accounts.c.name.label("account")).outerjoin(accounts)
    rows = db.execute(query.where(roster.c.group_name == group).order_by(roster.c.id))
    return [Member(**row._mapping) for row in rows]
