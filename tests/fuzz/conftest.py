from tests.server.conftest import db_url, pytest_generate_tests  # noqa: F401
