"""Each check of the conformance suite fails once its fault is planted."""

import json
import random

import pytest

from duelhall_games import Evaluator, Result, Seats, game_from_rules, load_game
from duelhall_lab.conformance import positions, rules
from duelhall_lab.conformance.sampling import Sample
from duelhall_lab.conformance.secrets import secrets
from duelhall_lab.conformance.suite import CHECKS, run_check
from tests.support.leaky_games import LEAKS, Turns
from tests.support.nim import Nim, NimState
from tests.support.seat_games import Auction, AuctionState, Hoard


@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_by_any_route_is_found(leak):
    verdict = run_check(secrets, Sample(Turns(leak)))
    assert verdict.outcome == "fail"
    assert LEAKS[leak] in verdict.detail


@pytest.mark.parametrize("game", [Turns(), Auction(), Hoard()], ids=lambda game: game.id)
def test_a_game_that_keeps_its_secrets_passes(game):
    for check in (secrets, rules.endings, rules.legal_moves, rules.departures):
        assert run_check(check, Sample(game)).outcome != "fail"


def test_a_view_that_shows_the_deck_is_found():
    game = game_from_rules(load_game("arcomage").rules)
    honest = game.view
    game.view = lambda position, *rest: honest(position, *rest) | {"next": position["deck"][:3]}
    sample = Sample(game)
    assert all("cannot see" in run_check(c, sample).detail for c in (secrets, positions.samples))


class Biased(Evaluator):
    def value(self, state, seat):
        return 1


def unseeded(state, move, chance, events=None):
    if events is not None:
        events.append({"type": "take", "luck": random.SystemRandom().random()})
    state.__init__(state.sticks - move, state.turn + 1, 1 - state.to_move)


def lazy_without_events(state, move, chance, events=None):
    state.__init__(state.sticks - move * (events is not None), state.turn + 1, 1 - state.to_move)


def set_result(state):
    state.to_move, state.result = 0, Result(0, "points") if state.turn == 3 else None


FAULTS = [
    (rules.declarations, Nim, "seats", Seats(2, 9), "it seats 2 to 9"),
    (rules.endings, AuctionState, "refresh", set_result, "do not fit"),
    (rules.guide, Nim, "guide", lambda _: {"endings": {}}, "lacks 'last-stick'"),
    (rules.legal_moves, NimState, "move_name", lambda *_: "same", "listed twice"),
    (rules.events, NimState, "play", lazy_without_events, "when no events are wanted"),
    (rules.illegal_names, NimState, "apply", lambda s, *_: s.play(1, None) or [], "did not raise"),
    (rules.illegal_numbers, Nim, "title", "It checks no numbers", "did not raise IllegalMove"),
    (rules.repeatability, NimState, "play", unseeded, "take all luck from `chance`"),
    (rules.departures, AuctionState, "withdraw", lambda *_: 1 / 0, "test_suite.py, line"),
    (rules.seen, Nim, "remember", lambda *_: {"all": "x" * 2000}, "which every state repeats"),
    (rules.evaluator, Nim, "evaluator", lambda _: Biased(), "do not add up to 0"),
    (positions.round_trips, Nim, "from_position", lambda *_: NimState(1, 0, 0), "`position`"),
    (positions.copies, NimState, "copy_over", lambda _, spare: spare, "differs in a copy"),
    (positions.keys, NimState, "key", lambda _: 7, "two positions have the key 7"),
    (positions.samples, Nim, "sample", lambda *_: NimState(1, 0, 0), "another view"),
    (positions.damaged_positions, Auction, "title", "It checks no positions", "Error"),
]


@pytest.mark.parametrize(
    ("check", "holder", "name", "planted", "problem"), FAULTS, ids=[f[0].__name__ for f in FAULTS]
)
def test_a_planted_fault_is_found(monkeypatch, check, holder, name, planted, problem):
    monkeypatch.setattr(holder, name, planted)
    verdict = run_check(check, Sample(Auction() if holder in (Auction, AuctionState) else Nim()))
    assert verdict.outcome == "fail"
    assert problem in verdict.detail


def test_a_card_that_disappears_is_found():
    sample = Sample(load_game("arcomage"))
    sample.usual_games[0][-1].state.hands[0].pop()
    assert run_check(rules.cards, sample).detail == "the position's cards change"


@pytest.mark.slow
def test_the_command_reports_every_check(commands):
    done = commands.run("lab", "check", "tic-tac-toe", "--json")
    outcomes = {each["check"]: each["outcome"] for each in json.loads(done.stdout)}
    assert (done.returncode, len(outcomes), outcomes["secrets"]) == (0, len(CHECKS), "pass")
    assert outcomes["cards"] == "skip"
