"""A copy of a database revives no rated match, token or invitation that has ended since."""

import asyncio
import shutil
import sqlite3
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from sqlalchemy import Engine, event, inspect

from duelhall_ops.audit.replays import check_replays
from duelhall_server.accounts.house import fresh_house_token
from duelhall_server.db.copies import backups
from duelhall_server.db.errors import CannotOpenError
from duelhall_server.db.opening import open_existing
from tests.promises.keeping.comparing import KEPT
from tests.promises.keeping.database import copy_of
from tests.support.server import Server
from tests.support.wire import from_now, start_match

COUNT_RATINGS = "SELECT count(*) FROM ratings"


@pytest.fixture
def serve(server, exits):
    """A function that starts another server, and gives it the first server's tokens to try."""

    async def serve(url):
        other = await exits.enter_async_context(Server(url))
        other.tokens = dict(server.tokens)
        return other

    return serve


@pytest.fixture
def fresh_url(tmp_path):
    return f"sqlite:///{tmp_path}/fresh.db"


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.db"


def restore(file, url, **options):
    with open_existing(backups.sqlite_url(file), any_revision=True) as source:
        return backups.restore(source, url, **{"replace": True, **options}).changes


def copy(source_url, url):
    with open_existing(source_url, any_revision=True) as source:
        return backups.copy(source, url, replace=True).changes


async def start_rated_match(server):
    """Start a rated match, make one move, and return its id."""
    (mover, _), (state, _) = await start_match(*await server.pair(), rated=True)
    await mover.move(state)
    return state["match"]


async def start_tournament_game(server):
    cup = {"name": "cup", "game": "arcomage", "starts_at": from_now(600)}
    await server.admin("POST", "/tournaments", cup)
    bots = [await server.bot("first"), await server.bot("second")]
    for bot in bots:
        await bot.must("check_in", tournament="cup")
    await server.admin("POST", "/tournaments/cup/start", {})
    return await bots[0].expect("state", tournament="cup")


async def resign(server, match):
    socket = await server.connect("one")
    await socket.must("resign", match=match)
    await socket.ending(match)


async def try_sign_in(server, name, password="long enough"):
    answer = await server.http("POST", "/login", {"name": name, "password": password})
    if answer.is_success:
        server.tokens[name] = answer.json()["token"]
    return answer.is_success


async def is_signed_in(server, name):
    return (await server.http("GET", "/me", by=name)).is_success


async def finishes_as_rated(server, match):
    """Finish the match, check that its record and the ratings agree, and say if it was rated."""
    assert await try_sign_in(server, "one")
    shown = await server.get(f"/matches/{match}", by="one")
    assert shown["result"] is None and shown["moves"]
    await resign(server, match)
    rated = (await server.get(f"/matches/{match}", by="one"))["rated"]
    assert shown["rated"] == rated == (server.sql(COUNT_RATINGS) != [(0,)])
    with server.engine.connect() as db:
        assert "replay to their results" in check_replays(db)
    return rated


@pytest.mark.parametrize("way", ["restored in place", "restored anew", "copied", "served"])
async def test_a_backup_s_match_that_has_since_ended_goes_on_unrated(
    server, serve, backup, fresh_url, way
):
    match = await start_rated_match(server)
    backups.back_up(server.engine, backup)
    await resign(server, match)
    await server.stop()
    url = {"restored in place": server.db, "served": backups.sqlite_url(backup)}.get(way, fresh_url)
    if way == "copied":
        copy(backups.sqlite_url(backup), url)
    elif way != "served":
        assert "go on unrated, as their seeds may be known: 1." in restore(backup, url)[0]
    assert not await finishes_as_rated(await serve(url), match)


@pytest.mark.slow
async def test_a_match_whose_later_moves_a_restore_takes_back_goes_on_unrated(server, backup):
    match = await start_rated_match(server)
    backups.back_up(server.engine, backup)
    for socket in await server.pair():
        if (state := await socket.expect("state"))["legal"]:
            await socket.move(state)
            break
    await server.stop()
    for _ in range(2):  # The second finds it running just as in the backup, but unrated.
        restore(backup, server.db)
    await server.start()
    assert not await finishes_as_rated(server, match)


