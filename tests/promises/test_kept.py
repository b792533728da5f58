"""The database and the files that each release stored still open, with nothing lost.

docs/contributors/promises.md says what to do on a failure.
"""

import asyncio
import json
import shutil
import sqlite3
import tomllib
from contextlib import closing

import pytest

from duelhall_ops.audit.replays import check_replays
from duelhall_server.db.copies import backups
from duelhall_server.db.opening import open_existing
from duelhall_terminal.sign_in import guest_token
from tests.promises.keeping import database, reading
from tests.promises.keeping.comparing import HASHES, KEPT, MIGRATIONS, ROOT, find_losses, hashes
from tests.promises.keeping.corrections import corrected, frozen_at_day_of
from tests.support.wire import Socket, concede

RELEASES = sorted(folder for folder in KEPT.iterdir() if folder.is_dir())
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def read_kept(release, name):
    return json.loads((release / name).read_bytes())


def test_this_version_has_been_kept():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert ".dev" in version or KEPT / version in RELEASES, "run `python -m tests.promises.keep`"


@each_release
def test_no_released_migration_or_kept_file_has_been_edited(release):
    assert list(find_losses(read_kept(release, HASHES), hashes(release))) == []


@each_release
def test_an_edit_to_a_migration_or_a_kept_file_would_be_noticed(release, tmp_path):
    migrations = shutil.copytree(MIGRATIONS, tmp_path / "migrations")
    copy = shutil.copytree(release, tmp_path / "release")
    (migrations / "9999_later.py").touch()
    (copy / database.FILE).unlink()
    with (migrations / "0001_first.py").open("a") as migration:
        migration.write("# Tidied.\n")
    gone, edited = find_losses(read_kept(release, HASHES), hashes(copy, migrations))
    assert gone == "server.db is gone" and edited.startswith("the migration 0001_first.py was")


@each_release
def test_every_file_opens_whole(release, tmp_path, subtests):
    files, expected = (
        shutil.copytree(release / "files", tmp_path / "f"),
        read_kept(release, "contents.json"),
    )
    assert reading.names_in(files) == list(expected)
    for name, expected_value in expected.items():
        with subtests.test(name):
            assert (
                expected_value
                and list(find_losses(expected_value, reading.contents(files / name))) == []
            )


async def lost_answers(server, release):
    """Return a line for each of the release's answers that the server does not give."""
    expected_value = corrected(read_kept(release, "answers.json"))
    with frozen_at_day_of(expected_value):
        return list(find_losses(expected_value, await database.answers(server, expected_value)))


async def test_an_upgrade_years_later_signs_nobody_out_and_deletes_no_guest(tmp_path):
    """0.1.0 did not store when a token was used, so its idle time starts with the upgrade."""
    release = KEPT / "0.1.0"
    url = database.copy_of(release, tmp_path)
    with closing(sqlite3.connect(tmp_path / database.FILE)) as db, db:
        for table in ("accounts", "tokens"):
            db.execute(f"UPDATE {table} SET created_at = '2016-01-01 00:00:00.000000'")
        everyone = db.execute("SELECT name FROM accounts ORDER BY id").fetchall()
    (guest,) = read_kept(release, "guests.json").values()
    async with database.serving(
        url, read_kept(release, "tokens.json") | {"guest": guest}
    ) as server:
        await server.application.expiry.sweeping.run_now()
        assert server.sql("SELECT name FROM accounts ORDER BY id") == everyone
        for name in ("one", "guest"):
            await server.get("/me", by=name)


@each_release
@pytest.mark.parametrize("kind", ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
async def test_the_database_opens_whole_and_play_goes_on(release, kind, tmp_path, exits, request):
    url = database.copy_of(release, tmp_path)
    if kind == "postgresql":
        with open_existing(url, any_revision=True) as source:
            url = exits.enter_context(request.getfixturevalue("postgres").database())
            backups.copy(source, url, replace=False)
    server = await exits.enter_async_context(
        database.serving(url, read_kept(release, "tokens.json"))
    )
    assert await lost_answers(server, release) == []

    signed_in = await server.http("POST", "/login", {"name": "one", "password": "long enough"})
    server.tokens["one"] = signed_in.raise_for_status().json()["token"]
    ((address, token),) = read_kept(release, "guests.json").items()
    guests = (release / "guests.json").read_text().replace(address, server.url)
    (file := tmp_path / "guests.json").write_text(guests)
    assert await asyncio.to_thread(guest_token, server.url, file) == token

    answers = read_kept(release, "answers.json").values()
    lasts = [one["last"] for one in answers if isinstance(one, dict) and "last" in one]
    running = [state for state in lasts if not state["result"]]
    assert len(running) > 4
    for state in running:
        sockets = [await server.connect(name) for name in state["players"]]
        states = [await socket.expect("state", match=state["match"]) for socket in sockets]
        assert states[0]["turn"] == state["turn"]
        (*_, last), *_ = await asyncio.gather(*map(Socket.play_out, sockets, states))
        assert last["result"]["reason"] not in ("aborted", "timeout")
        if "tournament" in state:
            await sockets[0].expect("notice", code="finished")
    await server.admin("PUT", "/registration", {"registration": "open"})
    await concede(await server.connect("newcomer"), await server.connect("one"), rated=True)
    with server.engine.connect() as db:
        assert "replay to their results" in check_replays(db)


@pytest.mark.slow
async def test_the_loss_of_any_table_s_rows_would_be_noticed(tmp_path, subtests):
    release = RELEASES[0]
    database.copy_of(release, tmp_path)
    with closing(sqlite3.connect(tmp_path / database.FILE)) as db:
        tables = [
            name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type='table'")
        ]
    assert not await _is_loss_noticed(database.copy_of(release, tmp_path), release)
    for table in sorted(set(tables) - database.INTERNAL_TABLES):
        (folder := tmp_path / table).mkdir()
        url = database.copy_of(release, folder)
        with closing(sqlite3.connect(folder / database.FILE)) as db, db:
            assert db.execute(f"DELETE FROM {table}").rowcount
        with subtests.test(table):
            assert await _is_loss_noticed(url, release)


async def _is_loss_noticed(url, release):
    try:
        async with database.serving(url, read_kept(release, "tokens.json")) as server:
            answers = corrected(read_kept(release, "answers.json"))
            with frozen_at_day_of(answers):
                for question, expected_value in answers.items():
                    if any(
                        find_losses(
                            {question: expected_value}, await database.answers(server, [question])
                        )
                    ):
                        return True
    except Exception:  # It cannot even start.
        return True
    return False
