"""Writes bots as folders and zips. The programs are in Python, so they need no tool chain."""

import json
import shutil
import sys
import textwrap
from pathlib import Path

_PROGRAM = """\
import json, os, sys, time
moves = 0
for line in sys.stdin:
    state = json.loads(line)
    legal = state["legal"]
{on_state}
    if legal:
        moves += 1
{on_move}
"""

FIRST_MOVE = "print(legal[0], flush=True)"


def write_files(folder, files):
    for name, text in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
    return str(folder)


def write_program(folder, on_move=FIRST_MOVE, on_state="", **manifest):
    """Write a program. Its code sees `state`, `legal` and its number of `moves`, this one too."""
    code = _PROGRAM.format(
        on_state=textwrap.indent(textwrap.dedent(on_state), " " * 4),
        on_move=textwrap.indent(textwrap.dedent(on_move), " " * 8),
    )
    manifest["run"] = f'"{sys.executable}" -I -S main.py'
    toml = "".join(f"{key} = {json.dumps(value)}\n" for key, value in manifest.items())
    return write_files(folder, {"main.py": code, "bot.toml": toml})


def python_bot(body, head=""):
    """Return the source of a bot. The body of its `choose` begins at line 4."""
    start = (
        f"from duelhall import Bot, Choice; {head}\nclass Mine(Bot):\n def choose(self, turn):\n"
    )
    return start + textwrap.indent(textwrap.dedent(body).strip(), "  ") + "\n"


def zip_of(folder):
    """Replace a folder by a zip that wraps its files in it, and return the zip's path."""
    folder = Path(folder)
    shutil.make_archive(str(folder), "zip", folder.parent, folder.name)
    shutil.rmtree(folder)
    return f"{folder}.zip"
