"""Runs the server's tests on SQLite, on PostgreSQL and, where marked, on a cluster."""

from functools import partial

import pytest


def pytest_generate_tests(metafunc):
    """Run each test that has a database on both kinds.

    One that is marked `on_nodes` meets PostgreSQL through two nodes, in place of a lone server.
    With `on_nodes(also_alone=True)` it does both.
    """
    if "deployment" in metafunc.fixturenames:
        slow = ["postgresql"]
        marker = metafunc.definition.get_closest_marker("on_nodes")
        if marker and "start_server" in metafunc.fixturenames:
            slow = ["postgresql", "nodes"] if marker.kwargs.get("also_alone") else ["nodes"]
        kinds = ["sqlite", *(pytest.param(each, marks=pytest.mark.slow) for each in slow)]
        metafunc.parametrize("deployment", kinds)


@pytest.fixture
def db_url(request, deployment, db_url, starts_migrated):
    if deployment == "sqlite":
        yield db_url
    else:
        template = request.getfixturevalue("migrated_template") if starts_migrated else "template1"
        with request.getfixturevalue("postgres").database(template) as url:
            yield url


@pytest.fixture
def make_server(request, deployment, make_server):
    if deployment != "nodes":
        return make_server
    from tests.support.nodes import Nodes

    return partial(Nodes, nats=request.getfixturevalue("nats").url)
