import pytest

from tests.simulation.stage import set_stage


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    with set_stage(tmp_path_factory.mktemp("simulation")) as stage:
        yield stage
