"""A fault names the author's line, and its saved position reproduces it."""

import json
import pickle
import re
import shlex
import threading
from dataclasses import replace

import pytest

from duelhall import DuelhallError, Resign
from duelhall.faults import MAX_SAVED, Fault, FaultLog
from duelhall.jobs import answer_move
from duelhall.loader import load_bot
from duelhall.position_files import read_position, to_document
from duelhall.positions import Position

STATE = {"match": "m", "game": "nim", "players": ["a", "b"], "options": {}, "rules": "r"}
STATE |= {"seat": 0, "turn": 4, "to_move": 0, "view": {"sticks": 5}, "legal": ["1", "2"]}


def position(memory=None, budget=60.0):
    return Position(json.loads(json.dumps(STATE)), {}, memory and pickle.dumps(memory), 7, budget)


def faults_of(path, at=None):
    faults = []
    answer_move(load_bot(path), at or position(), faults.append)
    return faults


def save_position(fault, folder):
    FaultLog("mine.py", folder).report(fault)
    (file,) = folder.glob("*.json")
    return file


@pytest.mark.parametrize(
    ("line", "kind", "cause"),
    [
        ("return turn.rng.choice([])", "exception", "IndexError"),
        ("return __import__('duelhall_bots').imagine(turn)", "exception", ""),
        ("return __import__('httpx').URL(3)", "exception", "TypeError"),
        ("raise SystemExit(3)", "exception", "SystemExit: 3"),
        ("return self.guess()", "illegal", "returned '3'"),
        ("return", "illegal", "returned None"),
    ],
)
def test_the_line_is_the_author_s_own(write_bot, line, kind, cause):
    path = write_bot(f"""
        def choose(self, turn):
            if turn.turn == 4:
                {line}
            return "1"
        def guess(self):
            return "3"
    """)
    (fault,) = faults_of(path)
    assert (fault.kind, fault.line) == (kind, f"{path}, line 6") and cause in fault.cause


def test_a_built_in_bot_s_failure_blames_no_line_of_ours():
    (fault,) = faults_of("greedy")
    assert (fault.kind, fault.line) == ("exception", "")


def test_a_slow_move_is_reported_while_it_runs_and_still_counts(write_bot):
    path = write_bot("""
        def choose(self, turn):
            self.reported.wait(30)
            return "1" if self.reported.is_set() else "2"
    """)
    bot, faults = load_bot(path), []
    bot.reported = threading.Event()
    answer = answer_move(
        bot, position(budget=0.2), lambda f: (faults.append(f), bot.reported.set())
    )
    assert answer.choice.move == "1"
    assert [(fault.kind, fault.line) for fault in faults] == [("slow", f"{path}, line 5")]


def test_the_position_is_as_it_was_before_the_move(write_bot, tmp_path):
    path = write_bot("""
        def choose(self, turn):
            turn.memory["seen"].append(turn.legal.pop())
            raise ValueError(turn.memory, turn.legal, turn.rng.random(), turn.budget)
    """)
    (fault,) = faults_of(path, position({"seen": ["x"]}))
    again, about = read_position(save_position(fault, tmp_path))
    assert "['x', '2']" in fault.cause and about["cause"] == fault.cause
    assert answer_move(load_bot(path), again, (faults := []).append).choice == Resign()
    assert faults[0].cause == fault.cause


SHARED = [1]


@pytest.mark.parametrize(
    "memory", [{"a": (1, 2)}, {1: 2}, {"a": {1}}, {"a": range(3)}, {"a": SHARED, "b": SHARED}]
)
def test_memory_that_json_would_change_is_a_pickle_that_needs_trust(tmp_path, memory, caplog):
    file = save_position(Fault("exception", "", "oops", position(memory)), tmp_path)
    with pytest.raises(DuelhallError, match="add --unpickle"):
        read_position(file)
    assert read_position(file, unpickle=True)[0].turn().memory == memory
    assert caplog.text.rstrip().endswith(" --unpickle")


def test_a_bot_that_is_always_slow_fills_no_disk_and_floods_no_log(tmp_path, caplog):
    log = FaultLog("mine.py", tmp_path)
    for count in range(1000):
        log.report(Fault("slow", f"line {count // 2}", "slow", replace(position(), seed=count)))
    assert len(list(tmp_path.iterdir())) == MAX_SAVED
    assert len(caplog.records) < MAX_SAVED + 4 and "1000 slow moves" in caplog.text
    log.report(Fault("illegal", "line 1", "illegal", position()))
    assert len(list(tmp_path.glob("illegal-*"))) == 1


