"""Recomputes every rating from the stored results, and compares."""

from collections import Counter, defaultdict
from datetime import datetime
from itertools import groupby

from duelhall_server.ratings.glicko import Rating
from duelhall_server.ratings.rules import FinishedMatch, RatedPlayer, RatingRecord, rate_match
from tests.simulation.guarantees import Guarantee

_SIDES = """
    SELECT s.rating_before, s.deviation_before, s.rating_after, s.deviation_after,
        m.id, m.season_id, m.rated, s.rank, s.left_turn, m.reason, m.turns, m.finished_at,
        s.account_id, s.version, coalesce(a.owner_id, a.id) AS owner
    FROM matches m JOIN seats s ON s.match_id = m.id JOIN accounts a ON a.id = s.account_id
    WHERE m.finish AND m.season_id IN (SELECT id FROM seasons WHERE NOT new_voids)
    ORDER BY m.finish, s.seat
"""
_STORED_RATINGS = """
    SELECT season_id, account_id, version, rating, deviation, volatility, games FROM ratings
    WHERE season_id IN (SELECT id FROM seasons WHERE NOT new_voids)
"""


def check_ratings(db):
    """Check each season that awaits no recount. Return how many results built on another."""
    ratings, records, games = {}, defaultdict(RatingRecord), Counter()
    rows = db.execute(_SIDES).fetchall()
    chained = 0
    for _, (*sides,) in groupby(rows, lambda side: side["id"]):
        if not sides[0]["rated"]:
            Guarantee.RATINGS.check(all(side[:4] == (None,) * 4 for side in sides), sides[0]["id"])
            continue
        keys = [(side["season_id"], side["account_id"], side["version"]) for side in sides]
        chained += any(key[:2] in records for key in keys)
        match = FinishedMatch(
            *([side["rank"] for side in sides], sides[0]["reason"], sides[0]["turns"]),
            datetime.fromisoformat(sides[0]["finished_at"]),
            {seat: side["left_turn"] for seat, side in enumerate(sides)},
        )
        rated = [
            RatedPlayer(side["owner"], records[key[:2]])
            for side, key in zip(sides, keys, strict=True)
        ]
        for side, key, (old, record) in zip(sides, keys, rate_match(rated, match), strict=True):
            new = record.rating
            due = (old.rating, old.deviation, new.rating, new.deviation)
            Guarantee.RATINGS.check(side[:4] == due, side["id"], side[:4], due)
            ratings[key], records[key[:2]] = new, record
            games[key] += 1
    stored = {row[:3]: (Rating(*row[3:6]), row["games"]) for row in db.execute(_STORED_RATINGS)}
    due = {key: (rating, games[key]) for key, rating in ratings.items()}
    Guarantee.RATINGS.check(stored == due, stored, due)
    return chained
