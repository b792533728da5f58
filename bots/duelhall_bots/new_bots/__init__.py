"""Writes the files that the author of a new bot starts from, for `duelhall bot new`.

`template.py` is the Python bot, and `view_template.py` is the one for a game that cannot be
searched. `rule_script` makes the script, and `starters/` holds a program for each other language.
"""

import json
import re
from importlib.resources import files
from pathlib import Path

from duelhall import DuelhallError
from duelhall.packages import package_from_files
from duelhall_bots.new_bots.rule_script import starter_script
from duelhall_games import Game, UnknownGame, load_game

# The suffixes of each language's files, with the usual one first.
_SUFFIXES = {
    "python": (".py",),
    "rules": (".rules",),
    "c": (".c",),
    "c++": (".cpp", ".cc", ".cxx"),
    "go": (".go",),
    "java": (".java",),
    "javascript": (".js", ".mjs", ".cjs"),
    "rust": (".rs",),
}
_USUAL_SUFFIX = {suffix: suffixes[0] for suffixes in _SUFFIXES.values() for suffix in suffixes}

_MANIFEST = """\
# The games that the bot plays. Without this line, it is offered every game.
games = [{game}]

# Results are shown by version. Without this line, the version is a hash of the files.
# version = "1"
"""
_COMMANDS = """
# Without these lines, the commands are worked out from the source files in this folder.
# build = {build}
# run = {run}
"""


def write_bot(path: Path, game_id: str, language: str | None = None) -> Path:
    """Write a starter bot in the language that the suffix names, and return its path.

    A path without a suffix gets `.py`, or with a `language` becomes a folder with a `bot.toml`. An
    existing file is never replaced. Raises `DuelhallError`.
    """
    try:
        game = load_game(game_id)
    except UnknownGame as unknown:
        raise DuelhallError(str(unknown)) from None
    if language is not None:
        suffix = _suffix_of_language(language)
        if path.suffix.lower() not in _USUAL_SUFFIX:
            _write_folder(path, suffix, game)
            return path
        if _USUAL_SUFFIX[path.suffix.lower()] != suffix:
            raise DuelhallError(f"a {path.suffix} file is not {language}; name a folder instead")
    if path.is_dir():
        raise DuelhallError(f"{path} is a folder; name a file such as my-bot.py, or add --language")
    path = path if path.suffix else path.with_suffix(".py")
    if path.suffix.lower() not in _USUAL_SUFFIX:
        known = ", ".join(suffixes[0] for suffixes in _SUFFIXES.values())
        raise DuelhallError(f"there is no starter for {path.suffix} files; choose from: {known}")
    _write_new(path, _source(path.suffix.lower(), game))
    return path


def _suffix_of_language(language: str) -> str:
    """Return the usual suffix of a language, given its name or one of its suffixes."""
    name = language.lower().lstrip(".")
    if name in _SUFFIXES:
        return _SUFFIXES[name][0]
    if f".{name}" in _USUAL_SUFFIX:
        return _USUAL_SUFFIX[f".{name}"]
    raise DuelhallError(f"there is no starter in {language!r}; choose from: {', '.join(_SUFFIXES)}")


def _source(suffix: str, game: Game) -> str:
    if suffix == ".rules":
        return starter_script(game)
    if suffix == ".py":
        name = "template.py" if game.can_sample and game.has_evaluator else "view_template.py"
        template = (files(__name__) / name).read_text(encoding="utf-8")
        return template.replace('"arcomage"', json.dumps(game.id))
    text = (files(__name__) / "starters" / f"bot{_USUAL_SUFFIX[suffix]}").read_text("utf-8")
    if suffix == ".mjs":  # An ES module has no `require`.
        return re.sub(r"const (\{.*\}) = require\((.*)\);", r"import \1 from \2;", text)
    return text


def _write_folder(folder: Path, suffix: str, game: Game) -> None:
    """Write a source file and its `bot.toml`, unless the folder holds either already."""
    name, source = "Bot.java" if suffix == ".java" else f"bot{suffix}", _source(suffix, game)
    manifest = _MANIFEST.format(game=json.dumps(game.id))
    defaults = package_from_files(name, {name: source.encode()}).manifest
    if defaults.run:
        manifest += _COMMANDS.format(build=json.dumps(defaults.build), run=json.dumps(defaults.run))
    _write_new(folder / name, source)
    try:
        _write_new(folder / "bot.toml", manifest)
    except DuelhallError:
        (folder / name).unlink()
        raise


def _write_new(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError as taken:
        raise DuelhallError(f"{taken.filename} exists already; choose another name") from None
    except OSError as problem:
        raise DuelhallError(f"cannot write {path}: {problem.strerror}") from None
