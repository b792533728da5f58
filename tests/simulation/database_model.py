"""Reads the database in plain SQL after each commit, and checks that nothing is lost or changed."""

import json
from collections import Counter, defaultdict

from duelhall_games.play import DEPARTURES
from tests.simulation.accounts import TOURNAMENT_PREFIX, owner_of
from tests.simulation.guarantees import Guarantee
from tests.simulation.match_model import MatchModel
from tests.simulation.rating_checks import check_ratings

_MATCHES = """
    SELECT m.*, l.name AS ladder, (SELECT count(*) FROM moves WHERE match_id = m.id) AS moves
    FROM matches m LEFT JOIN seasons s ON s.id = m.season_id
    LEFT JOIN ladders l ON l.id = s.ladder_id
"""
_SEATS = """
    SELECT name, deck, clock_ms, rank FROM seats JOIN accounts ON id = account_id
    WHERE match_id = ? ORDER BY seat
"""
_MOVES = """
    SELECT *, coalesce(step, number) AS turn FROM moves
    WHERE match_id = ? AND number >= ? ORDER BY number
"""
_MOST_EXCESS_GAMES = """
    SELECT count(*) - t.games FROM fixtures f JOIN tournaments t ON t.name = f.tournament
    LEFT JOIN matches m ON m.id = f.match_id
    WHERE coalesce(m.outcome, '') NOT IN ('aborted', 'void')
    GROUP BY t.name, (SELECT min(value) || ' ' || max(value) FROM json_each(f.players))
    ORDER BY 1 DESC LIMIT 1
"""


class DatabaseModel:
    def __init__(self, db, games, reached):
        self._db = db
        self._games = games
        self._reached = reached
        self._rows = {}
        self._requests_to_consume = defaultdict(list)
        self._history = None
        self._chained = 0
        self.records = {}
        self.pending_requests = defaultdict(list)
        """The requests that may still lead to a match, by player and challenge, queue or ladder."""

        self.last_failure_at = -1
        """When storage last failed, or the server last started."""

        self.commits = []
        """When each was asked for and answered, since the server last started."""

    @property
    def running(self):
        return [record for record in self.records.values() if not record.result]

    def follow(self, asked, answered):
        """Check a commit that began at `asked`, and returns no sooner than `answered`."""
        rows = {row["id"]: row for row in self._db.execute(_MATCHES)}
        for match in [match for match in self._rows if match not in rows]:
            Guarantee.ONE_RESULT.check(not self.records.pop(match).public, match, "has vanished")
            self._reached["match taken back"] += 1
        for match, row in rows.items():
            if row != self._rows.get(match):
                self._check_row(row, asked, answered)
        self._rows = rows
        history = Counter(row["outcome"] for row in rows.values() if row["finish"]), self._voids()
        if history != self._history:
            self._history, chained = history, check_ratings(self._db)
            self._reached["rating built on another"] += chained > self._chained
            self._chained = max(chained, self._chained)
        excess = self._db.execute(_MOST_EXCESS_GAMES).fetchone()
        Guarantee.PAIRING.check(not excess or excess[0] <= 0, "a tournament has a game too many")

    def publish(self, record):
        """Mark a match as known to clients, which uses up its players' requests.

        That cannot happen sooner, as a start whose commit is in doubt may be undone.
        """
        record.public = True
        for pending_requests in self._requests_to_consume.pop(record.id, ()):
            del pending_requests[:1]

    def note_restart(self, now, pause_ms):
        self.last_failure_at = now
        self.commits.clear()
        self._requests_to_consume.clear()
        for (_, place), pending_requests in self.pending_requests.items():
            if not place.startswith(TOURNAMENT_PREFIX):  # Only a check-in is stored.
                pending_requests.clear()
        for record in self.running:
            self._reached["restart with a draw on offer"] += bool(record.draws.agreeing)
            if record.clock:
                record.turns[-1].restart(now + pause_ms)

    def check_finished(self):
        left = [record.id for record in self.running] + self.open_tournaments()
        Guarantee.FINISH.check(not left, *left)
        for record in self.records.values():
            stored = [
                (row["turn"], row["seat"], row["move"]) for row in self._all(_MOVES, record.id, 0)
            ]
            Guarantee.MOVES.check(stored == record.moves, record.id, stored, record.moves)
        Guarantee.RATINGS.check(not self._voids(), "a recount is still owed")
        check_ratings(self._db)

    def open_tournaments(self):
        left = self._all("SELECT name FROM tournaments WHERE status IN ('upcoming', 'running')")
        return [row["name"] for row in left]

    def _check_row(self, row, asked, answered):
        record = self.records.get(row["id"]) or self._open(row, answered)
        Guarantee.MOVES.check(row["moves"] >= len(record.moves), record.id, "has lost a move")
        for move in self._all(_MOVES, record.id, len(record.moves)):
            record.add_move(move, asked, answered, self.last_failure_at, self.commits)
            self._reached[move["move"] if move["move"] in DEPARTURES else "move"] += 1
        if offers := row["draw_offers"]:
            at = len(record.moves), record.turn, record.reference.playing
            if event := record.draws.follow(json.loads(offers), *at):
                self._reached[f"draw {event}"] += 1
        if record.result:
            stored = row["finish"], (row["winner"], row["reason"])
            Guarantee.ONE_RESULT.check(stored == (record.finish, record.result), record.id, stored)
            record.is_void = row["outcome"] == "void"
            self._reached["void"] += record.is_void
        elif row["finish"]:
            record.end(row, self._all(_SEATS, record.id), asked)
            self._reached[f"ended by {record.cause}"] += 1
        else:
            Guarantee.ONE_RESULT.check(
                not record.current.result, record.id, "is over, with no result"
            )

    def _open(self, row, began):
        seats = self._all(_SEATS, row["id"])
        record = self.records[row["id"]] = MatchModel(row, seats, self._games[row["game"]], began)
        sides = {owner_of(name) if row["rated"] else name for name in record.players}
        Guarantee.PAIRING.check(len(sides) == len(seats) > 1, record.players)
        place = row["challenge"] or row["tournament"] or row["ladder"]
        source = next((key for key in ("challenge", "tournament") if row[key]), None) or (
            "queue" if place.endswith("-open") else "ladder"
        )
        for name in record.players:
            Guarantee.PAIRING.check(
                self.pending_requests[name, place], name, "did not ask for", place
            )
            if source in ("challenge", "queue"):
                self._requests_to_consume[record.id].append(self.pending_requests[name, place])
        self._reached[f"match by {source}"] += 1
        self._reached[f"match of {record.game}"] += 1
        return record

    def _voids(self):
        return self._db.execute("SELECT sum(new_voids) FROM seasons").fetchone()[0]

    def _all(self, query, *parameters):
        return self._db.execute(query, parameters).fetchall()
