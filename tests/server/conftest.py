from functools import partial

import pytest

# The tests of the protocol, which also run with their players on different nodes.
_ON_NODES = {"play", "lobby", "socket", "ladders", "tournaments", "people", "pools", "recovery"}
_ON_NODES |= {"private_servers", "own_bots"}


def pytest_generate_tests(metafunc):
    """Every test here that has a database runs on both kinds."""
    if "db_url" in metafunc.fixturenames:
        slow = ["postgresql"]
        topic = metafunc.definition.path.stem.removeprefix("test_")
        if topic in _ON_NODES and "start_server" in metafunc.fixturenames:
            slow.append("nodes")
        grounds = ["sqlite", *(pytest.param(each, marks=pytest.mark.slow) for each in slow)]
        metafunc.parametrize("ground", grounds)


@pytest.fixture
def db_url(request, ground, db_url, ready_made):
    if ground == "sqlite":
        yield db_url
    else:
        template = request.getfixturevalue("migrated_template") if ready_made else "template1"
        with request.getfixturevalue("postgres").database(template) as url:
            yield url


@pytest.fixture
def make_server(request, ground, make_server):
    if ground != "nodes":
        return make_server
    from tests.support.nodes import Nodes

    return partial(Nodes, nats=request.getfixturevalue("nats").url)
