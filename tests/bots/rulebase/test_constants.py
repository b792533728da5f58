"""A constant of a rule script may name an earlier one."""

import pytest

from duelhall_bots.rulebase.check import check
from duelhall_bots.rulebase.parser import parse
from duelhall_bots.rulebase.program import Program
from duelhall_bots.rulebase.tuning import numbers, with_numbers
from duelhall_games import load_game

ARCOMAGE = load_game("arcomage")
RULES = "(defrule (my-tower < danger) => (play-best)) (defrule => (play))"
SCRIPT = parse(f"(game arcomage) (defconst low 8) (defconst danger low) {RULES}")


def danger_threshold(script):
    (condition,) = Program(script, ARCOMAGE, ARCOMAGE.options()).rules[0].conditions
    return condition.operands[1].constant


def test_a_constant_that_names_another_follows_it_in_training():
    assert not check(str(SCRIPT).encode())[1] and parse(str(SCRIPT)) == SCRIPT
    assert (danger_threshold(SCRIPT), numbers(SCRIPT)) == (8, {"low": 8})
    assert danger_threshold(with_numbers(SCRIPT, {"low": 11})) == 11


@pytest.mark.parametrize(
    ("value", "words"),
    [("lwo", "did you mean low"), ("danger", "no earlier constant"), ("my-wall", "not a constant")],
)
def test_any_other_name_is_refused(value, words):
    script = f"(game arcomage) (defconst low 8) (defconst danger {value}) {RULES}"
    assert words in check(script.encode())[1][0].line("a.rules")
