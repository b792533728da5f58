import asyncio
import csv
import json
from contextlib import closing

import psutil
import pytest

from duelhall.worker import Worker
from duelhall_ops.arena.limits import Limits
from duelhall_ops.arena.runners import SubmissionPool, SubmissionRunner
from tests.support.wire import PATIENCE, Site, eventually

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


def hand_in(folder, files):
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)


def test_whatever_one_submission_does_the_others_play_on(commands, tmp_path):
    troubles = {
        "raises.py": (bot("1 / 0"), "ZeroDivisionError"),
        "hangs.py": (bot("while True: pass"), "no answer within"),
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
    texts = {name: text for name, (text, _) in (troubles | left_out).items()}
    hand_in(tmp_path / "class", texts | sound | {"_helper.py": "", ".DS_Store": ""})
    done = commands.run(
        "arena", "class", "--games", 1, "--memory-mb", 500, "--move-ms", 300, "--json"
    )
    assert done.returncode == 0, done.stderr

    rows = {row["file"]: row for row in json.loads(done.stdout)["standings"]}
    assert set(list(rows)[:4]) == set(sound) and len(rows) == 12
    assert all(rows[name]["faults"] == 0 and rows[name]["wins"] >= 5 for name in sound)
    for name, (_, cause) in (troubles | left_out).items():
        assert cause in rows[name]["note"] and (rows[name]["place"] is None) == (name in left_out)
    out = tmp_path / "arena-results"
    sheet = list(csv.DictReader((out / "standings.csv").read_text("utf-8-sig").splitlines()))
    assert "'=Zoë B.py" in [row["file"] for row in sheet]
    assert len((out / "games.csv").read_text().splitlines()) == 1 + 36
    assert len(commands.run("replay", out / "replays").stdout.splitlines()) == 36
    assert "thinking" in (out / "logs/Zoe-B.log").read_text()
    assert (out / "logs/floods.log").stat().st_size < 2**20
    assert "not empty" in commands.run("arena", "class").stderr


async def test_ctrl_c_keeps_the_games_so_far_and_leaves_no_process(commands, tmp_path):
    hand_in(tmp_path / "class", {"a.py": bot("print('moved')"), "b.py": bot()})
    arena = commands.start("arena", "class", "--format", "knockout", "--games", 1000)
    async with Site(await arena.says(r"http://[\d.:]+")) as site:

        async def played():
            return (await site.get("/matches"))["matches"]

        await eventually(played)
    children = psutil.Process(arena.pid).children(recursive=True)
    arena.terminate()
    assert await arena.ends() == 1 and "standings so far" in arena.output
    assert list((tmp_path / "arena-results/replays").iterdir())
    _, alive = psutil.wait_procs(children, timeout=PATIENCE)
    assert len(children) >= 2 and [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []


async def test_a_stop_that_comes_together_with_a_bot_s_answer_is_not_lost(tmp_path, monkeypatch):
    def answer_and_cancel(*_):
        loop = asyncio.get_running_loop()
        answer = loop.create_future()
        loop.call_soon(answer.set_result, "a1")
        loop.call_soon(loop.call_soon, call.cancel)
        return answer

    monkeypatch.setattr(Worker, "submit", answer_and_cancel)
    hand_in(tmp_path / "class", {"a.py": bot()})
    pool = SubmissionPool(Limits(100, 1024), max_idle=1)
    with closing(SubmissionRunner(tmp_path / "class/a.py", tmp_path / "log", pool)) as runner:
        call = asyncio.ensure_future(runner.call(str))
        await asyncio.wait([call])
    assert call.cancelled()


async def test_what_cannot_be_played_is_refused_in_a_line(commands, tmp_path):
    hand_in(tmp_path / "class", {"a.rules": ""})
    assert "takes 2 to 256" in await commands.fails("arena", "class")
    (tmp_path / "class/b.rules").write_text("")
    assert "chess" in await commands.fails("arena", "class", "--game", "chess")
    assert "do not say which game they play; give --game" in commands.run("arena", "class").stderr
    hand_in(tmp_path / "split", {"a.py": bot(), "b.py": bot(game="checkers")})
    assert "play checkers as tic-tac-toe; give --game" in commands.run("arena", "split").stderr
    assert commands.run("arena", "class", "--game", "token-battle", "--games", 1).returncode == 0
