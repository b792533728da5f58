"""The first operator, whom only someone with the database can appoint."""

from sqlalchemy import Connection

from duelhall_protocol import DuelhallError
from duelhall_server.accounts.account import check_not_reserved
from duelhall_server.storage import accounts, actions, sanctions, tokens


def appoint(db: Connection, name: str, password_hash: str) -> bool:
    """True if the account is new.

    One that exists gets this password and loses its tokens, as a stranger may have registered the
    name in the hope of just this.
    """
    check_not_reserved(name)
    found = accounts.named(db, name)
    account = found or accounts.create(db, name, "human")
    if account.kind == "bot":
        raise DuelhallError(f"{name} is a bot, and an operator is a person")
    accounts.set_password(db, account.id, password_hash)
    accounts.set_role(db, account.id, "operator")
    sanctions.ban(db, account.id, None)
    tokens.revoke(db, account.id, None)
    actions.record(db, None, "appoint operator", account, {})
    return found is None
