"""Kill -9 under load, as `benchmarks/kills.py` does it, and proof that its check can fail."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from benchmarks import kills
from duelhall_server.db.opening import open_to_serve

pytestmark = pytest.mark.slow

MATCHES = 8


def tamper(file, script):
    with closing(sqlite3.connect(file)) as db:
        db.executescript(script)


def test_nothing_is_lost_on_sqlite_and_each_kind_of_damage_would_show(tmp_path):
    (file := tmp_path / "killed" / "test.db").parent.mkdir()
    log = kills.main(f"sqlite:///{file}", 3, MATCHES)
    assert len(log.entries) >= MATCHES and log.acknowledged > 5 * MATCHES
    assert log.faults(f"sqlite:///{file}", final=True) == []
    match, entry = next(iter(log.entries.items()))
    last = f"match_id = '{match}' AND number = {entry.acknowledged - 1}"
    double = "INSERT INTO moves SELECT match_id, number + 1, seat, move, 0, note, step FROM moves"
    damages = {
        f"DELETE FROM moves WHERE {last}": f"acknowledged move {entry.acknowledged - 1} is lost",
        f"{double} WHERE {last}": "was not sent for that turn",
        f"UPDATE moves SET move = 'other' WHERE {last}": "was not sent for that turn",
        f"UPDATE matches SET finish = NULL WHERE id = '{match}'": "did not finish",
        f"UPDATE matches SET reason = 'other' WHERE id = '{match}'": "its players were told",
        f"DELETE FROM matches WHERE id = '{match}'": "it is lost",
    }
    for number, (script, fault) in enumerate(damages.items()):
        copy = shutil.copytree(file.parent, tmp_path / str(number)) / file.name
        tamper(copy, script)
        found = "\n".join(log.faults(f"sqlite:///{copy}", final=True))
        assert fault in found and match in found


def test_nothing_is_lost_on_postgresql(postgres):
    with postgres.database() as db:
        log = kills.main(db, 3, MATCHES)
    assert len(log.entries) >= MATCHES and log.acknowledged > 5 * MATCHES


def test_a_server_that_acknowledges_what_it_does_not_keep_fails_the_run(db_url, tmp_path):
    with open_to_serve(db_url):
        pass
    forget = "DELETE FROM moves WHERE match_id = NEW.match_id AND number = 0"
    tamper(tmp_path / "test.db", f"CREATE TRIGGER sieve AFTER INSERT ON moves BEGIN {forget}; END")
    with pytest.raises(SystemExit, match="acknowledged move 0 is lost"):
        kills.main(db_url, 1, 1)
