"""The house's accounts, which only someone with the database can make."""

from sqlalchemy import Connection

from duelhall_server.accounts.account import HOUSE_PREFIX
from duelhall_server.storage import accounts, preferences, tokens


def fresh_house_token(db: Connection, bot: str) -> str | None:
    """Creates a house bot's account if need be, and replaces its tokens. None if it is banned."""
    name = HOUSE_PREFIX + bot
    account = accounts.named(db, name)
    if account is None:
        account = accounts.create(db, name, "bot", role="house")
        preferences.change(db, account.id, {"publish_notes": True})
    if accounts.ban_of(db, account.id):
        return None
    tokens.revoke(db, account.id, None)
    return tokens.issue(db, account.id).token
