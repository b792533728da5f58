"""Queries on an account's preferences.

Only those that it has chosen are stored, so that the defaults can change.
"""

from typing import Any

from sqlalchemy import Connection, delete, insert, select

from duelhall_server.accounts.preferences import Preferences
from duelhall_server.db.schema import settings


def get(db: Connection, account_id: int) -> Preferences:
    return Preferences.model_validate(_chosen(db, account_id))


def change(db: Connection, account_id: int, changes: dict[str, Any]) -> Preferences:
    chosen = _chosen(db, account_id) | changes
    db.execute(delete(settings).where(settings.c.account_id == account_id))
    db.execute(insert(settings).values(account_id=account_id, chosen=chosen))
    return Preferences.model_validate(chosen)


def _chosen(db: Connection, account_id: int) -> dict[str, Any]:
    return db.scalar(select(settings.c.chosen).where(settings.c.account_id == account_id)) or {}
