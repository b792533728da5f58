"""Reading scripts, and what is said of their faults."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duelhall import BotError
from duelhall.loader import load_bot
from duelhall_bots.rulebase import syntax
from duelhall_bots.rulebase.check import check
from duelhall_bots.rulebase.limits import MAX_BYTES
from duelhall_bots.rulebase.parser import parse, read
from duelhall_games import load_game
from tests.support.playing import arcomage_position, turn_at

ARCOMAGE = load_game("arcomage")
MANUAL = (Path(__file__).parents[3] / "docs/bot-authors/rule-language.md").read_text("utf-8")


def problem_lines(text):
    return [problem.line("a.rules") for problem in check(f"(game arcomage)\n{text}".encode())[1]]


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("(defrule (my-towr > 3) => (play))", "2:11", "did you mean my-tower?"),
        ("(defrule (holding dargon) => (play))", "2:19", "did you mean dragon?"),
        ("(defrule (wins) => (paly))", "2:21", "did you mean play?"),
        ("(defrule (wins) => (play)\n(defrule => (play))", "2:1", "never closed; add )"),
        ("(defrule (turn = 3) => (play))", "2:16", "compare with =="),
        ("(defrul (wins) => (play))", "2:2", "did you mean defrule?"),
        ("// mine", "2:1", "a comment starts with ;"),
        ("(defrule (my-tower) => (play))", "2:11", "not a yes or a no"),
        ("(defrule (cc-players-cards orc) => (play))", "2:11", "cheats"),
        ("(defrule => (cc-add-resource gems 9))", "2:14", "cheats"),
        ('(defrule => (chat-to-all "hi"))', "2:14", "write (note"),
        ("(defconst turn 1)", "2:11", "is taken"),
        ("(defrule :weight -1 => (play))", "2:18", "cannot be negative"),
        ("#load-if-defined tavern capitol #end-if", "2:25", "did you mean capital?"),
        ("(format 2)", "2:9", "upgrade Duelhall"),
    ],
)
def test_an_error_has_its_place_and_a_suggestion(text, place, words):
    (error,) = problem_lines(text)
    assert error.startswith(f"a.rules:{place}: error: ") and words in error


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ("(defrule r (my-tower < 0) => (play))", "is never true"),
        ("(defrule r (turn > 5) (turn < 6) => (play))", "contradict each other"),
        ("(defrule r (wins) (not (wins)) => (play))", "contradict each other"),
        ("(defrule all => (play)) (defrule r (wins) => (play))", "all (line 2) always fires"),
        ("(defrule (turn > 2) => (play)) (defrule r (turn > 7) => (play))", "always fires"),
        ("(defstates a b) (defrule r (in-state b) => (play))", "no rule that can fire makes"),
        ("(defrule r (timer-triggered t) => (play))", "no rule that can fire makes"),
        ("(defrule r :weight 0 => (play))", "its weight is 0"),
        ("#load-if-defined checkers (defrule r => (play)) #end-if", "never loads"),
    ],
)
def test_a_rule_that_can_never_fire_is_found(rules, reason):
    (warning,) = problem_lines(rules)
    assert "warning: r can never fire" in warning and reason in warning


@pytest.mark.parametrize(
    "rules",
    [
        "(defrule (turn > 7) => (play)) (defrule (turn > 2) => (play))",
        "(defrule => (play) (disable-self)) (defrule => (play))",
        "(draw-one (defrule => (play)) (defrule => (resign)))",
        "(defrule (goal g 1) => (play)) (defrule => (set-goal g 1)) (defrule (goal g 1) => (play))",
    ],
)
def test_a_rule_that_can_fire_gets_no_warning(rules):
    assert problem_lines(rules) == []


@pytest.mark.parametrize("script", re.findall(r"```lisp\n(.*?)```", MANUAL, re.DOTALL))
def test_each_script_in_the_manual_is_sound(script):
    assert check(script.encode())[1] == []


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (";" * MAX_BYTES, "65536 bytes"),
        ("(defrule " + "(not " * 9999, "32 levels"),
        ("#load-if-defined arcomage " * 999, "32 levels"),
        (
            "(deffact f0 turn)" + "".join(f"(deffact f{n + 1} (+ f{n} f{n}))" for n in range(60)),
            "40000 terms",
        ),
    ],
    ids=["long", "deep", "sections", "doubling"],
)
def test_a_huge_script_is_refused_at_a_stated_limit(text, limit):
    assert limit in problem_lines(text)[0]


def test_a_script_reads_as_editors_save_it():
    text = ARCOMAGE.script()
    for saved in ["\ufeff" + text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.rstrip()]:
        assert read(saved.encode()) == parse(text)
    assert "save the file as UTF-8" in check(text.encode("utf-16"))[1][0].line("a")


words = st.from_regex(r"[x-z][a-z0-9-]{0,3}", fullmatch=True)
numbers = st.builds(syntax.Number, st.floats(-1e6, 1e6))
texts = st.builds(syntax.Text, st.text(" ;()=>#aé", max_size=5))
leaves = st.builds(syntax.Word, words) | numbers | texts


def tuples(items, least=0):
    return st.lists(items, min_size=least, max_size=3).map(tuple)


def calls(terms):
    return st.builds(syntax.Call, words | st.sampled_from("+-*/"), tuples(terms))


def forms(terms):
    signs = st.sampled_from(["<", "<=", "==", "!=", ">=", ">"])
    return calls(terms) | st.builds(syntax.Comparison, terms, signs, terms)


terms = st.recursive(leaves, forms, max_leaves=5)
rules = st.builds(
    syntax.Rule, st.none() | words, st.floats(0, 99), tuples(forms(terms)), tuples(calls(terms), 1)
)
items = (
    rules
    | st.builds(syntax.Group, st.booleans(), tuples(rules, 1))
    | st.builds(syntax.Constant, st.builds(syntax.Word, words), numbers)
)
sections = st.builds(
    syntax.Section, st.builds(syntax.Word, words), st.none(), st.booleans(), *[tuples(items)] * 2
)


@settings(max_examples=60)
@given(st.builds(syntax.Script, tuples(items | sections)))
def test_any_script_is_read_back_from_its_text(script):
    assert parse(str(script)) == script


TOKENS = re.findall(r'[()]|"[^"]*"|[^\s()]+', str(parse(ARCOMAGE.script())))


@settings(max_examples=150)
@given(
    st.integers(0, len(TOKENS)), st.integers(0, 2), st.sampled_from(TOKENS) | st.text(max_size=3)
)
def test_a_damaged_script_plays_or_is_refused_with_a_place(tmp_path_factory, at, cut, inserted):
    path = tmp_path_factory.getbasetemp() / "damaged.rules"
    path.write_text(" ".join([*TOKENS[:at], inserted, *TOKENS[at + cut :]]), "utf-8", "replace")
    try:
        player = load_bot(str(path))
    except BotError as refusal:
        assert re.search(r"damaged\.rules:\d+:\d+: error: .+; .+", str(refusal))
    else:
        turn = turn_at(ARCOMAGE, arcomage_position(["orc", "quartz"]))
        assert player.choose(turn).move in turn.legal


@pytest.mark.slow
async def test_check_trace_and_facts_as_commands(commands, tmp_path):
    (tmp_path / "a.rules").write_text("(game tic-tac-toe)\n(defrule mid (place center) => (play))")
    done = commands.run("bot", "check", "a.rules")
    assert done.returncode == 1 and "a.rules:2:21: error" in done.stdout
    assert "did you mean centre?" in await commands.fails("bot", "trace", "a.rules")
    (tmp_path / "a.rules").write_text("(game tic-tac-toe)\n(defrule mid (place centre) => (play))")
    trace = commands.run("bot", "trace", "a.rules").stdout
    assert "b2  mid (line 2)" in trace and "no rule fired" in trace
    listed = json.loads(commands.run("bot", "facts", "checkers", "--json").stdout)
    assert "exchange" in [row["fact"] for row in listed["Checkers: facts"]]
