"""A server that a command runs for its own use, in its own process."""

from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager
from random import Random
from typing import Literal

from sqlalchemy import Connection

from duelhall_games import Game
from duelhall_server.accounts import account_store, token_store
from duelhall_server.app.application import Application
from duelhall_server.app.server import RunningServer, run_server
from duelhall_server.core.settings import Settings
from duelhall_server.reviews.judge import Judge


def private_server(
    db: str,
    games: Iterable[Game] | None = None,
    rng: Random | None = None,
    judge: Judge | None = None,
) -> AbstractAsyncContextManager[RunningServer]:
    """Serve on a free loopback port, with no rate limits and no DUELHALL_* settings."""
    settings = Settings(host="127.0.0.1", port=0, db=db, no_rate_limits=True)
    return run_server(settings, games, rng, judge=judge)


async def create_account(application: Application, name: str, kind: Literal["human", "bot"]) -> str:
    """Create an account with no password or owner, and return a token for it."""

    def create(db: Connection) -> str:
        return token_store.issue(db, account_store.create(db, name, kind).id).token

    return await application.database.write(create)
