from functools import partial

import pytest

_SLOW = pytest.mark.slow


@pytest.fixture(
    params=["sqlite", pytest.param("postgresql", marks=_SLOW), pytest.param("nodes", marks=_SLOW)]
)
def setting(request):
    return request.param


@pytest.fixture
def db_url(request, setting, db_url):
    """Every test here that has a database runs on both kinds."""
    if setting == "sqlite":
        yield db_url
    else:
        with request.getfixturevalue("postgres").database() as url:
            yield url


@pytest.fixture
def make_server(request, setting, make_server):
    if setting != "nodes":
        return make_server
    from tests.support.nodes import Nodes

    return partial(Nodes, nats=request.getfixturevalue("nats").url)
