"""Renames accounts, also where other rows hold their names as text."""

from typing import Any

from sqlalchemy import Connection, select, update

from duelhall_server.accounts.account_store import check_free
from duelhall_server.core.account import Account
from duelhall_server.db.schema import accounts, actions, ladders, tournaments

_KEYS_WITH_NAMES = {"names", "player", "opponent"}


def rename(db: Connection, account: Account, name: str) -> None:
    """Give the account a free name, or its own name in another case."""
    old = db.scalars(select(accounts.c.folded_name).filter_by(id=account.id)).one()
    if name.lower() != old:
        check_free(db, name)
    own = update(accounts).filter_by(id=account.id)
    db.execute(own.values(name=name, folded_name=name.lower()))
    replace_names(db, {old: name})


def replace_names(db: Connection, renamed: dict[str, str]) -> bool:
    """Rewrite names in the operators' log and in entry lists. Return whether a list changed.

    The keys of `renamed` are the old names in lower case. Without this, an account would lose its
    place on a list to whoever takes its old name.
    """
    for number, details in db.execute(select(*actions.c["id", "details"])).all():
        if (new := _replaced(details, renamed)) != details:
            db.execute(update(actions).filter_by(id=number).values(details=new))
    changed = False
    for table in (ladders, tournaments):
        for contest, names in db.execute(select(table.c.name, table.c.names)).all():
            if (new := _replaced(names, renamed)) != names:
                db.execute(update(table).where(table.c.name == contest).values(names=new))
                changed = True
    return changed


def _replaced(value: Any, renamed: dict[str, str]) -> Any:
    if isinstance(value, dict):
        named = value.keys() & _KEYS_WITH_NAMES
        return value | {key: _replaced(value[key], renamed) for key in named}
    if isinstance(value, list):
        return [_replaced(name, renamed) for name in value]
    return renamed.get(value.lower(), value) if isinstance(value, str) else value
