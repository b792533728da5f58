"""Writes the file that the author of a new bot starts from, for `duelhall bot new`."""

import json
from importlib.resources import files
from pathlib import Path

from duelhall import DuelhallError
from duelhall_bots.rulebase.starter import starter_script
from duelhall_games import UnknownGame, load_game


def write_bot(path: Path, game_id: str) -> Path:
    """Write a starter bot of the kind that the suffix names, and return its path.

    A path without a suffix gets `.py`. An existing file is never replaced. Raises `DuelhallError`.
    """
    if path.is_dir():
        raise DuelhallError(f"{path} is a folder; name a file, such as my-bot.py")
    path = path if path.suffix else path.with_suffix(".py")
    try:
        game = load_game(game_id)
    except UnknownGame as unknown:
        raise DuelhallError(str(unknown)) from None
    if path.suffix.lower() == ".py":
        template = (files(__name__) / "template.py").read_text(encoding="utf-8")
        text = template.replace('"arcomage"', json.dumps(game.id))
    elif path.suffix.lower() == ".rules":
        text = starter_script(game)
    else:
        raise DuelhallError(f"a new bot is a .py or a .rules file, not {path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError as taken:
        raise DuelhallError(f"{taken.filename} exists already; choose another name") from None
    except OSError as problem:
        raise DuelhallError(f"cannot write {path}: {problem.strerror}") from None
    return path
