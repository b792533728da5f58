"""Works out a rematch from the match before it: the terms, the seats and the running score."""

import reprlib
from collections.abc import Sequence
from typing import TypeVar

from duelhall_games import Deck, Game
from duelhall_protocol import Code, Refusal, requests
from duelhall_protocol.messages import Clock, Series
from duelhall_protocol.scoring import points_by_rank
from duelhall_server.core.account import Account
from duelhall_server.lobby.terms import Arrangement
from duelhall_server.matches.log import ABORTED, VOID, MatchLog, Setup
from duelhall_server.rules.catalog import RulesCatalog

T = TypeVar("T")


def checked_earlier(earlier: MatchLog | None, match_id: str, account: Account) -> MatchLog:
    """Return the match, or refuse unless it has ended and the account played others in it."""
    if earlier is None:
        raise Refusal(Code.NOT_FOUND, f"there is no match {reprlib.repr(match_id)}")
    if earlier.setup.seat_of(account.id) is None:
        raise Refusal(Code.FORBIDDEN, "only a match's players can ask for its rematch")
    if earlier.setup.sandbox:
        raise Refusal(Code.FORBIDDEN, "a sandbox has no rematch; start another sandbox")
    if not earlier.ending:
        raise Refusal(Code.FORBIDDEN, "this match is still running; ask when it has ended")
    return earlier


def challenge_for(
    catalog: RulesCatalog, earlier: Setup, account: Account, deck: str | Deck | None
) -> requests.Challenge:
    """Return the account's challenge to the other players, on the earlier match's terms."""
    return requests.Challenge(
        type="challenge",
        opponents=[each.name for each in earlier.players if each.account_id != account.id],
        game=earlier.game,
        options=earlier.options,
        clock=_clock_choice(earlier.clock) if earlier.clock else None,
        rated=earlier.ladder is not None,
        pool=_pool_of(catalog, earlier),
        deck=deck,
    )


def arrangement_for(game: Game, earlier: MatchLog) -> Arrangement:
    """Return the rematch's seats and score."""
    return Arrangement(
        seating=tuple(each.account_id for each in _reseated(earlier.setup.players, earlier)),
        decks={
            each.account_id: each.deck
            for each in earlier.setup.players
            if each.deck and game.decks and not game.decks.problems(each.deck)
        },
        rematch=earlier.setup.id,
        series=_series_after(earlier),
    )


def _series_after(earlier: MatchLog) -> Series | None:
    setup, ending = earlier.setup, earlier.ending
    assert ending
    series = setup.series or Series(games=0, score=[0] * len(setup.players))
    games, score = series["games"], series["score"]
    if ending.displayed_result not in (ABORTED, VOID) and not setup.start:
        games += 1
        score = [own + points_by_rank(seat, ending.ranks) for seat, own in enumerate(score)]
    by_new_seat = [round(own, 6) for own in _reseated(score, earlier)]
    return Series(games=games, score=by_new_seat) if games else None


def _reseated(by_seat: Sequence[T], earlier: MatchLog) -> Sequence[T]:
    """Move the first seat to the end, but not after an abort, or players could pick a seat."""
    assert earlier.ending
    return by_seat if earlier.ending.result == ABORTED else (*by_seat[1:], by_seat[0])


def _clock_choice(clock: Clock) -> requests.TimeControl | requests.DaysPerMove:
    if "days" in clock:
        return requests.DaysPerMove(days=clock["days"])
    return requests.TimeControl(initial_ms=clock["initial_ms"], increment_ms=clock["increment_ms"])


def _pool_of(catalog: RulesCatalog, earlier: Setup) -> str | None:
    """Return the pool that has the match's cards, or None to play with the default pool."""
    if earlier.ladder or catalog.current(earlier.game).rules_hash == earlier.rules:
        return None
    pools = catalog.pools_of(earlier.game).values()
    return next((pool.name for pool in pools if pool.game.rules_hash == earlier.rules), None)
