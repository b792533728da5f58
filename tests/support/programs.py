"""Small programs written in Python, and positions to ask them about."""

import shlex
import sys
from textwrap import dedent

from duelhall.packages import Build, package_from_files
from duelhall.positions import Position

PRELUDE = """\
import json, os, sys, time

def states():
    return map(json.loads, sys.stdin)

def turns():
    return (state for state in states() if state["legal"])

def say(line):
    print(line, flush=True)

def think(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass

"""


def python_build(folder, code):
    """Return a build whose program is `code`, after `PRELUDE`."""
    run = f"exec {shlex.quote(sys.executable)} -S main.py"
    files = {"main.py": (PRELUDE + dedent(code)).encode(), "bot.toml": f"run = {run!r}".encode()}
    return plain_build(folder, files)


def plain_build(folder, files):
    """Return the build of files that need no building."""
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return Build(package_from_files("bot", files), folder, "")


def state(turn=0, legal=("a1", "b2"), **fields):
    header = {"type": "state", "match": "m", "game": "tic-tac-toe", "players": ["x", "o"]}
    header |= {"options": {}, "rules": "hash", "seat": 0, "to_move": 0, "view": {}, "clocks": None}
    return header | {"turn": turn, "seq": turn, "legal": list(legal), "result": None} | fields


def position(turn=0, budget=0.1, **fields):
    return Position(state(turn, **fields), {"game": "tic-tac-toe"}, None, turn, budget)
