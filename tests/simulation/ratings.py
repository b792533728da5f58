"""Works every rating out afresh from the stored results."""

from collections import Counter

from duelhall_server.ladders.glicko import Rating
from tests.simulation.promises import Promise

_SIDES = """
    SELECT m.id, m.season_id, m.rated, m.winner, s.account_id, s.version,
        s.rating_before, s.deviation_before, s.rating_after, s.deviation_after
    FROM matches m JOIN seats s ON s.match_id = m.id
    WHERE m.finish AND m.season_id IN (SELECT id FROM seasons WHERE NOT new_voids)
    ORDER BY m.finish, s.seat
"""
_KEPT = """
    SELECT season_id, account_id, version, rating, deviation, volatility, games FROM ratings
    WHERE season_id IN (SELECT id FROM seasons WHERE NOT new_voids)
"""


def check_ratings(db):
    """A season that awaits a recount is left out. Returns how many results built on another."""
    ratings, latest, games = {}, {}, Counter()
    rows = db.execute(_SIDES).fetchall()
    chained = 0
    for sides in zip(rows[::2], rows[1::2], strict=True):
        if not sides[0]["rated"]:
            Promise.RATINGS.check(all(side[6:] == (None,) * 4 for side in sides), sides[0]["id"])
            continue
        keys = [(side["season_id"], side["account_id"], side["version"]) for side in sides]
        before = [ratings.get(key) or latest.get(key[:2], Rating()) for key in keys]
        chained += any(key[:2] in latest for key in keys)
        for seat, (side, key) in enumerate(zip(sides, keys, strict=True)):
            score = {None: 0.5, seat: 1.0}.get(side["winner"], 0.0)
            old, new = before[seat], before[seat].after([(before[1 - seat], score)])
            due = (old.rating, old.deviation, new.rating, new.deviation)
            Promise.RATINGS.check(side[6:] == due, side["id"], side[6:], due)
            ratings[key], latest[key[:2]] = new, new.for_new_version()
            games[key] += 1
    kept = {row[:3]: (Rating(*row[3:6]), row["games"]) for row in db.execute(_KEPT)}
    due = {key: (rating, games[key]) for key, rating in ratings.items()}
    Promise.RATINGS.check(kept == due, kept, due)
    return chained
