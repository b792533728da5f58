"""Any password works in a database's URL and none is printed; a wrong database is named."""

import sqlite3
from urllib.parse import quote

import psycopg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from duelhall_server.db import backups
from duelhall_server.db.errors import CannotOpenError
from duelhall_server.db.opening import open_existing, open_to_serve, open_to_share
from duelhall_server.db.postgresql import connections
from duelhall_server.db.urls import parse_url
from tests.support.postgres import running_postgres

AWKWARD = "he@d/mid#dle?a=b&c+d:100% t@il"
FORMS = [
    "postgresql://me:{}@db.test:5433/hall?sslmode=require",
    "postgres://me@db.test:5433/hall?password={}&sslmode=require",
    "postgresql://db.test:5433/hall?sslmode=require&user=me&password={}",
]


@pytest.mark.parametrize("form", FORMS)
@given(typed=st.text("@/#?:&=+ []\\'é\nx1", min_size=1), anything=st.text(min_size=1))
def test_a_password_reads_the_same_as_typed_or_percent_encoded(form, typed, anything):
    for written, meant in [(typed, typed), (quote(anything, safe=""), anything)]:
        url = parse_url(form.format(written))
        assert (url.password, url.host, url.port, url.database) == (meant, "db.test", 5433, "hall")
        assert (url.username or url.query["user"], url.query["sslmode"]) == ("me", "require")
        assert url.query.keys() <= {"user", "sslmode"}


@pytest.mark.parametrize("password", ["100%", "%zz%41", "caf%e9", AWKWARD])
def test_a_percent_sign_that_encodes_nothing_is_meant_as_typed(password):
    assert parse_url(FORMS[0].format(password)).password == password


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("postgresql:///hall?host=/run/a@b", (None, None, "hall", {"host": "/run/a@b"})),
        ("postgresql://db:1/hall?user=me@corp", (None, "db", "hall", {"user": "me@corp"})),
        ("postgresql://me@corp:pw@[::1]:1/hall", ("me@corp", "::1", "hall", {})),
        ("sqlite:///me:x@hall.db", (None, None, "me:x@hall.db", {})),
    ],
)
def test_an_at_sign_elsewhere_ends_no_password(written, parts):
    url = parse_url(written)
    assert (url.username, url.host, url.database, url.query) == parts


@pytest.mark.parametrize(
    "written",
    ["postgresql://me:s3cret", "mysql://me:a@s3cret@db/x", "host=db password=s3cret", "me:s3cret@"],
)
def test_a_url_that_cannot_be_read_is_not_quoted(written):
    with pytest.raises(CannotOpenError, match="database URL") as refusal:
        parse_url(written)
    assert "s3cret" not in str(refusal.value)


@pytest.mark.slow
def test_an_awkward_password_signs_in_and_no_part_of_it_is_printed(commands, monkeypatch):
    monkeypatch.setenv("DUELHALL_DEBUG", "1")
    with running_postgres(AWKWARD) as postgres:
        postgres.execute(f"CREATE ROLE plain LOGIN PASSWORD '{AWKWARD}'")
        postgres.execute("CREATE DATABASE hall OWNER plain")
        url = postgres.url("hall").replace("duelhall@", f"plain:{AWKWARD}@")
        with psycopg.connect(postgres.url("hall"), password=AWKWARD) as db:
            db.execute("REVOKE EXECUTE ON FUNCTION pg_control_system FROM PUBLIC")
        with open_to_serve(url):  # Nor does it need rights that a hosted database withholds.
            pass
        runs = [
            commands.run("db", "upgrade", "--db", url),
            commands.run("db", "backup", "wrong.db", "--db", url.replace("he@d", "n@t")),
            commands.run("db", "copy", url, "--db", url),
        ]
    assert [run.returncode for run in runs] == [0, 1, 1]
    assert "password authentication failed" in runs[1].stderr
    printed = "".join(run.stdout + run.stderr for run in runs)
    assert printed.count("plain:***@127.0.0.1") == 3
    assert not any(part in printed for part in ("he@d", "mid#", "100%", "t@il"))


def test_an_old_sqlite_is_named_before_any_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with (
        pytest.raises(CannotOpenError, match=r"SQLite 3\.34\.1, and Duelhall needs 3\.35"),
        open_to_serve(f"sqlite:///{tmp_path}/test.db"),
    ):
        pass
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("opening", [open_to_serve, open_to_share, open_existing])
def test_an_old_postgresql_is_named(postgres, opening, monkeypatch):
    monkeypatch.setattr(connections, "MIN_VERSION", 99)
    with (
        pytest.raises(CannotOpenError, match=r"is PostgreSQL \d\d, and Duelhall needs 99"),
        opening(postgres.url("postgres")),
    ):
        pass


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_another_encoding_is_named_and_its_data_can_be_moved_out(
    postgres, encoding, tmp_path, monkeypatch
):
    with postgres.database("template0", f"ENCODING {encoding} LOCALE 'C'") as url:
        for opening in (open_to_serve, open_to_share):
            with pytest.raises(CannotOpenError, match=f"encoding {encoding}.*UTF8"), opening(url):
                pass
        with monkeypatch.context() as patch:
            patch.setattr("duelhall_server.db.opening.check_postgresql_encoding", id)
            with open_to_serve(url) as engine, engine.begin() as db:
                db.exec_driver_sql("INSERT INTO policies VALUES ('word', 'élève')")
        with open_existing(url) as source:
            backups.copy(source, target := f"sqlite:///{tmp_path}/moved.db", replace=False)
    with open_existing(target) as engine, engine.connect() as db:
        assert (
            db.exec_driver_sql("SELECT value FROM policies WHERE name='word'").scalar() == "élève"
        )


@pytest.mark.slow
def test_the_client_s_encoding_does_not_matter(postgres, monkeypatch):
    with postgres.database() as url, monkeypatch.context() as patch:
        patch.setenv("PGCLIENTENCODING", "SQL_ASCII")
        with open_to_serve(url) as engine, engine.connect() as db:
            assert db.exec_driver_sql("SELECT '水'").scalar() == "水"


@pytest.mark.slow
async def test_a_url_in_place_of_a_backup_s_name_is_not_quoted(commands):
    said = await commands.fails("db", "backup", "postgresql://me:s3cret@db.test/hall")
    assert "a backup is a file" in said and "s3cret" not in said
