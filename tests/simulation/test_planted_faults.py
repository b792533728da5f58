"""Each of these breaks the server in one way, and the simulation must say which guarantee broke."""

import asyncio
from dataclasses import replace
from functools import partial

import pytest
from msgspec import structs
from sqlalchemy import update

from duelhall_games.play import Play
from duelhall_server.db.copies import reconciliation
from duelhall_server.db.schema import matches
from duelhall_server.db.writer import Writer
from duelhall_server.lobby import terms
from duelhall_server.matches import match_store, outages, permissions, result_store, updates
from duelhall_server.matches.clocks import Clocks
from duelhall_server.matches.draw_offers import DrawOffers
from duelhall_server.matches.match import Match
from duelhall_server.matches.registry import MatchRegistry
from duelhall_server.matches.seat_commands import SEAT_COMMANDS
from duelhall_server.ratings import rating_store, recount
from duelhall_server.ratings.glicko import Rating
from tests.simulation.guarantees import Guarantee, GuaranteeError
from tests.simulation.runner import simulate
from tests.simulation.several_seats import SeveralSeats
from tests.simulation.steps import Simulation

PLANTED = {}


def breaks(*guarantees, kind=Simulation):
    def register(plant):
        PLANTED[plant] = guarantees, kind
        return plant

    return register


def wrap(patch, owner, name, wrapper):
    real = getattr(owner, name)
    patch.setattr(owner, name, lambda *arguments: wrapper(real, *arguments))


@breaks(Guarantee.MOVES)
def acknowledges_before_the_commit(patch):
    def without_waiting(real, writer, query, row, on_done):
        real(writer, query, row, lambda outcome: None)
        asyncio.get_running_loop().call_soon(on_done, None)

    wrap(patch, Writer, "queue_row", without_waiting)


@breaks(Guarantee.MOVES)
def applies_a_retry_again(patch):
    def again(real, match, seat, turn, move, *rest):
        fits = not match.ending and seat in match.movers and move in match.play.state.legal()
        return real(match, seat, match.turn if fits and turn < match.turn else turn, move, *rest)

    wrap(patch, Match, "move", again)


@breaks(Guarantee.ANSWERS)
def refuses_a_retry(patch):
    def without_retries(real, match, seat, turn, *rest):
        match.check_turn(seat, turn)
        return real(match, seat, turn, *rest)

    wrap(patch, Match, "move", without_retries)


@breaks(Guarantee.SECRETS)
def shows_spectators_a_players_view(patch):
    def leaky(real, match, seat, now):
        return real(match, seat, now) | {"view": real(match, seat or 0, now)["view"]}

    wrap(patch, Match, "state_for", leaky)


@breaks(Guarantee.SECRETS)
def tells_of_the_rivals_cards_beside_the_view(patch):
    def leaky(real, match, seat, now):
        return real(match, seat, now) | {"seen": match.play.state.position()}

    wrap(patch, Match, "state_for", leaky)


@breaks(Guarantee.SECRETS)
def shows_the_seed_in_a_pause(patch):
    def leaky(real, match, seat, now):
        state = real(match, seat, now)
        return state | {"seed": match.setup.seed} if "paused" in state else state

    wrap(patch, Match, "state_for", leaky)


@breaks(Guarantee.RATINGS)
def rates_from_a_stale_value(patch):
    def as_newcomers(real, *given):
        return {key: replace(each, rating=Rating()) for key, each in real(*given).items()}

    wrap(patch, rating_store, "_latest_records", as_newcomers)


@breaks(Guarantee.RATINGS)
def never_recounts_after_a_void(patch):
    patch.setattr(recount, "pending", lambda db: [])


