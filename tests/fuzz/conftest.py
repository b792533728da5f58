from tests.server.conftest import db_url  # noqa: F401
