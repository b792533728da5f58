"""Any password works in a database's URL, and no password is ever printed."""

from urllib.parse import quote

import psycopg
import pytest
from hypothesis import given
from hypothesis import strategies as st

from duelhall_server.db.errors import CannotOpenError
from duelhall_server.db.opening import open_to_serve
from duelhall_server.db.urls import parse_url
from tests.support.postgres import running_postgres

AWKWARD_PASSWORD = "he@d/mid#dle?a=b&c+d:100% t@il"
URL_FORMS = [
    "postgresql://me:{}@db.test:5433/hall?sslmode=require",
    "postgres://me@db.test:5433/hall?password={}&sslmode=require",
    "postgresql://db.test:5433/hall?sslmode=require&user=me&password={}",
]


@pytest.mark.parametrize("form", URL_FORMS)
@given(typed=st.text("@/#?:&=+ []\\'é\nx1", min_size=1), anything=st.text(min_size=1))
def test_a_password_reads_the_same_as_typed_or_percent_encoded(form, typed, anything):
    for written, meant in [(typed, typed), (quote(anything, safe=""), anything)]:
        url = parse_url(form.format(written))
        assert (url.password, url.host, url.port, url.database) == (meant, "db.test", 5433, "hall")
        assert (url.username or url.query["user"], url.query["sslmode"]) == ("me", "require")
        assert url.query.keys() <= {"user", "sslmode"}


@pytest.mark.parametrize("password", ["100%", "%zz%41", "caf%e9", AWKWARD_PASSWORD])
def test_a_percent_sign_that_encodes_nothing_is_meant_as_typed(password):
    assert parse_url(URL_FORMS[0].format(password)).password == password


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
    with running_postgres(AWKWARD_PASSWORD) as postgres:
        postgres.execute(f"CREATE ROLE plain LOGIN PASSWORD '{AWKWARD_PASSWORD}'")
        postgres.execute("CREATE DATABASE hall OWNER plain")
        url = postgres.url("hall").replace("duelhall@", f"plain:{AWKWARD_PASSWORD}@")
        with psycopg.connect(postgres.url("hall"), password=AWKWARD_PASSWORD) as db:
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


@pytest.mark.slow
async def test_a_url_in_place_of_a_backup_s_name_is_not_quoted(commands):
    output = await commands.fails("db", "backup", "postgresql://me:s3cret@db.test/hall")
    assert "a backup is a file" in output and "s3cret" not in output
