"""What scripts do when they run."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from duelhall import Resign
from duelhall_bots.rulebase import interpreter, reference
from duelhall_bots.rulebase.bot import from_script
from duelhall_bots.rulebase.check import check
from duelhall_bots.rulebase.parser import parse
from duelhall_bots.rulebase.program import Program
from duelhall_games import Candidate, FastChance, Outlook, Span, game_ids, load_game
from duelhall_lab import duel
from tests.support.playing import arcomage_position, deal, losing_line, playthrough, turn_at

ROOT = Path(__file__).parents[3]
ARCOMAGE, TIC_TAC_TOE = load_game("arcomage"), load_game("tic-tac-toe")
SEVEN = (ROOT / "bots/examples/seven.rules").read_text()
HAND = ["orc", "ruby", "basic-wall", "dragon"]


def bot(text):
    return from_script(parse(text), "test.rules")


def answers(text, count=1, tavern="capital", **numbers):
    """To the same position `count` times, with one memory."""
    turn = turn_at(ARCOMAGE, arcomage_position(HAND, numbers), {"tavern": tavern})
    player = bot(text)
    return [player.choose(turn) for _ in range(count)]


def moves(text, count=1, **more):
    return [answer.move.removeprefix("play:") for answer in answers(text, count, **more)]


def play(card):
    return f'(move "play:{card}") => (play)'


@pytest.mark.parametrize(
    ("facts", "holds"),
    [
        ("(my-tower == 20) (enemy-wall < 6)", True),
        ("(my-tower == 20) (enemy-wall < 5)", False),
        ("(my-tower > enemy-wall)", True),
        ("(LOW < my-wall)", True),
        ("(not (my-wall > LOW))", False),
        ("(or (turn > 0) (holding dragon))", True),
        ("(and (turn > 0) (holding dragon))", False),
        ("((- win-tower my-tower) == (* 3 my-gems))", True),
        ("(tavern capital)", True),
        ("(after my-tower == 25) (gain my-gems == -3) ; a comment\n", True),
        ("(rich)", True),
    ],
)
def test_a_rule_fires_when_all_its_facts_hold(facts, holds):
    names = "(defconst LOW 4) (deffact rich (my-gems >= 10))"
    text = f"{names} (defrule {facts} {play('ruby')}) (defrule {play('orc')})"
    assert moves(text) == ["ruby" if holds else "orc"]


def test_order_is_priority_and_the_note_names_the_rule():
    text = f"""(defrule idle => (set-goal x 1))
        (defrule first {play("ruby")} (note "tower" (after my-tower)))
        (defrule second {play("orc")})"""
    assert answers(text)[0].note == "first (line 2): tower 25, after idle (line 1)"


def test_without_a_rule_that_fires_it_still_moves_and_says_so():
    made = answers("(defrule (my-tower > 99) => (resign))", 60)
    assert {answer.note for answer in made} == {"no rule fired"}
    assert len({answer.move for answer in made}) == 7


def test_highest_lowest_keep_and_avoid():
    assert moves("(defrule (plays) => (play-highest cost (gives tower)))") == ["ruby"]
    assert moves("(defrule (plays) => (keep)) (defrule => (play-lowest cost))") == ["basic-wall"]
    hide = "(defrule (or (discards) (card orc ruby)) => (avoid)) (defrule => (avoid))"
    assert set(moves(hide, 9)) == {"basic-wall"}


def test_goals_and_disable_self():
    text = f"""(defrule => (set-goal count (+ (goal count) 1)))
        (defrule {play("ruby")} (disable-self))
        (defrule (goal count 3) {play("basic-wall")})
        (defrule {play("orc")})"""
    assert moves(text, 4) == ["ruby", "orc", "basic-wall", "orc"]


def test_a_timer_counts_turns_until_it_is_disabled():
    text = f"""(defrule => (enable-timer bell 2) (disable-self))
        (defrule (timer-triggered bell) {play("ruby")} (disable-timer bell))
        (defrule {play("orc")})"""
    assert moves(text, 5) == ["orc", "orc", "ruby", "orc", "orc"]


def test_a_state_lasts_from_turn_to_turn():
    text = f"""(defstates build defend)
        (defrule (in-state build) {play("ruby")} (set-state defend))
        (defrule (in-state defend) {play("basic-wall")} (set-state build))"""
    assert moves(text, 3) == ["ruby", "basic-wall", "ruby"]


def test_strategic_numbers_steer_the_built_in_choice():
    steer = "(defrule => (set-strategic-number {} 99)) (defrule (plays) => (play-best))"
    assert moves(steer.format("tower")) == ["ruby"]
    assert moves(steer.format("wall")) == ["orc"]


def test_a_random_number_takes_every_value_up_to_its_limit():
    text = '(defrule => (generate-random-number 3) (note "" random-number) (play))'
    assert {answer.note[-1] for answer in answers(f"(game arcomage) {text}", 40)} == set("123")


def test_weights_choose_the_heaviest_or_draw_in_proportion():
    rules = f"""(defrule :weight 1 {play("orc")}) (defrule :weight 3 {play("ruby")})
        (defrule :weight 9 (turn > 0) {play("basic-wall")})"""
    assert set(moves(f"(heaviest {rules})", 20)) == {"ruby"}
    drawn = Counter(moves(f"(draw-one {rules})", 600))
    assert drawn.keys() == {"orc", "ruby"} and 410 < drawn["ruby"] < 490


def test_sections_load_by_game_and_option():
    text = f"""#load-if-defined checkers (defrule (crowns) => (play)) #end-if
        #load-if-defined tavern capital (defrule {play("ruby")})
        #else (defrule {play("orc")}) #end-if"""
    assert (moves(text), moves(text, tavern="mm7-erathia")) == (["ruby"], ["orc"])