def test_a_folder_that_cannot_be_made_costs_only_the_file(tmp_path, caplog):
    (tmp_path / "taken").touch()
    FaultLog("mine.py", tmp_path / "taken").report(Fault("illegal", "here", "oops", position()))
    assert "here: oops" in caplog.text and "cannot be saved" in caplog.text


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text.replace('"format": 1', '"format": 2').encode(), "of format 1: format"),
        (lambda text: text.replace('"legal"', '"moves"').encode(), "lacks legal"),
        (lambda text: text[:90].encode(), "not valid JSON"),
        (lambda text: text.encode("utf-16"), "save it as UTF-8"),
        (lambda text: b"[]", "no JSON object"),
        (lambda text: b"[" * 100_000, "the limit on nesting"),
    ],
)
def test_a_bad_position_file_is_refused_by_cause(tmp_path, change, cause):
    file = save_position(Fault("exception", "", "oops", position()), tmp_path)
    text = file.read_text()
    file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read_position(file)[0].state == STATE
    file.write_bytes(change(text))
    with pytest.raises(DuelhallError, match=cause):
        read_position(file)


async def test_the_command_that_a_failure_prints_reproduces_it(server, commands, write_bot):
    path = write_bot("""
        def choose(self, turn):
            turn.memory.setdefault("rolls", []).append(Choice(str(turn.rng.random())))
            if len(turn.memory["rolls"]) == 3:
                raise ValueError(hash(tuple(float(roll.move) for roll in turn.memory["rolls"])))
            return turn.legal[0]
    """)
    token = await server.bot_account("robot")
    running = commands.start("bot", "run", path, "--url", server.url, "--token", token)
    await running.wait_for_output("is online")
    person = await server.connect("person")
    offer = await person.must("challenge", opponent="robot", game="token-battle")
    await person.play_out(await person.expect("state", challenge=offer["challenge"]))
    error = re.search(r"mine.py, line 7: (ValueError: -?\d+); resigning", running.output)[1]
    command = shlex.split(await running.wait_for_output(r"(?<=to reproduce it: duelhall ).*"))
    running.terminate()
    await running.wait_for_exit()

    again = commands.run(*command, "--pdb", stdin="p len(turn.memory['rolls']) * 111\n")
    assert again.returncode == 1 and "Traceback" in again.stderr and error in again.stderr
    assert "(Pdb) 333" in again.stdout
    write_bot("def choose(self, turn):\n    return turn.legal[0]")
    fixed = commands.run(*command)
    assert fixed.returncode == 0 and fixed.stdout.startswith("chose ")


async def test_printing_what_a_code_page_lacks_is_no_fault(server, commands, write_bot):
    path = write_bot(r"""
        def choose(self, turn):
            print("\N{BLACK CHESS KING} thinking")
            return turn.legal[0]
    """)
    env = {"PYTHONIOENCODING": "cp1252", "DUELHALL_TOKEN": await server.bot_account("robot")}
    running = commands.start("bot", "run", path, "--url", server.url, env=env)
    await running.wait_for_output("is online")
    person = await server.connect("person")
    offer = await person.must("challenge", opponent="robot", game="tic-tac-toe")
    states = await person.play_out(await person.expect("state", challenge=offer["challenge"]))
    assert states[-1]["turn"] >= 5 and r"\u265a thinking" in running.output
    running.terminate()
    await running.wait_for_exit()


@pytest.mark.parametrize("depth", [198, 199, 250])
def test_a_deep_memory_is_saved_in_a_form_that_opens_and_a_deeper_file_is_refused(tmp_path, depth):
    memory = {"deep": json.loads("[" * depth + "]" * depth)}
    names = ["match", "game", "players", "options", "rules", "seat", "turn", "to_move", "view"]
    position = Position(dict.fromkeys([*names, "legal"]), {}, pickle.dumps(memory), 0, 1)
    (path := tmp_path / "position.json").write_text(json.dumps(to_document(position, {})))
    assert read_position(path, unpickle=True)[0].turn().memory == memory
    path.write_text("[" * depth**2 + "]" * depth**2 if depth < 250 else "[" * 201 + "]" * 201)
    with pytest.raises(DuelhallError, match="the limit on nesting is 200 levels"):
        read_position(path)
