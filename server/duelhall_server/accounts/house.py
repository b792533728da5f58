"""The accounts of the house bots, which are made directly in the database."""

from sqlalchemy import Connection

from duelhall_server.accounts import account_store, preference_store, token_store
from duelhall_server.accounts.names import HOUSE_PREFIX


def fresh_house_token(db: Connection, bot: str) -> str | None:
    """Create a house bot's account if need be, and replace its tokens with a new one.

    Return None if an operator has banned the bot.
    """
    name = HOUSE_PREFIX + bot
    account = account_store.find(db, name)
    if account is None:
        account = account_store.create(db, name, "bot", role="house")
        preference_store.change(db, account.id, {"publish_notes": True})
    if account_store.ban_message(db, account.id):
        return None
    token_store.revoke(db, account.id, None)
    return token_store.issue(db, account.id).token
