import pytest


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def db_url(request, db_url, ready_made):
    """Every test here that has a database runs on both kinds."""
    if request.param == "sqlite":
        yield db_url
    else:
        template = request.getfixturevalue("migrated_template") if ready_made else "template1"
        with request.getfixturevalue("postgres").database(template) as url:
            yield url