async def test_a_restore_of_what_has_not_changed_costs_nothing(server, backup):
    match = await start_rated_match(server)
    await server.admin("POST", "/groups/class", content=b"name\nAda")
    await server.application.database.write(fresh_house_token, "random")
    backups.back_up(server.engine, backup)
    # Each start of `up` does this.
    await server.application.database.write(fresh_house_token, "random")
    await server.stop()
    assert restore(backup, server.db) == []
    await server.start()
    assert await is_signed_in(server, "two") and await finishes_as_rated(server, match)


async def test_a_restored_tournament_game_is_played_again_with_a_new_seed(
    server, serve, backup, fresh_url
):
    old = await start_tournament_game(server)
    backups.back_up(server.engine, backup)
    changes = restore(backup, fresh_url, keep_access=True)
    assert changes == ["Tournament games that start again with new seeds: 1."]
    restored = await serve(fresh_url)
    bot, _ = await restored.connect("first"), await restored.connect("second")
    new = await bot.expect("state", tournament="cup")
    assert new["commitment"] != old["commitment"]
    assert restored.sql("SELECT match_id FROM fixtures") == [(new["match"],)]
    assert (await restored.http("GET", f"/matches/{old['match']}")).status_code == 404


async def test_after_a_move_matches_go_on_in_the_target_and_nowhere_else(
    server, serve, fresh_url, tmp_path
):
    match, game = await start_rated_match(server), await start_tournament_game(server)
    with pytest.raises(CannotOpenError, match="later moves would stay behind"):
        copy(server.db, fresh_url)
    assert not (tmp_path / "fresh.db").exists()
    await server.stop()
    (handed_over,) = copy(server.db, fresh_url)
    assert handed_over.endswith("the old database drops if served again: 2.")
    assert copy(server.db, fresh_url) == []  # The target shows that they have not gone on.
    removed = ["Running matches removed, as they belong to the copy: 2."]
    assert copy(server.db, f"sqlite:///{tmp_path}/third.db") == removed

    await server.start()
    assert server.sql("SELECT id FROM matches") == [] and await is_signed_in(server, "one")
    target = await serve(fresh_url)
    assert await (await target.connect("first")).expect("state", match=game["match"])
    assert await finishes_as_rated(target, match)


@pytest.mark.slow
async def test_a_copy_that_fails_leaves_the_source_its_matches(server, serve, fresh_url):
    def fill_the_disk(db):
        if db.engine.url.database.endswith("fresh.db") and inspect(db).has_table("matches"):
            raise sqlite3.OperationalError("database or disk is full")

    match = await start_rated_match(server)
    await server.stop()
    with ExitStack() as stack, pytest.raises(CannotOpenError, match="disk is full"):
        event.listen(Engine, "commit", fill_the_disk)
        stack.callback(event.remove, Engine, "commit", fill_the_disk)
        copy(server.db, fresh_url)
    await serve(fresh_url)
    with pytest.raises(CannotOpenError, match="another server is using"):
        copy(server.db, fresh_url)
    await server.start()
    assert await finishes_as_rated(server, match)


async def test_a_restore_in_place_undoes_no_revocation_password_or_use_of_an_invitation(
    server, backup
):
    await server.pair()
    await server.admin("POST", "/groups/class", content=b"name\nAda\nBea")
    codes = "SELECT invitation FROM roster ORDER BY id"
    (used,), (unused,) = server.sql(codes)
    terms = {"game": "arcomage", "clock": None}
    links = [(await server.http("POST", "/invitations", terms, by="two")).json() for _ in "ab"]
    backups.back_up(server.engine, backup)

    (await server.http("POST", "/logout", by="one")).raise_for_status()
    await server.http("DELETE", f"/invitations/{links[0]['id']}", by="two")
    ada = {"name": "ada", "password": "long enough", "invitation": used}
    (await server.http("POST", "/accounts", ada)).raise_for_status()
    passwords = {"password": "long enough", "new_password": "another one"}
    (await server.http("POST", "/me/password", passwords, by="two")).raise_for_status()
    await server.stop()
    restore(backup, server.db)
    await server.start()

    assert not await is_signed_in(server, "one") and await is_signed_in(server, "boss")
    assert not await try_sign_in(server, "two") and await try_sign_in(server, "two", "another one")
    assert (await server.http("POST", "/accounts", ada)).status_code == 403
    (renewed,), (kept,) = server.sql(codes)
    assert kept == unused and renewed not in (used, None)
    assert server.sql("SELECT id FROM invitations") == [(links[1]["id"],)]


