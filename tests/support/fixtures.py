"""Imports are late here, so that `--uncompiled` is in place before any game is loaded."""

from contextlib import AsyncExitStack

import pytest
from argon2 import PasswordHasher, profiles


@pytest.fixture
def db_url(tmp_path):
    return f"sqlite:///{tmp_path}/test.db"


@pytest.fixture(scope="session")
def postgres():
    from tests.support.postgres import running_postgres

    with running_postgres() as running:
        yield running


@pytest.fixture(scope="session")
def nats():
    from benchmarks.broker import Nats

    with Nats() as running:
        yield running


@pytest.fixture
def make_server():
    from tests.support.server import Server

    return Server


@pytest.fixture
async def exits():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def start_server(make_server, db_url, exits, monkeypatch):
    """Starts a real server on loopback, in this process. Arguments are settings."""
    # Still argon2, at its least cost. The servers that `commands` starts pay in full.
    cheap = PasswordHasher.from_parameters(profiles.CHEAPEST)
    monkeypatch.setattr("duelhall_server.accounts.passwords._HASHER", cheap)
    return lambda **settings: exits.enter_async_context(make_server(db_url, **settings))


@pytest.fixture
async def server(start_server):
    return await start_server()


@pytest.fixture
def commands(tmp_path):
    from tests.support.commands import Commands

    with Commands(tmp_path) as running:
        yield running
