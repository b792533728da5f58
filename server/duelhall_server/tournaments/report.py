"""Describes a tournament as anyone may see it: the standings, and the pairings."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection

from duelhall_server.ratings.outcomes import Results
from duelhall_server.tournaments.formats import Knockout, RoundRobin, Swiss
from duelhall_server.tournaments.pairing import Pairing, total
from duelhall_server.tournaments.state import TournamentState
from duelhall_server.tournaments.tournament import Tournament

FIGURES = ["points", "wins", "draws", "losses", "forfeits", "among_equals", "sonneborn_berger"]
"""The fields of a `Place` that are columns in a spreadsheet."""


def last_figures(terms: Tournament) -> list[str]:
    """Return the further columns of this tournament's format, which come last in a spreadsheet."""
    return ["buchholz", "byes"] if terms.format == "swiss" else []


@dataclass(frozen=True)
class Place(Results):
    place: int
    name: str
    owner: str | None
    seed: int
    points: float
    forfeits: int
    """How many of its losses were for absence."""

    out: bool
    """Whether it has been knocked out."""

    byes: int
    """How many byes have given it points, as they do in a Swiss tournament."""

    among_equals: float | None = None
    sonneborn_berger: float | None = None
    buchholz: float | None = None
    """The sum of its rivals' points. Like each tie-break, it is null in a format without it."""


@dataclass(frozen=True)
class TournamentGame:
    match: str | None
    """The match's id, or null for a forfeit."""

    points: list[float] | None
    """Each player's points, in the pairing's order. Null if it runs, was aborted or is void."""

    running: bool


@dataclass(frozen=True)
class Meeting:
    round: int
    players: list[str | None]
    """Null is a bye, or after a knockout's first round a winner who is still unknown."""

    points: list[float]
    games: list[TournamentGame]
    winner: str | None = None
    """Who goes on, in a knockout."""


@dataclass(frozen=True, kw_only=True)
class Report(Tournament):
    standings: list[Place]
    pairings: list[Meeting]
    """Every pairing that is known so far, but of a round robin only those that have begun."""


def report(db: Connection, name: str) -> Report:
    state = TournamentState.load(db, name)
    terms = state.terms
    has_started = terms.status != "upcoming" and len(state.players) >= terms.seats
    if has_started and isinstance(state.format, Swiss):
        terms = replace(terms, rounds=state.format.round_count)
    return Report(
        **vars(terms), standings=_places(state), pairings=_meetings(state) if has_started else []
    )


def _places(state: TournamentState) -> list[Place]:
    schedule = state.format
    has_started = state.terms.status != "upcoming"
    merits = schedule.merits() if has_started else dict.fromkeys(state.players, ())
    games, points = schedule.games_by_player(), schedule.points()
    out, byes = schedule.knocked_out(), schedule.scored_byes()

    def tie_breaks(player: int) -> dict[str, Any]:
        return dict(zip(schedule.tie_breaks, merits[player][1:], strict=False))

    places = [
        Place(
            **vars(Results.of(Counter(game.outcome_of(player) for game in games[player]))),
            place=1 + sum(merit > merits[player] for merit in merits.values()),
            name=entry.account.name,
            owner=entry.owner,
            seed=seed,
            points=float(total([points[player]])),
            forfeits=sum(player in game.absent for game in games[player]),
            out=player in out,
            byes=byes[player],
            **tie_breaks(player),
        )
        for seed, (player, entry) in enumerate(state.players.items(), 1)
    ]
    return sorted(places, key=lambda row: row.place)


def _meetings(state: TournamentState) -> list[Meeting]:
    schedule, meetings = state.format, []
    names: dict[int | None, str] = {key: entry.account.name for key, entry in state.players.items()}
    is_knockout = isinstance(schedule, Knockout)
    for number, tables in enumerate(schedule.rounds(), 1):
        for table in tables:
            players = [names.get(player) for player in table]
            pairing = schedule.pairing(*(player for player in table if player is not None))
            if None in table:
                points: list[float] = [0 if is_knockout else state.terms.games, 0]
                winner = players[0] if is_knockout and number == 1 else None
                meetings.append(Meeting(number, players, points, [], winner))
            elif pairing.fixtures or not isinstance(schedule, RoundRobin):
                goes_on = schedule.winner(*table) if isinstance(schedule, Knockout) else None
                games = _games(pairing)
                meetings.append(Meeting(number, players, pairing.points, games, names.get(goes_on)))
    return meetings


def _games(pairing: Pairing) -> list[TournamentGame]:
    return [
        TournamentGame(
            game.match,
            [total([game.points_of(each)]) for each in pairing.players] if game.counts else None,
            game.is_running,
        )
        for game in pairing.fixtures
    ]