@breaks(Guarantee.ONE_RESULT)
def ends_a_match_twice(patch):
    def resign_anyway(real, match, *rest):
        return real(structs.replace(match, ending=None), *rest)

    def finish_once(real, registry, match):
        return registry.running(match.setup.id) and real(registry, match)

    def store_over_the_first(real, db, appends):
        is_ending = matches.c.id.in_([each.match for each in appends])
        db.execute(update(matches).where(is_ending).values(finish=None))
        return real(db, appends)

    patch.setitem(SEAT_COMMANDS, "resign", partial(resign_anyway, Match.resign))
    wrap(patch, MatchRegistry, "_finish", finish_once)
    wrap(patch, result_store, "store_endings", store_over_the_first)


@breaks(Guarantee.ORDER, Guarantee.ANSWERS, Guarantee.FINISH)
def takes_a_commit_in_doubt_for_lost(patch):
    wrap(
        patch, match_store, "has_advanced", lambda real, *arguments: [False] * len(real(*arguments))
    )


@breaks(Guarantee.ORDER, Guarantee.FINISH)
def forgets_a_start_in_doubt(patch):
    patch.setattr(reconciliation, "delete_match", lambda db, match: None)


@breaks(Guarantee.ORDER)
def counts_states_afresh_after_a_restart(patch):
    seq = Match.seq.fget
    patch.setattr(Match, "seq", property(lambda match: seq(structs.replace(match, epoch=0))))


@breaks(Guarantee.CLOCKS)
def charges_for_an_outage(patch):
    patch.setattr(Match, "with_clock_held", lambda match, *_: match)


@breaks(Guarantee.CLOCKS, Guarantee.ONE_RESULT)
def charges_for_a_freeze(patch):
    patch.setattr(outages, "_HEARTBEAT_TIMEOUT_S", 10**6)


@breaks(Guarantee.CLOCKS)
def charges_before_the_player_is_back_from_a_restart(patch):
    patch.setattr(Match, "with_restart_pause", Match.with_clock_started)


@breaks(Guarantee.PAIRING)
def rates_a_match_between_accounts_of_one_owner(patch):
    patch.setattr(terms, "check_owners_differ", lambda players: None)


@breaks(Guarantee.FINISH)
def waits_for_ever_in_an_untimed_match(patch):
    wrap(patch, Match, "deadline", lambda real, match, *rest: match.clocks and real(match, *rest))


@breaks(Guarantee.DRAWS)
def lets_no_draw_offer_lapse(patch):
    patch.setattr(DrawOffers, "standing", lambda offers, *_: offers.seats)


@breaks(Guarantee.DRAWS)
def asks_a_bot_to_move_again_for_a_draw_offer(patch):
    patch.setattr(updates, "send_draw_offers", lambda *_: [])


@breaks(Guarantee.ONE_RESULT)
def lets_a_player_abort_a_bad_deal(patch):
    patch.setattr(permissions, "_has_dealt_secrets", lambda *_: False)


@breaks(Guarantee.SECRETS, kind=SeveralSeats)
def shows_a_secret_move(patch):
    patch.setattr(Play, "_last_for", lambda play, *_: play.last)


@breaks(Guarantee.CLOCKS, kind=SeveralSeats)
def runs_only_the_first_movers_clock(patch):
    wrap(patch, Clocks, "started", lambda real, clocks, seats, now: real(clocks, seats[:1], now))


@pytest.mark.slow
@pytest.mark.parametrize("plant", PLANTED, ids=lambda plant: plant.__name__)
def test_the_simulation_finds_a_server_that(plant, environment, monkeypatch):
    guarantees, kind = PLANTED[plant]
    plant(monkeypatch)
    with pytest.raises(GuaranteeError) as found:
        simulate(environment, runs=200, seed=4, shrink=False, kind=kind)
    assert found.value.guarantee in guarantees


@pytest.mark.slow
def test_a_failure_comes_with_only_the_steps_that_it_needs(environment, monkeypatch):
    shows_the_seed_in_a_pause(monkeypatch)
    with pytest.raises(GuaranteeError) as found:
        simulate(environment, runs=200, seed=4)
    _, start, *steps = found.value.__notes__[0].splitlines()
    assert start.startswith("start(") and 1 <= len(steps) <= 3
    assert any("restart(" in step or "CRASH" in step for step in steps)
