"""The migrations build exactly the schema, keep every row, and are all or nothing."""

import re

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import Column, Integer, MetaData, create_engine, insert, select, text
from sqlalchemy.exc import SQLAlchemyError

import duelhall_migrations as migrations
from duelhall_server.core.times import utc_now
from duelhall_server.db.copies import backups
from duelhall_server.db.engine import for_writing, is_sqlite
from duelhall_server.db.opening import open_exclusively, open_existing, open_to_serve
from duelhall_server.db.schema import matches, metadata, rank_of, ratings, seats, tokens
from duelhall_server.matches import match_store
from duelhall_server.tournaments import tournament_store
from tests.support.databases import all_rows
from tests.support.server import Server
from tests.support.wire import concede, play_match, start_match

RENAMED = {"turn": "number"}


def schema_differences(engine, tables):
    with engine.connect() as db:
        return compare_metadata(MigrationContext.configure(db), tables)


def table_definitions(engine):
    with engine.connect() as db:
        rows = db.execute(text("SELECT sql FROM sqlite_master WHERE tbl_name NOT LIKE 'alembic%'"))
        texts = [definition.replace('"', "") for (definition,) in rows if definition]
    # SQLite puts an added column on the line of the one before it.
    lines = (re.split(r"\n|, (?![^(]*\))", each) for each in texts)
    return sorted(sorted(filter(None, (line.strip(" \t,") for line in each))) for each in lines)


def test_the_migrations_make_just_the_tables_of_the_schema(engine):
    assert schema_differences(engine, metadata) == []


def test_the_migrations_match_the_schema_in_what_alembic_does_not_compare(sqlite_engine):
    """Alembic overlooks primary keys, defaults, partial indexes and WITHOUT ROWID."""
    metadata.create_all(direct := create_engine("sqlite://"))
    assert table_definitions(sqlite_engine) == table_definitions(direct)


def test_a_column_without_a_migration_would_be_noticed(engine):
    changed = MetaData(naming_convention=metadata.naming_convention)
    for table in metadata.sorted_tables:
        table.to_metadata(changed)
    changed.tables["decks"].append_column(Column("stars", Integer))
    assert [change[0] for change in schema_differences(engine, changed)] == ["add_column"]


def test_a_migration_runs_without_foreign_keys_and_all_or_nothing(engine, monkeypatch):
    def failing(config, _):
        db = config.attributes["connection"]
        assert not is_sqlite(db) or db.exec_driver_sql("PRAGMA foreign_keys").scalar() == 0
        db.exec_driver_sql("DROP TABLE moves")
        raise InterruptedError

    monkeypatch.setattr("alembic.command.upgrade", failing)
    with pytest.raises(InterruptedError):
        migrations.upgrade(for_writing(engine))
    assert schema_differences(engine, metadata) == []


def test_a_migration_that_would_orphan_a_row_is_undone(sqlite_engine, monkeypatch):
    def careless(config, _):
        orphan = "INSERT INTO moves (match_id, number, seat, move) VALUES ('gone', 0, 0, 'a1')"
        config.attributes["connection"].exec_driver_sql(orphan)

    monkeypatch.setattr("alembic.command.upgrade", careless)
    with pytest.raises(SQLAlchemyError, match="moves would refer to nothing in matches"):
        migrations.upgrade(for_writing(sqlite_engine))


async def test_a_filled_database_of_the_first_revision_upgrades_whole(db_url, tmp_path, exits):
    """The old database gets a current one's rows, without the later columns and tables."""
    today = await exits.enter_async_context(Server(f"sqlite:///{tmp_path}/today.db"))
    one, two = await today.pair()
    await play_match(one, two, "tic-tac-toe", rated=True)
    await concede(two, one)
    await one.must("resign", match=(await one.must("sandbox", game="token-battle"))["match"])
    await start_match(one, two, "arcomage")
    # The first revision had no ladder of more than two seats.
    today.sql("DELETE FROM seasons WHERE ladder_id IN (SELECT id FROM ladders WHERE seats > 2)")
    today.sql("DELETE FROM ladders WHERE seats > 2")
    with open_exclusively(db_url) as old:
        migrations.upgrade(for_writing(old), "0001")
        (tables := MetaData()).reflect(old)
        with for_writing(old).begin() as db, today.engine.connect() as source:
            for table in tables.sorted_tables:
                if (now := metadata.tables.get(table.name)) is not None:
                    columns = (now.c[RENAMED.get(c.name, c.name)].label(c.name) for c in table.c)
                    for row in source.execute(select(*columns)).mappings():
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
            used = tokens.update().where(tokens.c.used_at.is_not(None))
            assert db.execute(used.values(used_at=None)).rowcount == 2
            # Nor can an upgrade know these of old rows.
            db.execute(ratings.update().values(gains={}))
            db.execute(matches.update().values(checksum=None, ratings=None))
            db.execute(seats.update().where(seats.c.finish > 0).values(rank=rank_of(seats)))
    assert all_rows(db_url) == all_rows(restored) == all_rows(today.db)


def test_older_matches_get_their_ranks_from_their_winners(db_url):
    outcomes = [(1, "loss", "win"), (None, "draw", "draw"), (0, "void", "void")]
    with open_exclusively(db_url) as engine:
        migrations.upgrade(for_writing(engine), "0008")
        (old := MetaData()).reflect(engine)
        with for_writing(engine).begin() as db:

            def add(table, **values):
                db.execute(insert(old.tables[table]).values(values))

            now = utc_now()
            account = {"name": "a", "folded_name": "a", "kind": "bot", "role": "player"}
            add("accounts", id=1, guest=False, created_at=now, **account)
            add("rules", hash="h", game="g", document={}, created_at=now)
            terms = {"game": "g", "rules_hash": "h", "options": {}, "seed": "", "commitment": ""}
            terms |= {"rated": False, "sandbox": False, "epoch": 0, "started_at": now}
            for finish, (winner, *sides) in enumerate(outcomes, 1):
                match = str(finish)
                add("matches", id=match, finish=finish, winner=winner, outcome=sides[0], **terms)
                for seat, side in enumerate(sides):
                    add("seats", match_id=match, seat=seat, account_id=1, version="", outcome=side)
        migrations.upgrade(for_writing(engine))
        with engine.connect() as db:
            endings = [match_store.load(db, match).ending for match in "123"]
    assert [ending.ranks for ending in endings] == [(2, 1), (1, 1), (1, 2)]


def test_older_forfeits_keep_their_seats_and_who_was_absent(db_url):
    with open_exclusively(db_url) as engine:
        migrations.upgrade(for_writing(engine), "0008")
        (old := MetaData()).reflect(engine)
        with for_writing(engine).begin() as db:

            def add(table, **values):
                db.execute(insert(old.tables[table]).values(values))

            account = {"kind": "bot", "role": "player", "guest": False, "created_at": utc_now()}
            for number, name in enumerate("ab", 1):
                add("accounts", id=number, name=name, folded_name=name, **account)
            terms = {"game": "g", "options": {}, "clock": {}, "groups": [], "names": [], "games": 3}
            terms |= {"format": "knockout", "check_in_ms": 1, "absence_ms": 1, "status": "running"}
            add("tournaments", name="cup", starts_at=utc_now(), **terms)
            for absent in ("first", "second", "both"):
                add("fixtures", tournament="cup", first_id=2, second_id=1, absent=absent)
        migrations.upgrade(for_writing(engine))
        with engine.connect() as db:
            games = tournament_store.fixtures_of(db, "cup")
    assert [game.players for game in games] == [(2, 1)] * 3
    assert [game.absent for game in games] == [[2], [1], [2, 1]]
