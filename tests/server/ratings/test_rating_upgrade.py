"""Ratings that release 0.1.0 got wrong are worked out again by the upgrade, and no others."""

import sqlite3
from contextlib import closing

import pytest

from duelhall_server.db.copies import backups
from duelhall_server.db.opening import open_existing
from tests.promises.keeping import database
from tests.promises.keeping.comparing import KEPT
from tests.support.wire import eventually

ROWS_OF_TWO = "account_id = 4 AND season_id = 6"
DAMAGE = {
    "nothing": [],
    "drift": [f"UPDATE ratings SET rating = 420000, volatility = 90 WHERE {ROWS_OF_TWO}"],
    "an old label": [f"UPDATE seats SET version = 'v2' WHERE {ROWS_OF_TWO} AND finish = 6"],
    "a guest": ["UPDATE accounts SET guest = 1 WHERE name = 'deleted.6'"],
}
# In that season `two` lost, won, and then won against a newcomer who resigned at once.
EXPECTED_RATING_AND_GAMES = {
    "nothing": (1658, 3),
    "drift": (1567, 3),
    "an old label": (1567, 3),
    "a guest": (1567, 2),
}


@pytest.mark.parametrize("damage", DAMAGE)
async def test_a_season_is_recounted_if_it_has_a_known_fault(damage, db_url, tmp_path, exits):
    release = KEPT / "0.1.0"
    old = database.copy_of(release, tmp_path)
    with closing(sqlite3.connect(tmp_path / database.FILE)) as db, db:
        for statement in DAMAGE[damage]:
            assert db.execute(statement).rowcount == 1
        db.execute("DELETE FROM policies")
    if db_url.startswith("postgresql"):
        with open_existing(old, any_revision=True) as source:
            backups.copy(source, old := db_url, replace=False)
    server = await exits.enter_async_context(database.serving(old, {}))

    async def recounted():
        ladder = await server.get("/ladders/tic-tac-toe-open")
        return not ladder["seasons"][0]["recomputing"] and ladder["standings"]

    (row,) = [row for row in await eventually(recounted) if row["name"] == "two"]
    assert (round(row["rating"]), row["games"]) == EXPECTED_RATING_AND_GAMES[damage]
