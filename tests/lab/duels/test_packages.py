"""Duels of programs, and of Python bots in folders and zips."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import psutil
import pytest

from duelhall import BotError
from duelhall.packages import read_package
from duelhall.retry import retry_move
from duelhall_lab import duel
from tests.support.bot_folders import FIRST_MOVE, python_bot, write_files, write_program, zip_of
from tests.support.commands import wait_until_ended


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def games_of(first, second="random", game="tic-tac-toe", **terms):
    played, terms = [], {"games": 1, "jobs": 0, "opening": 0, "faults": Path("faults")} | terms
    report = duel(game, first, second, **terms, on_game=lambda one, _: played.append(one))
    return report, played


def retries(bot):
    (file,) = Path("faults").iterdir()
    return retry_move(bot, file)


def test_a_program_reads_every_state_of_its_seat_and_its_log_reaches_the_terminal(capfd):
    fields = "[state[key] for key in ('turn', 'seat', 'result')], bool(legal), os.getpid()"
    write_program("mine", on_state=f"print(json.dumps([{fields}]), file=sys.stderr)")
    _, played = games_of("mine", games=2, opening=2)
    read = [json.loads(line) for line in capfd.readouterr().err.splitlines()]
    expected = []
    for seat, game in enumerate(played):
        last = len(game.replay.moves)
        expected += [[[turn, seat, None], turn >= 2 and turn % 2 == seat] for turn in range(last)]
        result = {"winner": game.result.winner, "reason": game.result.reason, "ranks": game.ranks}
        expected.append([[last, seat, result], False])
    assert [line[:2] for line in read] == expected
    pids = {line[2] for line in read}
    assert len(pids) == 2 and not any(map(psutil.pid_exists, pids))


def test_a_program_is_told_that_its_rival_has_resigned(capfd):
    write_program("mine", on_state="print(state['result'], file=sys.stderr)")
    write_program("quitter", "print(json.dumps({'resign': True}), flush=True)")
    games_of("mine", "quitter")
    assert capfd.readouterr().err.splitlines()[-1] == str(
        {"winner": 0, "reason": "resignation", "ranks": [1, 2]}
    )


def test_a_seed_decides_a_programs_dice_and_the_report_has_its_digest():
    write_program("mine", "print(legal[state['rng_seed'] % len(legal)], flush=True)")
    digest = read_package(Path("mine")).digest

    def moves(bot, seed):
        report, (game,) = games_of(bot, bot, seed=seed)
        assert report.as_json()["digests"] == [digest, digest]
        return game.replay.moves

    assert moves("mine", 2) != moves("mine", 1) == moves(zip_of("mine"), 1)


@pytest.mark.slow
def test_a_program_is_built_once_for_all_workers(tmp_path):
    script = f"open({str(tmp_path / 'builds')!r}, 'a').write('x')"
    write_files("mine", {"build.py": script})
    write_program("mine", build=f'"{sys.executable}" -S build.py')
    report, _ = games_of("mine", games=4, jobs=2)
    assert (report.games, report.faults, Path("builds").read_text()) == (4, [0, 0], "x")


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("print('thinking')", "printed 'thinking'.* send debug prints to standard error"),
        ("print(legal[0] + '\\nchosen', flush=True); continue", "printed 'chosen' after its move"),
        ("print(json.dumps({'move': 'z9'}))", "'z9', which is not a legal move"),
        ("os._exit(7)", r"died \(exit code 7\)"),
    ],
)
def test_a_fault_is_reported_and_retried_with_the_match_so_far(mistake, cause, caplog, capfd):
    write_program("mine", f"if moves == 2: {mistake}\n{FIRST_MOVE}")
    report, _ = games_of("mine")
    assert report.faults == [1, 0]
    assert re.search(f"{cause}.*\n  to reproduce it: duelhall bot retry mine faults", caplog.text)
    assert not retries("mine") and re.search(cause, capfd.readouterr().err)
    assert retries(write_program("mine")) and "chose" in capfd.readouterr().out


def test_a_retried_program_reads_the_same_lines(capfd):
    on_state = "print(sorted(state.items()), file=sys.stderr)"
    write_program("mine", f"moves == 3 and os._exit(1)\n{FIRST_MOVE}", on_state)
    games_of("mine", game="arcomage")
    original = capfd.readouterr().err.splitlines()
    assert not retries("mine")
    assert len(original) >= 3 and capfd.readouterr().err.splitlines()[:-1] == original


def test_an_answer_never_flushed_loses_at_the_timeout(caplog):
    write_program("mine", "print(legal[0])")
    _, (game,) = games_of("mine", timeout=1)
    assert (game.result.winner, game.result.reason) == (1, "timeout")
    assert "never flushed" in caplog.text


def test_a_built_in_name_is_not_taken_for_a_folder():
    write_program("greedy", "os._exit(1)")
    report, _ = games_of("greedy", "./greedy")
    assert (report.bots, report.faults) == (["greedy", "./greedy"], [0, 1])


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("mine/bot.toml", "give that folder instead"),
        ("other.rb", "a bot is a folder, a .zip, or one file that ends in"),
        ("fast", "did you mean fast.cpp?"),
    ],
)
def test_a_near_miss_is_told_what_to_give(given, cause):
    write_files(".", {"other.rb": "", "fast.cpp": "", "mine/bot.toml": "run = './bot'"})
    with pytest.raises(BotError, match=cause):
        games_of(given)


def test_a_failed_build_stops_the_duel_with_its_log():
    write_program("mine", build="echo no such header && exit 3")
    with pytest.raises(BotError, match=r"mine: the build failed: .* 3\nno such header"):
        games_of("mine")


def write_version(folder, word):
    body = """
        import shelved
        from brain.deep import words
        from . import near
        data = open("/".join(["data", "word.txt"])).read()
        open("scribble.txt", "w").close()
        turn.memory["own class"] = self
        note = [words.WORD, shelved.WORD, near.WORD, data, str(numpy.loadtxt("number.txt"))]
        return Choice(turn.legal[0], " ".join(note))
    """
    modules = ["brain/deep/words.py", "lib/shelved.py", "near.py"]
    files = dict.fromkeys(modules, f"WORD = {word!r}") | {"brain/__init__.py": ""}
    files |= {"data/word.txt": word, "number.txt": str(len(word))}
    head = "import numpy, sys; sys.path.append('lib')"
    return write_files(folder, files | {"bot.py": python_bot(body, head)})


def test_two_python_packages_keep_their_own_modules_and_data(tmp_path):
    bots = write_version("new", "newer"), zip_of(write_version("old", "old"))
    _, played = games_of(*bots, games=2)
    notes = ["newer newer newer newer 5.0", "old old old old 3.0"]
    assert [played[0].replay.notes[turn] for turn in range(4)] == notes * 2
    assert [played[1].replay.notes[turn] for turn in range(4)] == notes[::-1] * 2
    assert Path.cwd() == tmp_path
    assert [str(file.parent) for file in Path().rglob("scribble.txt")] == ["new"]


def test_a_zips_fault_names_its_own_file_and_is_saved_here(caplog, capsys):
    files = {"bot.py": python_bot("helper.fail()", "import helper"), "data.txt": "zero"}
    write_files("mine", files | {"helper.py": "def fail():\n  int(open('data.txt').read())"})
    games_of(zip_of("mine"))
    helper = Path("mine.zip", "helper.py")
    assert f"{helper}, line 2: ValueError" in caplog.text
    assert not retries("mine.zip") and f'"{helper}", line 2' in capsys.readouterr().err


def test_a_folders_fault_names_the_real_file_though_another_folder_wraps_it(tmp_path, caplog):
    write_files("mine", {"src/bot.py": python_bot("int(open('data').read())"), "src/data": "x"})
    games_of("mine")
    assert f"{tmp_path / 'mine' / 'src' / 'bot.py'}, line 4: ValueError" in caplog.text


def test_a_python_bots_manifest_overrides_its_class():
    write_files("mine", {"bot.py": python_bot("pass"), "bot.toml": "games = ['checkers']"})
    with pytest.raises(BotError, match="mine does not play tic-tac-toe"):
        games_of("mine")


def test_lone_files_find_their_own_data_from_another_folder():
    for word in ("new", "old"):
        source = python_bot("return Choice(turn.legal[0], open('word.txt').read())")
        write_files(word, {"bot.py": source, "word.txt": word})
    _, (game,) = games_of("new/bot.py", "old/bot.py")
    assert [game.replay.notes[turn] for turn in (0, 1)] == ["new", "old"]


def bot_that(kind, code):
    if kind == "program":
        return write_program("mine", f"{code}\n{FIRST_MOVE}")
    return write_files(
        "mine", {"bot.py": python_bot(f"{code}\nreturn turn.legal[0]", "import time")}
    )


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["program", "python"])
def test_overrunning_loses_in_every_language_but_not_under_a_node_budget(kind, caplog):
    bot = bot_that(kind, "time.sleep(0.9)")
    report, (game,) = games_of(bot, game="checkers", move_ms=100)
    assert (report.faults, game.result.winner, game.result.reason) == ([1, 0], 1, "timeout")
    assert not retry_move(bot, next(Path("faults").glob("timeout-*")))
    caplog.clear()
    assert games_of(bot, nodes=1)[0].faults == [0, 0] and not caplog.text


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who waits for a core")
@pytest.mark.parametrize("kind", ["program", "python"])
def test_a_busy_machine_loses_nobody_a_game(kind, commands, tmp_path):
    core, done_file = {max(os.sched_getaffinity(0))}, str(tmp_path / "done")
    # In its first move, the bot gets only what a busy loop leaves of one core.
    starve = f"""
        import os
        if not os.path.exists({done_file!r}):
            end = time.monotonic() + 3
            os.sched_setaffinity(0, {core})
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
            while time.monotonic() < end: pass
            open({done_file!r}, "w").close()
    """
    bot = bot_that(kind, textwrap.dedent(starve))
    loop = f"import os\nwhile not os.path.exists({done_file!r}): pass"
    with subprocess.Popen([sys.executable, "-S", "-c", loop]) as busy:
        try:
            os.sched_setaffinity(busy.pid, core)
            flags = ["--games", 1, "--move-ms", 50, "--timeout", 2, "--json"]
            done = commands.run("duel", "tic-tac-toe", bot, "random", *flags)
        finally:
            busy.kill()
    report = json.loads(done.stdout)
    assert report["faults"] == [0, 0], done.stderr
    assert report["timing"][0]["worst_ms"] >= 3000


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
async def test_ctrl_c_leaves_no_program_behind(commands):
    write_program("frozen")
    write_program("stuck", "print('stuck now', file=sys.stderr); time.sleep(600)")
    running = commands.start("duel", "checkers", "frozen", "stuck", "--timeout", 600, "--jobs", 1)
    await running.wait_for_output("stuck now")
    descendants = psutil.Process(running.pid).children(recursive=True)
    running.send_signal(signal.SIGINT)
    assert await running.wait_for_exit() == 130
    await wait_until_ended(descendants)


C_BOT = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
    static char line[1 << 16];
    for (int moves = 0; fgets(line, sizeof line, stdin);) {
        char *move = strstr(line, "\"legal\":[\"");
        if (!move) continue;
        if (++moves == 3) *(volatile int *)0 = 0;
        puts(strtok(move + 10, "\""));
        fflush(stdout);
    }
}
"""
JS_BOT = """
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { legal } = JSON.parse(line);
  if (legal.length) console.log(legal[0]);
});
"""


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("gcc") and shutil.which("node")), reason="needs gcc and Node")
def test_source_files_duel_and_a_crash_is_reproduced(commands):
    write_files(".", {"my bot.c": C_BOT, "first.js": JS_BOT})
    done = commands.run("duel", "checkers", "my bot.c", "first.js", "--games", 2, "--json")
    assert json.loads(done.stdout)["faults"] == [2, 0]
    again = commands.run(*shlex.split(re.search("reproduce it: duelhall (.*)", done.stderr)[1]))
    assert again.returncode == 1 and "Segmentation fault" in again.stderr
