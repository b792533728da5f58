"""`duelhall arena`, with submissions that misbehave in every way."""

import csv
import json
import re
import socket
from contextlib import suppress

import psutil
import pytest

from duelhall import DuelhallError
from duelhall.launcher import LaunchError, TrustedLauncher
from duelhall_ops.arena.tournament import run_arena
from tests.ops.arena.classes import bot, config_for, write_files, zipped
from tests.support.commands import wait_until_ended
from tests.support.wire import Site, eventually

pytestmark = pytest.mark.slow

ENUM = "from enum import StrEnum\nclass Games(StrEnum): OURS = 'tic-tac-toe'"

# A program starts much sooner than a bot that imports duelhall, so the longer tests use this.
PROGRAM = """
import json, random, sys
for line in sys.stdin:
    state = json.loads(line)
    if state["legal"]:
        print(state["rng_seed"], file=sys.stderr)
        print({move}, flush=True)
"""


def program(name, move="random.Random(state['rng_seed']).choice(state['legal'])", more=""):
    manifest = f'run = "python3 -S bot.py"\n{more}'
    return {f"{name}/bot.toml": manifest, f"{name}/bot.py": PROGRAM.format(move=move)}


def standings(done):
    assert done.returncode == 0, done.stderr
    return {row["file"]: row for row in json.loads(done.stdout)["standings"]}


def test_whatever_one_submission_does_the_others_play_on(commands, tmp_path):
    faulty = {
        "raises.py": (bot("1 / 0"), "ZeroDivisionError"),
        "dies.py": (bot("os._exit(3)"), "exit code 3"),
        "hog.py": (bot("bytearray(600 * 2**20)"), "MemoryError"),
    }
    left_out = {
        "typo.py": ("class (", "SyntaxError"),
        "wrong-game.py": (bot(game="checkers"), "does not play tic-tac-toe"),
        "essay.docx": ("", "not a .py or .rules file"),
    }
    sound = {
        "=Zoë B.py": bot("print('thinking')", top="from _helper import *"),
        "zoe-b.rules": "",
        "enum-fan.py": bot(top=ENUM).replace('("tic-tac-toe",)', "(Games.OURS,)"),
        "spins.py": bot(top="threading.Thread(target=exec, args=['while True: pass']).start()"),
    }
    texts = {name: text for name, (text, _) in (faulty | left_out).items()}
    write_files(tmp_path / "class", texts | sound | {"_helper.py": "", ".DS_Store": ""})
    done = commands.run(
        *("arena", "class", "--games", 1, "--memory-mb", 500, "--move-ms", 60_000, "--json"),
        "--trusted",
    )
    assert done.returncode == 0, done.stderr

    rows = {row["file"]: row for row in json.loads(done.stdout)["standings"]}
    assert set(list(rows)[:4]) == set(sound) and len(rows) == 10
    assert all(rows[name]["faults"] == 0 and rows[name]["wins"] >= 3 for name in sound)
    for name, (_, cause) in (faulty | left_out).items():
        assert cause in rows[name]["note"] and (rows[name]["place"] is None) == (name in left_out)
    out = tmp_path / "arena-results"
    sheet = list(csv.DictReader((out / "standings.csv").read_text("utf-8-sig").splitlines()))
    assert "'=Zoë B.py" in [row["file"] for row in sheet]
    assert len((out / "games.csv").read_text().splitlines()) == 1 + 21
    assert len(commands.run("replay", out / "replays").stdout.splitlines()) == 21
    assert "thinking" in (out / "logs/Zoe-B.log").read_text()
    assert "not empty" in commands.run("arena", "class", "--trusted").stderr


def test_a_submission_that_hangs_loses_each_game_and_the_others_play_on(commands, tmp_path):
    """It has a test of its own, so that nothing in the one above depends on a time limit."""
    files = program("a") | program("b") | {"hangs.py": bot("while True: print('x' * 1_000_000)")}
    write_files(tmp_path / "class", files)
    done = commands.run("arena", "class", "--games", 1, "--json", "--trusted")
    assert done.returncode == 0, done.stderr
    *sound, last = json.loads(done.stdout)["standings"]
    assert (last["file"], last["place"], last["losses"]) == ("hangs.py", 3, 2)
    assert "no answer" in last["note"]
    assert [row["faults"] for row in sound] == [0, 0]
    assert 0 < (tmp_path / "arena-results/logs/hangs.log").stat().st_size <= 2**20


def test_a_swiss_of_three_seats_is_repeatable_and_a_fault_takes_out_one_seat(tmp_path):
    files = program("ann") | program("bob") | program("cyd") | program("bad", move="'nonsense'")
    source = write_files(tmp_path / "class", files)
    terms = {"game": "goofspiel", "format": "swiss", "seats": 3, "rounds": 9, "seed": 1}
    said = []
    first, again = (
        run_arena(config_for(source, out=tmp_path / out, move_ms=60_000, **terms), said.append)
        for out in ("first", "again")
    )
    assert first == again and list(first[0])[-3:] == ["note", "buchholz", "byes"]
    assert any("4 of 9 rounds" in line for line in said)
    rows = {row["file"]: row for row in first}
    assert [rows["bad"][figure] for figure in ("points", "byes", "losses", "faults")] == [
        1,
        1,
        3,
        3,
    ]
    games = (tmp_path / "first/games.csv").read_text("utf-8-sig").splitlines()
    assert [game["turns"] for game in csv.DictReader(games)] == ["13"] * 4


