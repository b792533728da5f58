"""Engines on databases that are opened as a server opens them."""

import pytest

from duelhall_server.db.opening import open_to_serve


@pytest.fixture
def engine(db_url):
    with open_to_serve(db_url) as opened:
        yield opened


@pytest.fixture
def sqlite_engine(tmp_path):
    with open_to_serve(f"sqlite:///{tmp_path}/test.db") as opened:
        yield opened
