"""What a program is sent, what it may answer, and the cause that each mistake is given."""

import json
import os

import pytest

from duelhall import BotError, Choice, Resign
from duelhall.launcher import TrustedLauncher
from duelhall.programs import Program, choose_deck, read_profile
from duelhall.streams import MAX_LOG_BYTES, relayed
from tests.support.programs import plain_build, position, python_build, state

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the commands are for a POSIX shell")


@pytest.fixture
def start(tmp_path):
    with TrustedLauncher() as launcher:
        yield lambda code, **options: Program(python_build(tmp_path, code), launcher, **options)


def ask(program, turn=0, **fields):
    faults = []
    return program.answer(position(turn, budget=60, **fields), faults.append).choice, faults


def test_a_program_reads_every_state_and_then_the_end_of_its_input(start):
    program = start("""
        for state in states():
            print(json.dumps(state), file=sys.stderr)
            if state["legal"]:
                say(state["legal"][1])
        print(open(os.environ["DUELHALL_RULES"]).read(), file=sys.stderr)
    """)
    program.observe(state(0, legal=[]))
    assert ask(program, 1) == (Choice("b2"), [])
    program.observe(state(2, legal=[], result={"winner": 0, "reason": "line"}))
    program.close()

    *states, rules = map(json.loads, program.log.splitlines())
    assert [each["turn"] for each in states] == [0, 1, 2]
    assert states[1] == state(1) | {"budget_ms": 60_000, "rng_seed": states[1]["rng_seed"]}
    assert 0 <= states[1]["rng_seed"] < 2**31
    assert rules == {"game": "tic-tac-toe"}


def test_the_forms_of_an_answer(start):
    lines = ["a1", "\ufeffa1\r", '\n "a1" ', '{"move": "a1", "note": "why"}', '{"resign": true}']
    program = start(f"for _, line in zip(turns(), {lines!a}): say(line)")
    expected = [*[Choice("a1")] * 3, Choice("a1", "why"), Resign()]
    assert [ask(program, turn) for turn in range(5)] == [(each, []) for each in expected]
    program.close()


@pytest.mark.parametrize(
    ("code", "kind", "cause"),
    [
        ("say('thinking...')", "illegal", "'thinking...', which is not a legal move (a1, b2); st"),
        ("say('\\x1b[2J')", "illegal", r"printed '\x1b[2J'"),
        ("""say('{"move": ["a1"]}')""", "illegal", "['a1'], which is not a legal move"),
        ("say('[' * 60000)", "illegal", "not a legal move"),
        ("\n    while True: print('x' * 999, end='')", "illegal", "more than 65536 bytes"),
        ("sys.exit('no model')", "death", "exit code 1); its log ends with 'no model'"),
        ("os.kill(os.getpid(), 11)", "death", "Segmentation fault"),
        ("sys.exit()", "death", "exited before it answered"),
        ("os.execl('/bin/sh', 'sh', '-c', 'no-such-tool')", "death", "is not installed"),
    ],
)
def test_a_mistake_loses_and_names_its_cause(start, code, kind, cause):
    program = start(f"for _ in turns(): {code}")
    choice, [fault] = ask(program)
    assert (choice, fault.kind) == (Resign(), kind)
    assert cause in fault.cause
    assert fault.cause in program.log


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("print('a1')", "never flushed"),
        ("print('a1', end='', flush=True)", "'a1' with no newline"),
    ],
)
def test_an_answer_that_never_arrives_is_explained(start, monkeypatch, code, cause):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    _, [fault] = ask(start(f"for _ in turns(): {code}", timeout_s=0.5))
    assert fault.kind == "timeout"
    assert cause in fault.cause


def test_a_second_line_is_not_taken_for_the_next_move(start):
    program = start("for _ in turns(): os.write(1, b'a1\\nb2\\n')")
    assert ask(program) == (Choice("a1"), [])
    choice, [fault] = ask(program, 1)
    assert choice == Resign()
    assert "printed 'b2' after its move" in fault.cause


def test_a_program_that_stops_reading_cannot_block_its_host(start):
    program = start("os.read(0, 1); time.sleep(600)", timeout_s=0.1)
    _, [fault] = ask(program, view="x" * 1_000_000)
    assert fault.kind == "timeout"


def test_a_long_log_keeps_its_start_and_its_end(start):
    program = start("""
        for _ in turns():
            print("first", "x" * 3_000_000, "last", file=sys.stderr)
            say("a1")
    """)
    assert ask(program) == (Choice("a1"), [])
    program.close()
    assert len(program.log) <= MAX_LOG_BYTES
    assert program.log.startswith("first") and program.log.endswith("last\n")
    assert "bytes are left out" in program.log


PYTHON_BOT = b"""
from duelhall import Bot, Choice

class Counter(Bot):
    games = ["tic-tac-toe"]
    version = "7"

    def choose_deck(self, game):
        return [[game]]

    def choose(self, turn):
        print("a print")
        turn.memory["moves"] = moves = turn.memory.get("moves", 0) + 1
        return Choice(open("move.txt").read(), str(2 // (3 - moves)))
"""


def test_a_python_bot_speaks_the_same_protocol(tmp_path):
    build = plain_build(tmp_path, {"bot.py": PYTHON_BOT, "move.txt": b"b2"})
    with TrustedLauncher() as launcher:
        assert read_profile(build, launcher)[:2] == (["tic-tac-toe"], "7")
        assert choose_deck(build, launcher, "some") == [["some"]]
        program = Program(build, launcher)
        assert [ask(program, turn)[0] for turn in (0, 2)] == [Choice("b2", "1"), Choice("b2", "2")]
        choice, [fault] = ask(program, 4)
    assert (choice, fault.kind, fault.line) == (Resign(), "exception", "bot.py, line 14")
    assert program.log.count("a print") == 3
    assert "Traceback" in program.log


def test_a_python_bot_that_does_not_load_names_its_line(tmp_path):
    build = plain_build(tmp_path, {"bot.py": b"import missing_module\n" + PYTHON_BOT})
    with TrustedLauncher() as launcher, pytest.raises(BotError, match=r"^bot\.py, line 1: Module"):
        read_profile(build, launcher)


def test_the_relay_for_windows_carries_data_and_its_end():
    reading, writing = os.pipe()
    with relayed(reading, "r") as reader:
        with relayed(writing, "w") as writer:
            writer.write(b"a line\n")
        received = b""
        while (data := reader.read(100)) != b"":
            received += data or b""
    assert received == b"a line\n"
