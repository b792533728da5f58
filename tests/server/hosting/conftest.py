"""Gives each test a server whose leases do not lapse by themselves, and a stand-in for a runner."""

from functools import partial

import pytest

from tests.support.hosting import FakeRunner


@pytest.fixture
def start_server(start_server):
    return partial(start_server, runner_lease_ms=600_000)


@pytest.fixture
async def runner(server):
    return await FakeRunner.start(server)
