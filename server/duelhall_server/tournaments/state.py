"""The state of a tournament in memory. A restart can read all of it back from the database."""

import math
from dataclasses import dataclass, field

from sqlalchemy import Connection

from duelhall_server.tournaments import tournament_store
from duelhall_server.tournaments.formats import Knockout, RoundRobin, Swiss, TournamentFormat
from duelhall_server.tournaments.pairing import Fixture, Table
from duelhall_server.tournaments.tournament import Tournament
from duelhall_server.tournaments.tournament_store import CheckedIn


@dataclass
class TournamentState:
    terms: Tournament
    players: dict[int, CheckedIn]
    format: TournamentFormat
    by_match: dict[str, Fixture]
    playing: list[Fixture]
    away_since: dict[int, int] = field(default_factory=dict)
    """When each absent player left. It is not stored, so that a restart costs nobody a game."""

    @classmethod
    def load(cls, db: Connection, name: str) -> "TournamentState":
        terms = tournament_store.get(db, name)
        players, fixtures = (
            tournament_store.players(db, terms.name),
            tournament_store.fixtures_of(db, terms.name),
        )
        return cls(
            terms,
            players,
            _load_format(db, terms, list(players), fixtures),
            {fixture.match: fixture for fixture in fixtures if fixture.match},
            [fixture for fixture in fixtures if fixture.is_running],
        )

    def add(self, fixture: Fixture) -> None:
        self.format.add(fixture)
        if fixture.match:
            self.by_match[fixture.match] = fixture
            self.playing.append(fixture)

    def update_absences(self, present: set[int], now: int) -> dict[int, int]:
        """Note who is present, and return how long each of the others has been away."""
        self.away_since = {p: self.away_since.get(p, now) for p in self.players.keys() - present}
        return {player: now - since for player, since in self.away_since.items()}

    def has_room_for(self, players: Table) -> bool:
        """Return whether all the players are free, and another match may run."""
        is_busy = any(player in players for game in self.playing for player in game.players)
        return not is_busy and len(self.playing) < (self.terms.at_once or math.inf)


def _load_format(
    db: Connection, terms: Tournament, seeds: list[int], fixtures: list[Fixture]
) -> TournamentFormat:
    match terms.format:
        case "round-robin":
            return RoundRobin(seeds, terms.games, fixtures, terms.seats)
        case "swiss":
            paired = tournament_store.rounds_of(db, terms.name)
            return Swiss(seeds, terms.games, fixtures, terms.seats, terms.rounds, paired)
        case "knockout":
            return Knockout(seeds, terms.games, fixtures)
