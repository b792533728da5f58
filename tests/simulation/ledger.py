"""Follows the database in plain SQL, commit by commit. What it has once held, it must keep."""

from collections import Counter, defaultdict

from tests.simulation.people import CUP, family_of
from tests.simulation.promises import Promise
from tests.simulation.ratings import check_ratings
from tests.simulation.record import Record

_MATCHES = """
    SELECT m.*, l.name AS ladder, (SELECT count(*) FROM moves WHERE match_id = m.id) AS moves
    FROM matches m LEFT JOIN seasons s ON s.id = m.season_id
    LEFT JOIN ladders l ON l.id = s.ladder_id
"""
_SEATS = """
    SELECT name, deck, clock_ms FROM seats JOIN accounts ON id = account_id
    WHERE match_id = ? ORDER BY seat
"""
_MOVES = "SELECT * FROM moves WHERE match_id = ? AND turn >= ? ORDER BY turn"
_FULLEST_PAIRING = """
    SELECT count(*) - t.games FROM fixtures f JOIN tournaments t ON t.name = f.tournament
    LEFT JOIN matches m ON m.id = f.match_id
    WHERE coalesce(m.outcome, '') NOT IN ('aborted', 'void')
    GROUP BY t.name, min(first_id, second_id), max(first_id, second_id) ORDER BY 1 DESC LIMIT 1
"""


class Ledger:
    def __init__(self, db, games, reached):
        self._db = db
        self._games = games
        self._reached = reached
        self._rows = {}
        self._owed = defaultdict(list)
        self._history = None
        self._chained = 0
        self.records = {}
        self.wishes = defaultdict(list)
        """The requests that may still lead to a match, by player and challenge, queue or ladder."""

        self.calm_since = -1
        """When storage last failed, or the server last started."""

        self.commits = []
        """When each was asked for and answered, since the server last started."""

    @property
    def running(self):
        return [record for record in self.records.values() if not record.result]

    def follow(self, asked, answered):
        """After a commit that was `asked` for then, and is `answered` no sooner than then."""
        rows = {row["id"]: row for row in self._db.execute(_MATCHES)}
        for match in [match for match in self._rows if match not in rows]:
            Promise.ONE_RESULT.check(not self.records.pop(match).public, match, "has vanished")
            self._reached["match taken back"] += 1
        for match, row in rows.items():
            if row != self._rows.get(match):
                self._take_in(row, asked, answered)
        self._rows = rows
        history = Counter(row["outcome"] for row in rows.values() if row["finish"]), self._voids()
        if history != self._history:
            self._history, chained = history, check_ratings(self._db)
            self._reached["rating built on another"] += chained > self._chained
            self._chained = max(chained, self._chained)
        excess = self._db.execute(_FULLEST_PAIRING).fetchone()
        Promise.PAIRING.check(not excess or excess[0] <= 0, "a tournament has a game too many")

    def publish(self, record):
        """Only now has it used up its players' wishes: a start in doubt may be taken back."""
        record.public = True
        for wishes in self._owed.pop(record.id, ()):
            del wishes[:1]

    def note_restart(self, now, pause_ms):
        self.calm_since = now
        self.commits.clear()
        self._owed.clear()
        for (_, place), wishes in self.wishes.items():
            if not place.startswith(CUP):  # Only a check-in is stored.
                wishes.clear()
        for record in self.running:
            if record.clock:
                record.turns[-1].restart(now + pause_ms)

    def check_finished(self):
        left = [record.id for record in self.running] + self.open_tournaments()
        Promise.FINISH.check(not left, *left)
        for record in self.records.values():
            stored = [(row["seat"], row["move"]) for row in self._all(_MOVES, record.id, 0)]
            Promise.MOVES.check(stored == record.moves, record.id, stored, record.moves)
        Promise.RATINGS.check(not self._voids(), "a recount is still owed")
        check_ratings(self._db)

    def open_tournaments(self):
        left = self._all("SELECT name FROM tournaments WHERE status IN ('upcoming', 'running')")
        return [row["name"] for row in left]

    def _take_in(self, row, asked, answered):
        record = self.records.get(row["id"]) or self._open(row, answered)
        Promise.MOVES.check(row["moves"] >= record.turn, record.id, "has lost a move")
        for move in self._all(_MOVES, record.id, record.turn):
            record.add_move(move, asked, answered, self.calm_since, self.commits)
            self._reached["move"] += 1
        if record.result:
            stored = row["finish"], (row["winner"], row["reason"])
            Promise.ONE_RESULT.check(stored == (record.finish, record.result), record.id, stored)
            record.is_void = row["outcome"] == "void"
            self._reached["void"] += record.is_void
        elif row["finish"]:
            clocks = [seat["clock_ms"] for seat in self._all(_SEATS, record.id)]
            record.end(row, clocks, asked)
            self._reached[f"ended by {record.cause}"] += 1
        else:
            Promise.ONE_RESULT.check(not record.now.result, record.id, "is over, with no result")

    def _open(self, row, began):
        seats = self._all(_SEATS, row["id"])
        record = self.records[row["id"]] = Record(row, seats, self._games[row["game"]], began)
        sides = {family_of(name) if row["rated"] else name for name in record.players}
        Promise.PAIRING.check(len(sides) == 2, record.players)
        place = row["challenge"] or row["tournament"] or row["ladder"]
        source = next((key for key in ("challenge", "tournament") if row[key]), None) or (
            "queue" if place.endswith("-open") else "ladder"
        )
        for name in record.players:
            Promise.PAIRING.check(self.wishes[name, place], name, "did not ask for", place)
            if source in ("challenge", "queue"):
                self._owed[record.id].append(self.wishes[name, place])
        self._reached[f"match by {source}"] += 1
        self._reached[f"match of {record.game}"] += 1
        return record

    def _voids(self):
        return self._db.execute("SELECT sum(new_voids) FROM seasons").fetchone()[0]

    def _all(self, query, *parameters):
        return self._db.execute(query, parameters).fetchall()
