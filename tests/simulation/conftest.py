import hashlib
from collections import Counter

import pytest

from tests.simulation.stage import set_stage
from tests.simulation.world import World


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with set_stage(tmp_path_factory.mktemp("simulation")) as stage:
        yield stage


@pytest.fixture
def world(stage):
    world = World(stage, 0, Counter(), hashlib.sha256())
    yield world
    world.end()
