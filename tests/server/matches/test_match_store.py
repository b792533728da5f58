"""Storing a match reads only its own rows, and rates matches that share a commit in order."""

from datetime import timedelta

import pytest
from sqlalchemy import insert, select, text, update

from duelhall_games import Result
from duelhall_protocol import Refusal
from duelhall_server.db.engine import for_writing, is_sqlite, tune_for_writer
from duelhall_server.db.opening import open_to_serve
from duelhall_server.db.schema import accounts, ladders, matches, ratings, rules, seasons, seats
from duelhall_server.matches import match_store
from duelhall_server.matches.log import Ending, LogAppend, Move, Player, Setup


@pytest.fixture
def db(db_url):
    with open_to_serve(db_url) as engine, for_writing(engine).connect() as connection:
        tune_for_writer(connection)
        for name in "ab":
            bot = {"name": name, "folded_name": name, "kind": "bot", "role": "player"}
            connection.execute(insert(accounts), bot)
        connection.execute(insert(rules), {"hash": "h", "game": "g", "document": {}})
        connection.execute(insert(ladders), {"id": 1, "name": "main", "game": "g", "options": {}})
        connection.execute(insert(seasons), [{"ladder_id": 1, "number": n} for n in (1, 2)])
        yield connection


def start(db, ids, ladder="main"):
    players = (Player(1, "a", "v1", None), Player(2, "b", "v1", None))
    setups = [Setup(str(each), "g", "h", {}, players, "", "", None, ladder) for each in ids]
    match_store.create(db, [(setup, 0) for setup in setups])


def end(db, ids):
    ending, move = Ending(Result(0, "line"), (1, 2), 9, None), Move(0, 0, "a1", None)
    match_store.append(db, [LogAppend(str(each), 0, 0, [move], ending) for each in ids])


def test_matches_that_end_together_are_rated_as_if_they_had_ended_in_turn(db):
    def stored():
        by_seat = select(*seats.c["match_id", "seat", "finish", "rating_before", "rating_after"])
        by_account = select(*ratings.c["season_id", "account_id", "rating", "games", "finish"])
        return sorted(db.execute(by_seat)), sorted(db.execute(by_account))

    start(db, "xyz")
    with db.begin_nested() as trial:
        for match in "zxy":
            end(db, match)
        in_turn = stored()
        trial.rollback()
    end(db, "zxy")
    assert stored() == in_turn
    assert [(row.season_id, row.games, row.finish) for row in in_turn[1]] == [(2, 3, 3)] * 2


def test_a_match_never_ends_before_the_last_one(db):
    start(db, "xy")
    end(db, "x")
    later = db.scalar(select(matches.c.finished_at).filter_by(id="x")) + timedelta(days=1)
    db.execute(update(matches).filter_by(id="x").values(finished_at=later))
    end(db, "y")
    assert db.scalar(select(matches.c.finished_at).filter_by(id="y")) == later


def test_a_match_on_an_unknown_ladder_is_refused(db):
    with pytest.raises(Refusal, match="no season"):
        start(db, "x", ladder="other")


def test_a_match_takes_no_more_reading_as_the_tables_grow(db):
    def work_for(match):
        """Return the steps of SQLite's engine, or the rows that PostgreSQL reads."""
        steps = []
        rows_read = text("SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables")
        if is_sqlite(db):
            db.connection.set_progress_handler(lambda: steps.append(1), 1)
        before = 0 if is_sqlite(db) else db.scalar(rows_read)
        start(db, [match])
        end(db, [match])
        if is_sqlite(db):
            db.connection.set_progress_handler(None, 1)
        return len(steps) if is_sqlite(db) else db.scalar(rows_read) - before

    start(db, "ab")
    if not is_sqlite(db):
        db.execute(text("ANALYZE"))  # Now it knows that the tables are small.
    early = [work_for(f"early{n}") for n in range(15)][-1]  # It has settled on its plans.
    start(db, range(400))
    end(db, range(200))
    assert 0 < work_for("late") <= early + 10
