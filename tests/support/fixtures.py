"""Imports are late here, so that `--uncompiled` is in place before any game is loaded."""

import inspect
import shutil
from contextlib import AsyncExitStack

import pytest
from argon2 import PasswordHasher, profiles


@pytest.fixture
def ready_made(request):
    """Whether the test's database starts with its tables, as migrating is most of a short test.

    A test that asks for `db_url` itself gets an empty one.
    """
    asked = inspect.signature(request.function).parameters
    return "start_server" in request.fixturenames and "db_url" not in asked


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    from duelhall_server.db.opening import open_to_serve

    file = tmp_path_factory.mktemp("migrated") / "test.db"
    with open_to_serve(f"sqlite:///{file}"):
        return file


@pytest.fixture
def db_url(request, tmp_path, ready_made):
    if ready_made:
        shutil.copy(request.getfixturevalue("migrated_file"), tmp_path / "test.db")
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


@pytest.fixture(scope="session")
def migrated_template(postgres):
    from duelhall_server.db.opening import open_to_serve

    postgres.execute("CREATE DATABASE migrated")
    with open_to_serve(postgres.url("migrated")):
        return "migrated"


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
