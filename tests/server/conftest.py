import pytest


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def db_url(request, db_url):
    """Every test here that has a database runs on both kinds."""
    if request.param == "sqlite":
        yield db_url
    else:
        with request.getfixturevalue("postgres").database() as url:
            yield url
