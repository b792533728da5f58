"""Tells a folder that is one student's bot from a folder of submissions."""

import re
from collections.abc import Sequence
from pathlib import Path

from duelhall import BotError
from duelhall.packages.manifest import MANIFEST_NAME
from duelhall.packages.sources import is_test, suffix_of
from duelhall_ops.arena import bot_files
from duelhall_ops.arena.lms import find_uploads


def has_manifest(entries: Sequence[Path]) -> bool:
    return any(path.name == MANIFEST_NAME for path in entries)


def has_several_bots(entries: Sequence[Path]) -> bool:
    return sum(_is_bot(path) for path in entries if path.name != MANIFEST_NAME) > 1


def _is_bot(path: Path) -> bool:
    try:
        files = bot_files.read_entry(path, path.name)
    except BotError:
        return False
    return any(bot_files.is_bot(name, data) for name, data in files.items() if not is_test(name))


def is_one_bot(entries: Sequence[Path]) -> bool:
    """Whether the `entries` of a folder are the parts of one bot, and not one submission each.

    They are if one of them is a bot, and either it uses another or no other has code.
    """
    if find_uploads(entries) or any(bot_files.is_zip(path.name) for path in entries):
        return False
    try:
        contents = {path: bot_files.read_entry(path, path.name) for path in entries}
    except BotError:
        return False
    bots = [
        path
        for path, files in contents.items()
        if any(bot_files.is_bot(name, data) for name, data in files.items() if not is_test(name))
    ]
    used = {path for bot in bots for path in entries if _uses(contents[bot], path) and path != bot}
    if len(set(bots) - used) != 1:
        return False
    return bool(used) or not any(
        bot_files.is_code_or_zip(name) and not is_test(name) and suffix_of(name) != ".toml"
        for path in entries
        if path not in bots
        for name in contents[path]
    )


def _uses(files: bot_files.Files, path: Path) -> bool:
    """Whether a bot's source names another file or folder, as a path or in an import."""
    name, stem = (re.escape(text.encode(errors="replace")) for text in (path.name, path.stem))
    pattern = re.compile(
        rb"""(?m)["'/]%b["'/]|["']\./%b["']|^\s*(import|from|mod|use)\s+([\w, ]+,\s*)?%b\b"""
        % (name, stem, stem)
    )
    # Java and Go need no import for what lies in the same folder.
    if path.suffix in (".java", ".go") and any(each.endswith(path.suffix) for each in files):
        return not bot_files.is_bot(path.name, path.read_bytes())
    return any(pattern.search(data) for key, data in files.items() if bot_files.is_code_or_zip(key))