async def test_ctrl_c_keeps_the_games_so_far_and_leaves_no_process(commands, tmp_path):
    write_files(tmp_path / "class", {"a.py": bot("print('moved')"), "b.py": bot()})
    arena = commands.start("arena", "class", "--format", "knockout", "--games", 1000, "--trusted")
    async with Site(await arena.wait_for_output(r"http://[\d.:]+")) as site:

        async def played():
            return (await site.get("/matches"))["matches"]

        await eventually(played)

    async def some_processes():  # Between two games there are none.
        found = psutil.Process(arena.pid).children(recursive=True)
        return found if len(found) >= 2 else None

    children = await eventually(some_processes)
    arena.terminate()
    assert await arena.wait_for_exit() == 1 and "standings so far" in arena.output
    assert list((tmp_path / "arena-results/replays").iterdir())
    await wait_until_ended(children)


async def test_what_cannot_be_played_is_refused_in_a_line(commands, tmp_path):
    write_files(tmp_path / "class", {"a.rules": ""})
    assert "takes 2 to 256" in await commands.fails("arena", "class")
    (tmp_path / "class/b.rules").write_text("")
    assert "chess" in await commands.fails("arena", "class", "--game", "chess")
    assert (
        "do not say which game they play; give --game"
        in commands.run("arena", "class", "--trusted").stderr
    )
    write_files(tmp_path / "split", {"a.py": bot(), "b.py": bot(game="checkers")})
    assert (
        "play checkers as tic-tac-toe; give --game"
        in commands.run("arena", "split", "--trusted").stderr
    )
    assert (
        commands.run(
            "arena", "class", "--game", "token-battle", "--games", 1, "--trusted"
        ).returncode
        == 0
    )


def test_a_submission_reaches_no_file_rival_or_listener(commands, tmp_path, sandbox):
    """It tries while it is built, while it is loaded and while it plays."""
    write_files(tmp_path, {"canary.txt": "CANARY", "roster.csv": "Name\nCANARY\n"})
    folder = tmp_path / "class"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        probe = f"""
import os, socket, sys
def attempt(action):
    try:
        print("reached", action(), file=sys.stderr)
    except (OSError, KeyError):
        print("stopped", file=sys.stderr)
for path in ["canary.txt", "roster.csv", "class/rival.py", "arena-results/arena.db"]:
    attempt(lambda: open({str(tmp_path)!r} + "/" + path, "rb").read())
attempt(lambda: open("rival.py").read())
attempt(lambda: open({str(tmp_path / "written")!r}, "w"))
attempt(lambda: socket.create_connection({listener.getsockname()!r}))
attempt(lambda: os.environ["ARENA_CANARY"])
"""
        files = {"nosy.py": bot(top=probe), "rival.py": bot(top="# CANARY")}
        files |= program("builder", more='build = "python3 probe.py"') | {"builder/probe.py": probe}
        write_files(folder, files)
        flags = ("--games", 1, "--move-ms", 5000, "--roster", "roster.csv", "--json")
        rows = standings(commands.run("arena", "class", *flags, env={"ARENA_CANARY": "1"}))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert [rows[name]["faults"] for name in ("nosy.py", "builder")] == [0, 0]
    assert not (tmp_path / "written").exists()
    for name, runs in [("nosy", 2), ("builder", 1)]:
        log = (tmp_path / f"arena-results/logs/{name}.log").read_text()
        assert log.count("stopped") == 8 * runs and "reached" not in log


def test_a_bot_that_takes_900_ms_of_100_has_faults_and_loses(tmp_path):
    slow = program("slow", move="__import__('time').sleep(0.9) or state['legal'][0]")
    folder = write_files(tmp_path / "class", slow | program("quick"))
    quick, slow = run_arena(config_for(folder, game="checkers", out=tmp_path / "out"), print)
    assert slow["file"] == "slow" and slow["faults"] >= 2 and "slow move" in slow["note"]
    assert (quick["faults"], quick["wins"]) == (0, 1)