def test_a_script_can_resign():
    assert answers("(defrule (my-tower < 3) => (resign))", tower=2) == [Resign()]


def every_choice(text):
    """All the moves among which the script's dice would pick."""
    program = Program(parse(text), TIC_TAC_TOE, {})
    return lambda turn: [move.name for move in interpreter.run(program, turn).moves]


@pytest.mark.parametrize("seat", [0, 1])
def test_the_eight_rules_never_lose(seat):
    assert TIC_TAC_TOE.script().count("(defrule") == 8
    assert losing_line(seat, every_choice(TIC_TAC_TOE.script())) is None


def test_the_seven_rules_never_lose_as_x_but_do_as_o():
    choices, state = every_choice(SEVEN), deal(TIC_TAC_TOE, FastChance(0))
    assert SEVEN.count("(defrule") == 7
    assert losing_line(0, choices) is None and losing_line(1, choices)
    for move in ["a1", "b2", "c3", "c1", "a3", "a2", "b3"]:
        assert state.to_move == 0 or move in choices(turn_at(TIC_TAC_TOE, state.position()))
        state.apply(move, FastChance(0))
    assert state.result.winner == 0


@pytest.mark.parametrize("game_id", game_ids())
def test_each_shipped_script_is_sound_and_beats_an_empty_one(game_id):
    assert check(load_game(game_id).script().encode())[1] == []
    if game_id != "rock-paper-scissors":  # There nothing beats random moves.
        assert duel(game_id, "rulebase", bot(""), games=6, jobs=0).score > 0.7


@pytest.mark.parametrize("game_id", game_ids())
def test_a_fact_stays_in_its_range_and_depends_on_no_guess(game_id):
    game = load_game(game_id)
    options = game.options()

    def readings(view, seen, seed):
        state = game.sample(view, seen, options, FastChance(seed))
        now = Outlook(game, options, state, state.to_move)
        for move in (Candidate(now, move, FastChance(seed)) for move in state.moves()[::7]):
            for name, fact in game.facts().items():
                words = [Random(move.move).choice(kind.choices) for kind in fact.takes]
                subjects = {"move": [move], "present": [now], "position": [now, move.after]}
                for value in (fact.read(subject, *words) for subject in subjects[fact.about]):
                    if isinstance(fact.values, Span):
                        assert fact.values.low <= value <= fact.values.high, name
                    else:
                        assert value in fact.values.choices, name
                    yield name, value

    for state, _, seen in list(playthrough(game, 3))[-2::-9]:
        view = game.view(state.position(), state.to_move, options)
        assert list(readings(view, seen, 1)) == list(readings(view, seen, 2))


def test_checkers_sees_what_an_exchange_costs():
    turn = turn_at(load_game("checkers"), {"fen": "B:W23,27,32:B14"})
    player = bot("(defrule => (play-lowest exchange) (note exchange to-row))")
    choice = player.choose(replace(turn, rng=Random(1)))
    assert (choice.move, choice.note) == ("14-18", "rule (line 1): -1 4")


def test_the_reference_in_the_docs_is_the_generated_one():
    page = reference.page(map(load_game, game_ids()))
    assert (ROOT / "docs/bot-authors/rule-facts.md").read_text("utf-8") == page + "\n"
