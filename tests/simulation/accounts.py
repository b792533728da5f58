"""The accounts and games of the simulation. They are few, so that they keep meeting."""

from duelhall_server.accounts import account_store, token_store

PEOPLE = ["ann", "ben"]
OWNERS = {"ann-bot": "ann", "ann-bot-2": "ann", "ben-bot": "ben", "house-bot": None}
BOTS = list(OWNERS)
PLAYERS = PEOPLE + BOTS
GAMES = ["tic-tac-toe", "arcomage", "token-battle"]
TOURNAMENT_PREFIX = "cup-"


def owner_of(name):
    return OWNERS.get(name) or name


def create_accounts(db):
    """Create the accounts. Return the operator's account, and each player's token."""
    made = {name: account_store.create(db, name, "human") for name in PEOPLE}
    for name, owner in OWNERS.items():
        made[name] = account_store.create(db, name, "bot", owner_id=owner and made[owner].id)
    operator = account_store.create(db, "operator", "human", role="operator")
    return operator, {name: token_store.issue(db, made[name].id).token for name in PLAYERS}
