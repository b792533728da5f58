"""The first operator, whom only someone with the database can appoint."""

from sqlalchemy import Connection

from duelhall_protocol import DuelhallError
from duelhall_server.accounts import account_store, operator_log, sanctions, token_store
from duelhall_server.accounts.names import check_not_reserved


def appoint(db: Connection, name: str, password_hash: str) -> bool:
    """True if the account is new.

    One that exists gets this password and loses its tokens, as a stranger may have registered the
    name in the hope of just this.
    """
    check_not_reserved(name)
    found = account_store.find(db, name)
    account = found or account_store.create(db, name, "human")
    if account.kind == "bot":
        raise DuelhallError(f"{name} is a bot, and an operator is a person")
    account_store.set_password(db, account.id, password_hash)
    account_store.set_role(db, account.id, "operator")
    sanctions.ban(db, account.id, None)
    token_store.revoke(db, account.id, None)
    operator_log.record(db, None, "appoint operator", account, {})
    return found is None
