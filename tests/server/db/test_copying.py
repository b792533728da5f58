"""Backups, copies, pruning and upgrades, from and to each kind of database."""

import asyncio
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import MetaData, insert, select

import duelhall_migrations as migrations
from duelhall_games import load_game
from duelhall_games.cards.pool_files import pool_text
from duelhall_ops.audit.replays import check_replays
from duelhall_server.db import backups
from duelhall_server.db.engine import for_writing
from duelhall_server.db.errors import CannotOpenError
from duelhall_server.db.opening import open_alone, open_existing, open_to_serve
from duelhall_server.db.schema import matches, metadata, ratings, tokens
from duelhall_server.history import pruning
from tests.support.server import Server
from tests.support.wire import concede, from_now, play_match, start_match


def contents(url):
    with open_existing(url) as engine, engine.connect() as db:
        tables = [t for t in metadata.sorted_tables if t.name != "nodes"]  # It has only leases.
        rows = {t.name: sorted(map(repr, db.execute(select(t)))) for t in tables}
    return rows | {"policies": [row for row in rows["policies"] if "'origin'" not in row]}


async def fill(server):
    """Puts a row in every table. Returns a running match's first state and its mover's name."""
    one, two = await server.bot("one"), await server.bot("two")
    await server.admin("POST", "/groups/class", content='name\n"Élève\\N\tUn"'.encode())
    await server.admin("PUT", "/registration", {"registration": "open"})
    await server.admin("PUT", "/pools/arcomage/copy", {"cards": pool_text(load_game("arcomage"))})
    await server.http("PATCH", "/settings", {"theme": "dark"}, by="one")
    await server.http("POST", "/invitations", {"game": "arcomage", "clock": None}, by="one")
    await play_match(one, two, rated=True)
    await one.must("join_ladder", ladder="checkers")
    await server.admin(
        "POST", "/tournaments", {"name": "cup", "game": "arcomage", "starts_at": from_now(600)}
    )
    for bot in (one, two):
        await bot.must("check_in", tournament="cup")
    await server.admin("POST", "/tournaments/cup/start", {})
    states = [await bot.expect("state", tournament="cup") for bot in (one, two)]
    return next((state, state["players"][0]) for state in states if state["seat"] == 0)


async def test_a_backup_made_while_serving_restores_whole_and_play_goes_on(server, tmp_path, exits):
    state, mover = await fill(server)
    backups.back_up(server.engine, file := tmp_path / "odd name?%20.db")
    original = contents(server.db)
    assert all(original.values()) and contents(backups.sqlite_url(file)) == original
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
    assert contents(server.db) == original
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
    for file in files:
        with open_existing(backups.sqlite_url(file)) as backup, backup.connect() as db:
            assert "replay to their results" in check_replays(db)


async def test_a_damaged_backup_leaves_the_target_as_it_was(server, tmp_path):
    await fill(server)
    backups.back_up(server.engine, file := tmp_path / "backup.db")
    await server.stop()
    before = contents(server.db)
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
    assert contents(server.db) == before


async def test_pruning_drops_old_moves_and_keeps_results_cards_and_running_matches(server):
    players = await server.pair()
    (_, moved, *_), _ = await play_match(*players, rated=True)
    (mover, _), (running, _) = await start_match(*players)
    await mover.move(running)
    cut = datetime.now(UTC)
    (*_, recent), _ = await play_match(*players)
    paths = (
        "/matches",
        "/ladders/token-battle-open",
        f"/matches/{recent['match']}",
        f"/matches/{running['match']}",
    )
    before = [await server.get(path) for path in paths]
    assert pruning.prunable(server.engine, cut) == pruning.prune(server.engine, cut) == 1
    assert pruning.prune(server.engine, cut) == 0
    await server.restart()
    assert [await server.get(path) for path in paths] == before
    old = await server.get(f"/matches/{moved['match']}")
    assert (old["moves"], old["pruned"]) == ([], True)
    assert "pruned" in (await server.http("GET", f"/matches/{old['id']}/states")).json()["message"]
    assert "pruned" in (await (await server.connect()).ask("watch", match=old["id"]))["message"]
    by_card = await server.get(f"/matches?card={moved['last']['events'][0]['card']}")
    assert old["id"] in json.dumps(by_card)
    with server.engine.connect() as db:
        assert check_replays(db).endswith("1 more have been pruned")


async def test_a_filled_database_of_the_first_revision_upgrades_whole(db_url, tmp_path, exits):
    """Its rows are today's, less the columns and tables that came later."""
    today = await exits.enter_async_context(Server(f"sqlite:///{tmp_path}/today.db"))
    one, two = await today.pair()
    await play_match(one, two, "tic-tac-toe", rated=True)
    await concede(two, one)
    await one.must("resign", match=(await one.must("sandbox", game="token-battle"))["match"])
    await start_match(one, two, "arcomage")
    with open_alone(db_url) as old:
        migrations.upgrade(for_writing(old), "0001")
        (tables := MetaData()).reflect(old)
        with for_writing(old).begin() as db, today.engine.connect() as source:
            for table in tables.sorted_tables:
                if (now := metadata.tables.get(table.name)) is not None:
                    for row in source.execute(select(*(now.c[c.name] for c in table.c))).mappings():
                        db.execute(
                            insert(table).values({k: v for k, v in row.items() if v is not None})
                        )
        backups.back_up(old, backup := tmp_path / "old.db")
    with open_to_serve(db_url):
        pass
    with open_existing(backups.sqlite_url(backup), any_revision=True) as source:
        restored = f"sqlite:///{tmp_path}/restored.db"
        backups.restore(source, restored, replace=False, keep_access=True)
    for url in (db_url, restored, today.db):  # Each upgrade notes its own time as the last use.
        with open_existing(url) as engine, for_writing(engine).begin() as db:
            assert (
                db.execute(
                    tokens.update().where(tokens.c.used_at.is_not(None)).values(used_at=None)
                ).rowcount
                == 2
            )
            # Nor can an upgrade know these of old rows.
            db.execute(ratings.update().values(gains={}))
            db.execute(matches.update().values(checksum=None))
    assert contents(db_url) == contents(restored) == contents(today.db)


async def test_a_second_server_is_kept_off(server):
    with pytest.raises(CannotOpenError, match="another server is using"), open_to_serve(server.db):
        pass
