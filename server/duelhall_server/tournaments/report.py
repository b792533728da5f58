"""Describes a tournament as anyone may see it: the standings, and the cross-table or bracket."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Connection

from duelhall_server.ratings.outcomes import Results
from duelhall_server.tournaments import tournament_store
from duelhall_server.tournaments.formats import Knockout
from duelhall_server.tournaments.pairing import Fixture, Pairing
from duelhall_server.tournaments.state import TournamentState
from duelhall_server.tournaments.tournament import Tournament

FIGURES = ["points", "wins", "draws", "losses", "forfeits", "among_equals", "sonneborn_berger"]
"""The fields of a `Place` that are columns in a spreadsheet."""

_OUTCOMES = {1: "win", 0.5: "draw", 0: "loss"}


@dataclass(frozen=True)
class Place(Results):
    place: int
    name: str
    owner: str | None
    seed: int
    points: float
    forfeits: int
    """How many of its losses were for absence."""

    among_equals: float | None
    sonneborn_berger: float | None
    out: bool
    """Whether it has been knocked out."""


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
    """In a knockout, null is a bye in the first round, and later a winner still unknown."""

    points: list[float]
    games: list[TournamentGame]
    winner: str | None = None
    """Who goes on, in a knockout."""


@dataclass(frozen=True, kw_only=True)
class Report(Tournament):
    standings: list[Place]
    pairings: list[Meeting]
    """Every pairing of a knockout, or the pairings of a round robin that have begun."""


def report(db: Connection, name: str) -> Report:
    state = TournamentState.load(db, name)
    has_started = state.terms.status != "upcoming" and len(state.players) > 1
    return Report(
        **vars(state.terms),
        standings=_places(state, tournament_store.fixtures_of(db, state.terms.name)),
        pairings=_meetings(state) if has_started else [],
    )


def _places(state: TournamentState, fixtures: list[Fixture]) -> list[Place]:
    counts = {player: Counter[str]() for player in state.players}
    for game in fixtures:
        for player, side in ((game.first, "first"), (game.second, "second")):
            if game.counts:
                counts[player][_OUTCOMES[game.points_of(player)]] += 1
                counts[player]["forfeit"] += game.absent in (side, "both")
    has_started = state.terms.status != "upcoming"
    merits = state.format.merits() if has_started else dict.fromkeys(state.players, ())
    has_tie_breaks = has_started and not state.format.decisive
    out = state.format.knocked_out()
    places = [
        Place(
            **vars(Results.of(own := counts[player])),
            place=1 + sum(merit > merits[player] for merit in merits.values()),
            name=entry.account.name,
            owner=entry.owner,
            seed=seed,
            points=own["win"] + own["draw"] / 2,
            forfeits=own["forfeit"],
            among_equals=merits[player][1] if has_tie_breaks else None,
            sonneborn_berger=merits[player][2] if has_tie_breaks else None,
            out=player in out,
        )
        for seed, (player, entry) in enumerate(state.players.items(), 1)
    ]
    return sorted(places, key=lambda row: row.place)


def _meetings(state: TournamentState) -> list[Meeting]:
    schedule, meetings = state.format, []
    names: dict[int | None, str] = {key: entry.account.name for key, entry in state.players.items()}
    for number, pairs in enumerate(schedule.rounds(), 1):
        for one, other in pairs:
            players = [names.get(one), names.get(other)]
            if one is None or other is None:
                meetings.append(
                    Meeting(number, players, [0, 0], [], players[0] if number == 1 else None)
                )
            elif (pairing := schedule.pairing(one, other)).fixtures or schedule.decisive:
                winner = (
                    names.get(schedule.winner(one, other))
                    if isinstance(schedule, Knockout)
                    else None
                )
                meetings.append(
                    Meeting(number, players, [*pairing.points], _games(pairing), winner)
                )
    return meetings


def _games(pairing: Pairing) -> list[TournamentGame]:
    return [
        TournamentGame(
            game.match,
            [game.points_of(player) for player in pairing.players] if game.counts else None,
            game.is_running,
        )
        for game in pairing.fixtures
    ]
