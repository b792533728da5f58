"""What every game must do. An installed game is in here without an edit."""

from functools import cache

import pytest

from duelhall_games import game_ids, load_game
from duelhall_lab.conformance import rules
from duelhall_lab.conformance.sampling import Sample
from duelhall_lab.conformance.suite import CHECKS, run_check
from tests.support.nim import Nim

BUILT_IN = (
    "arcomage",
    "checkers",
    "goofspiel",
    "rock-paper-scissors",
    "tic-tac-toe",
    "token-battle",
)

# What a built-in game may lack. It has every other optional part.
MAY_LACK = {"cards", "departures", "keys"}


@cache
def sample_of(game_id):
    return Sample(load_game(game_id))


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
@pytest.mark.parametrize("game_id", game_ids())
def test_an_installed_game_passes(game_id, check):
    verdict = run_check(check, sample_of(game_id))
    may_skip = game_id not in BUILT_IN or verdict.check in MAY_LACK
    assert verdict.outcome in ("pass", "skip" if may_skip else "pass"), verdict.detail


def test_a_game_in_plain_python_passes():
    # Nim is not installed, and trusts the numbers of its moves.
    checks = [each for each in CHECKS if each not in (rules.declarations, rules.illegal_numbers)]
    sample = Sample(Nim())
    assert [v for check in checks if (v := run_check(check, sample)).outcome == "fail"] == []
