"""`duelhall duel`, with real workers."""

import json
import re
import shlex
import signal
import textwrap

import psutil
import pytest

from tests.support.wire import eventually


def write_bot(path, body, imports="import os, random, time"):
    path.parent.mkdir(exist_ok=True)
    head = (
        f"{imports}\nfrom duelhall import Bot, Choice\nclass Mine(Bot):\n def choose(self, turn):\n"
    )
    path.write_text(head + textwrap.indent(textwrap.dedent(body).strip(), "  "))


def report_of(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.slow
def test_a_seed_gives_the_same_games_with_any_number_of_jobs(commands, tmp_path):
    write_bot(tmp_path / "careless.py", "print('hm'); return random.choice(list(set(turn.legal)))")

    def saved(jobs, seed):
        folder = tmp_path / f"{jobs}-{seed}"
        flags = ["--games", 6, "--nodes", 200, "--seed", seed, "--jobs", jobs, "--save", folder]
        report = report_of(
            commands.run("duel", "token-battle", "minimax", "careless.py", *flags, "--json")
        )
        assert report["games"] == sum(report["wins"]) + report["draws"] == 6
        return [path.read_text() for path in sorted(folder.iterdir())]

    alone = saved(1, 5)
    assert len(set(alone)) == 6
    assert saved(3, 5) == alone
    assert not set(saved(1, 6)) & set(alone)


def test_two_versions_keep_their_own_helpers(commands, tmp_path):
    for version, answer in [("old", "'z9'"), ("new", "legal[0]")]:
        body = "import helper; return helper.pick(turn.legal)"
        write_bot(tmp_path / version / "bot.py", body, "import helper")
        (tmp_path / version / "helper.py").write_text(f"def pick(legal): return {answer}")
    done = commands.run(
        "duel", "tic-tac-toe", "new/bot.py", "old/bot.py", "--games", 2, "--jobs", 1
    )
    assert re.search(r"Wins +2 +0 +0", done.stdout), done
    assert re.search(r"Games lost to a fault +0 +2", done.stdout)
    assert "old/bot.py, line 5: `choose` returned 'z9'" in done.stderr.replace("\\", "/")


def test_an_exception_is_told_with_its_line_and_a_position_that_repeats_it(commands, tmp_path):
    body = """
        turn.memory["moves"] = turn.memory.get("moves", 0) + 1
        return turn.legal[0 // (turn.memory["moves"] - 3)]
    """
    write_bot(tmp_path / "bot.py", body)
    done = commands.run("duel", "arcomage", "bot.py", "random", "--games", 2, "--jobs", 1, "--json")
    assert report_of(done)["faults"] == [2, 0]
    assert "bot.py, line 6: ZeroDivisionError" in done.stderr
    again = commands.run(*shlex.split(re.search("reproduce it: duelhall (.*)", done.stderr)[1]))
    assert again.returncode == 1
    assert "ZeroDivisionError" in again.stdout + again.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("failing", "reason", "logged"),
    [
        ("os._exit(7)", "resignation", r"its process died \(exit code 7\)"),
        ("time.sleep(600)", "timeout", "bot.py, line 7: no answer in 3 seconds"),
    ],
)
def test_a_crash_or_a_hang_loses_one_game(commands, tmp_path, failing, reason, logged):
    body = f"""
        turn.memory["last"] = turn.turn
        if (turn.match, turn.turn) == ("duel-3", 2):
            {failing}
        return turn.legal[0]
    """
    write_bot(tmp_path / "bot.py", body)
    flags = ["--games", 12, "--jobs", 1, "--timeout", 3, "--save", "games", "--json"]
    done = commands.run("duel", "tic-tac-toe", "bot.py", "random", *flags)
    report = report_of(done)
    assert (report["games"], report["faults"]) == (12, [1, 0])
    assert report["by_reason"][reason]["wins"] == [0, 1]
    assert re.search(logged, done.stderr)
    (position,) = (tmp_path / "duelhall-faults").iterdir()
    assert json.loads(position.read_text())["memory"] == {"last": 0}
    assert commands.run("replay", "games").stdout.count("verified") == 12


@pytest.mark.slow
def test_a_slow_move_is_told_and_still_counts(commands, tmp_path):
    write_bot(tmp_path / "bot.py", "time.sleep(turn.turn == 0)\nreturn turn.legal[0]")
    done = commands.run(
        "duel", "tic-tac-toe", "bot.py", "random", "--games", 1, "--move-ms", 10, "--json"
    )
    assert report_of(done)["faults"] == [0, 0]
    assert "a slow move" in done.stderr


async def test_ctrl_c_prints_the_figures_so_far_and_leaves_no_process(commands, tmp_path):
    flags = ["--games", 10**8, "--jobs", 1, "--save", "games", "--json"]
    running = commands.start("duel", "arcomage", "greedy", "random", *flags)

    async def has_saved_games():
        return len(list(tmp_path.glob("games/*"))) > 2

    await eventually(has_saved_games)
    children = psutil.Process(running.pid).children()
    running.send_signal(signal.SIGINT)
    assert await running.wait_for_exit() == 130
    assert json.loads(re.search(r"\{.*", running.output)[0])["games"] > 2

    async def are_gone():
        return not any(map(is_running, children))

    await eventually(are_gone)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["broken.py"], "broken.py, line 1: ModuleNotFoundError"),
        (["missing.py"], "cannot read missing.py"),
        (["random", "--option", "tavern"], "NAME=VALUE"),
        (["random", "--save", "old"], "already holds saved games"),
        (["random", "--sprt-elo", 5, 0], "bounds must rise"),
        (["random", "--timeout", "nan"], "timeout"),
    ],
)
async def test_a_failure_is_one_line(commands, tmp_path, arguments, cause):
    write_bot(tmp_path / "broken.py", "pass", "import no_such_module")
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / "game-001.json").write_text("precious")
    assert cause in await commands.fails("duel", "arcomage", "random", *arguments)
    assert (tmp_path / "old" / "game-001.json").read_text() == "precious"
