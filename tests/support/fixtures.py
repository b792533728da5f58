"""The fixtures that every test can use: databases, servers and commands.

Imports are inside the functions, so that `--uncompiled` is in place before any game is loaded.
"""

import inspect
import os
import shutil
from contextlib import AsyncExitStack

import pytest
from argon2 import PasswordHasher, profiles


@pytest.fixture
def starts_migrated(request):
    """Whether the test's database starts with its tables, as migrating is most of a short test.

    A test that asks for `db_url` itself gets an empty one.
    """
    parameters = inspect.signature(request.function).parameters
    return "start_server" in request.fixturenames and "db_url" not in parameters


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    """A SQLite file with every table and no rows, for tests to copy."""
    from duelhall_server.db.opening import open_to_serve

    file = tmp_path_factory.mktemp("migrated") / "test.db"
    with open_to_serve(f"sqlite:///{file}"):
        return file


@pytest.fixture
def db_url(request, tmp_path, starts_migrated):
    if starts_migrated:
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
    """The class of server that `start_server` starts. A folder can override it."""
    from tests.support.server import Server

    return Server


@pytest.fixture(scope="session")
def migrated_template(postgres):
    """The name of a PostgreSQL database with every table and no rows, for tests to copy."""
    from duelhall_server.db.opening import open_to_serve

    postgres.execute("CREATE DATABASE migrated")
    with open_to_serve(postgres.url("migrated")):
        return "migrated"


@pytest.fixture
async def exits():
    """An exit stack that is closed when the test ends."""
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def start_server(make_server, db_url, exits, monkeypatch):
    """A function that starts a real server in this process, with its arguments as settings."""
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


@pytest.fixture(scope="session")
def sandbox():
    """A launcher that runs programs in the sandbox. CI must have one."""
    from duelhall.launcher import Limits
    from duelhall_ops.sandbox import NoSandboxError, open_launcher

    try:
        launcher = open_launcher(Limits(), trusted=False)
    except NoSandboxError as error:
        assert not os.environ.get("CI"), error
        pytest.skip(f"no sandbox: {error.cause}")
    with launcher:
        yield launcher
