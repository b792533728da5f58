"""The simulation's fixtures."""

import hashlib
from collections import Counter

import pytest

from tests.simulation.environment import simulation_environment
from tests.simulation.world import World


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    with simulation_environment(tmp_path_factory.mktemp("simulation")) as environment:
        yield environment


@pytest.fixture
def world(environment):
    world = World(environment, 0, Counter(), hashlib.sha256())
    yield world
    world.close()
