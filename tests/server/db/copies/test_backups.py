"""A backup holds the whole database as it was at one moment, and restores all or nothing."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from duelhall_games import load_game
from duelhall_games.cards.pool_files import pool_text
from duelhall_ops.audit.replays import check_replays
from duelhall_server.db.copies import backups
from duelhall_server.db.errors import CannotOpenError
from duelhall_server.db.opening import open_existing
from duelhall_server.db.schema import metadata
from tests.support.databases import all_rows
from tests.support.hosting import FakeRunner, play_a_hosted_match
from tests.support.reviews import HeldJudge, reviewed_turns, short_match
from tests.support.wire import concede, from_now, play_match


@pytest.fixture
async def server(start_server):
    return await start_server(runner_lease_ms=600_000, judge=HeldJudge())


async def fill_every_table(server):
    """Put a row in every table. Return a running match's first state and its mover's name."""
    one, two = await server.bot("one"), await server.bot("two")
    await server.admin("POST", "/groups/class", content='name\n"Élève\\N\tUn"'.encode())
    await server.admin("PUT", "/registration", {"registration": "open"})
    await server.admin("PUT", "/pools/arcomage/copy", {"cards": pool_text(load_game("arcomage"))})
    await server.http("PATCH", "/settings", {"theme": "dark"}, by="one")
    await server.http("POST", "/invitations", {"game": "arcomage", "clock": None}, by="one")
    await play_match(one, two, rated=True)
    people = await server.connect("host"), await server.connect("friend")
    correspondence, _ = await short_match(*people, clock={"days": 3})
    await reviewed_turns(server, correspondence)
    await people[0].must("challenge", game="checkers", opponent="friend", clock={"days": 3})
    runner = await FakeRunner.start(server)
    await play_a_hosted_match(server, runner, one, content=bytes(range(256)))
    await runner.must("DELETE", "")
    await one.must("join_ladder", ladder="checkers")
    await server.admin(
        "POST",
        "/tournaments",
        {"name": "cup", "game": "arcomage", "format": "swiss", "starts_at": from_now(600)},
    )
    for bot in (one, two):
        await bot.must("check_in", tournament="cup")
    await server.admin("POST", "/tournaments/cup/start", {})
    states = [await bot.expect("state", tournament="cup") for bot in (one, two)]
    return next((state, state["players"][0]) for state in states if state["seat"] == 0)


async def test_a_backup_made_while_serving_restores_whole_and_play_goes_on(server, tmp_path, exits):
    state, mover = await fill_every_table(server)
    backups.back_up(server.engine, file := tmp_path / "odd name?%20.db")
    original = all_rows(server.db)
    assert all(original.values()) and all_rows(backups.sqlite_url(file)) == original
    assert file.stat().st_mode & 0o077 == 0
    with pytest.raises(CannotOpenError, match="replaces nothing"):
        backups.back_up(server.engine, file)
    await server.http("PATCH", "/settings", {"theme": "light"}, by="one")

    with open_existing(backups.sqlite_url(file)) as backup:
        with pytest.raises(CannotOpenError, match="another server is using"):
            backups.copy(backup, server.db, replace=True)
        await server.stop()
        with pytest.raises(CannotOpenError, match="--replace"):
            backups.copy(backup, server.db, replace=False)
        with pytest.raises(CannotOpenError, match="onto itself"):
            backups.copy(backup, backups.sqlite_url(file), replace=True)
        backups.copy(backup, server.db, replace=True)
    assert all_rows(server.db) == original
    await server.start()
    with server.engine.connect() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []
    await (await server.connect(mover)).move(state)
    await concede(await server.connect("new-account"), await server.connect("another"), rated=True)


async def test_a_backup_in_the_midst_of_play_is_of_one_moment(server, tmp_path):
    players = await server.pair()
    playing = asyncio.create_task(play_match(*players, "arcomage", rated=True))
    files = []
    while not playing.done():
        files.append(tmp_path / f"{len(files)}.db")
        await asyncio.to_thread(backups.back_up, server.engine, files[-1])
    await playing
    for file in files:
        with open_existing(backups.sqlite_url(file)) as backup, backup.connect() as db:
            assert "replay to their results" in check_replays(db)


async def test_a_damaged_backup_leaves_the_target_as_it_was(server, tmp_path):
    await fill_every_table(server)
    backups.back_up(server.engine, file := tmp_path / "backup.db")
    await server.stop()
    before = all_rows(server.db)
    with closing(sqlite3.connect(file)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'moves'").fetchone()
    with file.open("r+b") as damaged:
        damaged.seek((page - 1) * 4096)
        damaged.write(b"\xff" * 4096)
    with (
        pytest.raises(CannotOpenError, match=r"backup\.db"),
        open_existing(backups.sqlite_url(file)) as backup,
    ):
        backups.copy(backup, server.db, replace=True)
    assert all_rows(server.db) == before
