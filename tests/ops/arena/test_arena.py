"""`duelhall arena`, with submissions that misbehave in every way."""

import asyncio
import csv
import json
from contextlib import closing

import psutil
import pytest

from duelhall.worker import Worker
from duelhall_ops.arena.limits import Limits
from duelhall_ops.arena.runners import SubmissionPool, SubmissionRunner
from tests.support.commands import wait_until_ended
from tests.support.wire import Site, eventually

pytestmark = pytest.mark.slow

BOT = """
import os, threading
from duelhall import Bot

{top}

class Mine(Bot):
    games = ("{game}",)

    def choose(self, turn):
        {first}
        return turn.legal[0]
"""
ENUM = "from enum import StrEnum\nclass Games(StrEnum): OURS = 'tic-tac-toe'"


def bot(first="pass", top="", game="tic-tac-toe"):
    return BOT.format(first=first, top=top, game=game)


def write_submissions(folder, files):
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)


def test_whatever_one_submission_does_the_others_play_on(commands, tmp_path):
    faulty = {
        "raises.py": (bot("1 / 0"), "ZeroDivisionError"),
        "floods.py": (bot("while True: print('x' * 1_000_000)"), "File too large"),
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
    write_submissions(tmp_path / "class", texts | sound | {"_helper.py": "", ".DS_Store": ""})
    done = commands.run(
        "arena", "class", "--games", 1, "--memory-mb", 500, "--move-ms", 60_000, "--json"
    )
    assert done.returncode == 0, done.stderr

    rows = {row["file"]: row for row in json.loads(done.stdout)["standings"]}
    assert set(list(rows)[:4]) == set(sound) and len(rows) == 11
    assert all(rows[name]["faults"] == 0 and rows[name]["wins"] >= 4 for name in sound)
    for name, (_, cause) in (faulty | left_out).items():
        assert cause in rows[name]["note"] and (rows[name]["place"] is None) == (name in left_out)
    out = tmp_path / "arena-results"
    sheet = list(csv.DictReader((out / "standings.csv").read_text("utf-8-sig").splitlines()))
    assert "'=Zoë B.py" in [row["file"] for row in sheet]
    assert len((out / "games.csv").read_text().splitlines()) == 1 + 28
    assert len(commands.run("replay", out / "replays").stdout.splitlines()) == 28
    assert "thinking" in (out / "logs/Zoe-B.log").read_text()
    assert (out / "logs/floods.log").stat().st_size < 2**20
    assert "not empty" in commands.run("arena", "class").stderr


def test_a_submission_that_hangs_loses_each_game_and_the_others_play_on(commands, tmp_path):
    """It has a test of its own, so that nothing in the one above depends on a time limit."""
    files = {"a.py": bot(), "b.py": bot(), "hangs.py": bot("while True: pass")}
    write_submissions(tmp_path / "class", files)
    done = commands.run("arena", "class", "--games", 1, "--move-ms", 1500, "--json")
    assert done.returncode == 0, done.stderr
    *sound, last = json.loads(done.stdout)["standings"]
    assert (last["file"], last["place"], last["losses"]) == ("hangs.py", 3, 2)
    assert "no answer within the limit of 4 s" in last["note"]
    assert [row["faults"] for row in sound] == [0, 0]


async def test_ctrl_c_keeps_the_games_so_far_and_leaves_no_process(commands, tmp_path):
    write_submissions(tmp_path / "class", {"a.py": bot("print('moved')"), "b.py": bot()})
    arena = commands.start("arena", "class", "--format", "knockout", "--games", 1000)
    async with Site(await arena.wait_for_output(r"http://[\d.:]+")) as site:

        async def played():
            return (await site.get("/matches"))["matches"]

        await eventually(played)
    children = psutil.Process(arena.pid).children(recursive=True)
    arena.terminate()
    assert await arena.wait_for_exit() == 1 and "standings so far" in arena.output
    assert list((tmp_path / "arena-results/replays").iterdir())
    assert len(children) >= 2
    await wait_until_ended(children)


async def test_a_stop_that_comes_together_with_a_bot_s_answer_is_not_lost(tmp_path, monkeypatch):
    def answer_and_cancel(*_):
        loop = asyncio.get_running_loop()
        answer = loop.create_future()
        loop.call_soon(answer.set_result, "a1")
        loop.call_soon(loop.call_soon, call.cancel)
        return answer

    monkeypatch.setattr(Worker, "submit", answer_and_cancel)
    write_submissions(tmp_path / "class", {"a.py": bot()})
    pool = SubmissionPool(Limits(100, 1024), max_idle=1)
    with closing(SubmissionRunner(tmp_path / "class/a.py", tmp_path / "log", pool)) as runner:
        call = asyncio.ensure_future(runner.call(str))
        await asyncio.wait([call])
    assert call.cancelled()


async def test_what_cannot_be_played_is_refused_in_a_line(commands, tmp_path):
    write_submissions(tmp_path / "class", {"a.rules": ""})
    assert "takes 2 to 256" in await commands.fails("arena", "class")
    (tmp_path / "class/b.rules").write_text("")
    assert "chess" in await commands.fails("arena", "class", "--game", "chess")
    assert "do not say which game they play; give --game" in commands.run("arena", "class").stderr
    write_submissions(tmp_path / "split", {"a.py": bot(), "b.py": bot(game="checkers")})
    assert "play checkers as tic-tac-toe; give --game" in commands.run("arena", "split").stderr
    assert commands.run("arena", "class", "--game", "token-battle", "--games", 1).returncode == 0