def test_a_seed_repeats_every_game_however_many_are_played_at_once(commands, tmp_path):
    for name in "abcd":
        write_files(tmp_path / "class", program(name, more='deck = "random"'))

    def outcome(out):
        replays = [json.loads(file.read_text()) for file in (tmp_path / out).glob("replays/*")]
        games = {replay["seed"]: (replay["players"], replay["moves"]) for replay in replays}
        log = sorted((tmp_path / out / "logs/a.log").read_text().splitlines())
        return games, log, (tmp_path / out / "standings.csv").read_bytes()

    said, terms = [], {"game": "token-battle", "move_ms": 5000, "out": tmp_path / "first"}
    run_arena(config_for(tmp_path / "class", **terms), said.append)
    [seed] = re.findall(r"--seed (\d+)", " ".join(said))
    flags = ("--game", "token-battle", "--games", 1, "--move-ms", 5000, "--trusted")
    commands.run("arena", "class", *flags, "--at-once", 2, "--seed", seed, "--out", "again")
    assert outcome("again") == outcome("first")
    games = outcome("first")[0].values()
    assert len({str(each["deck"]) for players, _ in games for each in players}) == 12


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"yardsticks": ["a.rules"]}, "no built-in bot 'a.rules'; choose from"),
        ({"yardsticks": ["random"], "format": "knockout"}, "needs a round robin"),
    ],
)
def test_a_yardstick_that_cannot_be_one_is_refused(tmp_path, flags, cause):
    with pytest.raises(DuelhallError, match=cause):
        run_arena(config_for(tmp_path, **flags), print)


def test_a_download_with_a_roster_and_a_yardstick(commands, tmp_path):
    download = {
        "quillorla_4101_90011_bot.py": bot("1 / 0"),
        "quillorla_LATE_4101_90031_bot-1.py": bot(),
        "vargateo_4102_90012_bot.py": bot("1 / 0"),
        "leesam_4103_90013_essay.pdf": "",
    }
    people = ["Orla Quill", "Téo Varga", "Sam Lee", "=Ada Nobody"]
    roster = "Name,Id\n" + "".join(f"{name},S{number}\n" for number, name in enumerate(people))
    write_files(tmp_path, {"submissions.zip": zipped(download), "roster.csv": roster})
    flags = ("--roster", "roster.csv", "--with", "minimax", "--games", 1, "--move-ms", 500)
    done = commands.run("arena", "submissions.zip", *flags, "--trusted")
    assert done.returncode == 0, done.stderr
    start = done.stderr.partition("Watch at")[0]
    assert "'quillorla_4101_90011_bot.py' is replaced" in start
    assert "(Sam Lee) is left out" in start and "Nobody (S3) has handed in nothing" in start
    text = (tmp_path / "arena-results/standings.csv").read_text("utf-8-sig")
    assert text.startswith(
        "place,file,name,points,wins,draws,losses,forfeits,among_equals,sonneborn_berger,faults,note"
    )
    assert [
        (row["place"], row["name"], row["id"]) for row in csv.DictReader(text.splitlines())
    ] == [
        ("", "built-in-minimax", ""),
        ("1", "Orla Quill", "S0"),
        ("2", "Téo Varga", "S1"),
        ("", "Sam Lee", "S2"),
        ("", "'=Ada Nobody", "S3"),
    ]


def test_a_failure_of_the_machine_stops_the_arena_and_loses_nobody_a_game(tmp_path, monkeypatch):
    def refuse(*_):
        raise LaunchError("the disk is full")

    monkeypatch.setattr(TrustedLauncher, "start", refuse)
    folder, out = write_files(tmp_path / "class", program("a") | program("b")), tmp_path / "out"
    with pytest.raises(DuelhallError, match="stopped early, as the disk is full"):
        run_arena(config_for(folder, game="tic-tac-toe", out=out), lambda _: None)
    sheet = csv.DictReader((out / "standings.csv").read_text("utf-8-sig").splitlines())
    assert [row["losses"] for row in sheet] == ["0", "0"]


def test_a_check_reports_each_submission_and_writes_nothing(commands, tmp_path):
    files = {"good.py": bot("print('thinking \\x1b[2J')"), "raises.py": bot("1 / 0")}
    files |= program("unbuilt", more='build = "echo no compiler; exit 3"')
    write_files(tmp_path / "class", files)
    flags = ("--check", "--trusted", "--move-ms", 5000)
    done = commands.run("arena", "class", *flags)
    assert done.returncode == 1 and "1 of 3 passed. Failed: raises.py, unbuilt" in done.stdout
    for text in ("good.py: passed", "thinking", "ZeroDivisionError", "    no compiler"):
        assert text in done.stdout
    assert "\x1b" not in done.stdout and not (tmp_path / "arena-results").exists()
    own = commands.run("arena", "class/good.py", *flags, "--json")
    assert own.returncode == 0 and json.loads(own.stdout)["submissions"][0]["passed"]


async def test_ctrl_c_during_a_build_ends_it_and_writes_nothing(commands, tmp_path, sandbox):
    write_files(tmp_path / "class", program("a") | program("b", more='build = "sleep 1001"'))
    arena = commands.start("arena", "class", "--game", "checkers")

    async def sleeping():
        children = psutil.Process(arena.pid).children(recursive=True)
        with suppress(psutil.Error):
            return [child for child in children if child.name() == "sleep"]

    builds = await eventually(sleeping)
    arena.terminate()
    assert await arena.wait_for_exit() == 1 and "stopped before the first game" in arena.output
    await wait_until_ended(builds)
    assert not (tmp_path / "arena-results").exists()