@pytest.mark.slow
@pytest.mark.parametrize("keep_access", [False, True])
async def test_with_nothing_to_compare_only_guests_stay_signed_in(
    server, serve, backup, fresh_url, keep_access
):
    await server.bot_account("bot", "one")
    server.tokens["guest"] = (await server.http("POST", "/guests")).json()["token"]
    await server.admin("POST", "/groups/class", content=b"name\nAda")
    backups.back_up(server.engine, backup)
    restore(backup, fresh_url, keep_access=keep_access)
    restored = await serve(fresh_url)
    signed_in = [await is_signed_in(restored, name) for name in ("guest", "one", "bot")]
    assert signed_in == [True, keep_access, keep_access] and await try_sign_in(restored, "one")
    codes = "SELECT invitation FROM roster"
    assert (restored.sql(codes) == server.sql(codes)) == keep_access


def test_a_backup_of_the_first_release_is_restored_as_safely(tmp_path, fresh_url):
    copy_of(KEPT / "0.1.0", tmp_path)
    restore(tmp_path / "server.db", fresh_url)
    at_stake = "SELECT id FROM matches WHERE finish IS NULL AND (rated OR tournament IS NOT NULL)"
    found = []
    for url in (backups.sqlite_url(tmp_path / "server.db"), fresh_url):
        with open_existing(url, any_revision=True) as engine, engine.connect() as db:
            found.append(db.exec_driver_sql(at_stake).all())
    assert found[0] and not found[1]


@pytest.mark.slow
@pytest.mark.parametrize("way", ["put back", "served elsewhere", "moved with its folder"])
async def test_a_file_that_was_copied_by_hand_is_known_for_a_copy(exits, tmp_path, way):
    (file := tmp_path / "here" / "hall.db").parent.mkdir()
    server = await exits.enter_async_context(Server(backups.sqlite_url(file)))
    match = await start_rated_match(server)
    await server.stop()
    if way == "moved with its folder":
        file = Path(shutil.move(file.parent, tmp_path / "there"), file.name)
    else:
        saved = shutil.copy(file, tmp_path / "saved.db")
        await server.start()
        await resign(server, match)
        await server.stop()
        file = shutil.copy(saved, file) if way == "put back" else saved
    other = await exits.enter_async_context(Server(backups.sqlite_url(file)))
    other.tokens = dict(server.tokens)
    assert await is_signed_in(other, "one") == (way != "put back")
    assert await finishes_as_rated(other, match) == (way == "moved with its folder")


@pytest.mark.slow
async def test_a_postgresql_dump_is_known_for_a_copy_even_in_its_own_database(postgres, exits):
    url = exits.enter_context(postgres.database())
    server = await exits.enter_async_context(Server(url))
    match = await start_rated_match(server)

    def run(program, *arguments, **more):
        command = [postgres.programs / program, "--dbname", url, *arguments]
        return subprocess.run(command, capture_output=True, check=True, **more).stdout

    dump = await asyncio.to_thread(run, "pg_dump", "--format=custom")
    await resign(server, match)
    await server.stop()
    await asyncio.to_thread(run, "pg_restore", "--clean", input=dump)
    await server.start()
    assert not await finishes_as_rated(server, match)


async def test_a_database_is_not_copied_onto_itself_under_another_name(db_url, server, tmp_path):
    await server.stop()
    if db_url.startswith("sqlite"):
        (tmp_path / "link.db").hardlink_to(tmp_path / "test.db")
        alias = f"sqlite:///{tmp_path}/link.db"
    else:
        alias = db_url.replace("postgresql", "postgres").replace("127.0.0.1", "localhost")
    with pytest.raises(CannotOpenError, match="onto itself"):
        copy(db_url, alias)


def test_a_restore_gives_back_the_space_of_what_it_replaces(tmp_path, fresh_url):
    copy_of(KEPT / "0.1.0", tmp_path)
    restore(small := tmp_path / "server.db", fresh_url)
    size = (tmp_path / "fresh.db").stat().st_size
    with open_existing(fresh_url) as engine, engine.begin() as db:
        db.exec_driver_sql("UPDATE moves SET note = hex(zeroblob(5000))")
    assert (tmp_path / "fresh.db").stat().st_size > 3 * size
    restore(small, fresh_url)
    assert (tmp_path / "fresh.db").stat().st_size <= size
