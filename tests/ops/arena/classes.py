"""Writes the submissions of a class."""

import io
import zipfile
from dataclasses import replace
from pathlib import Path

from duelhall_ops.arena.config import ArenaConfig

_BOT = """
import os, threading, time
from duelhall import Bot

{top}

class Mine(Bot):
    games = ("{game}",)

    def choose(self, turn):
        {first}
        return turn.legal[0]
"""


def bot(first="pass", top="", game="tic-tac-toe"):
    return _BOT.format(first=first, top=top, game=game)


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def config_for(source, **changes):
    config = ArenaConfig(
        source=source,
        out=Path("arena-results"),
        game=None,
        options={},
        format="round-robin",
        games=1,
        at_once=1,
        move_ms=100,
        memory_mb=1024,
        trusted=True,
        seed=None,
        yardsticks=[],
        roster=None,
    )
    return replace(config, **changes)
