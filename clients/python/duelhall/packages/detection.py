"""Works out a package's manifest, from `bot.toml` and the one bot that its files plainly hold."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from duelhall.errors import BotError
from duelhall.packages.manifest import MANIFEST_NAME, Manifest, is_parameter_file, parse_manifest
from duelhall.packages.python_bots import python_bot_files
from duelhall.packages.sources import is_library, is_test, suffix_of, with_suffix
from duelhall.packages.toolchains import SOURCE_SUFFIXES, default_manifest, main_files
from duelhall_protocol.bot_archives import clean_paths
from duelhall_protocol.plugins import BOTS, plugins

BOT_SUFFIXES = (".py", ".rules", ".toml")
"""The files that Duelhall loads itself, as opposed to the sources of a program."""

_MAX_COMPARED_BOTS = 20


def manifest_for(files: Mapping[str, bytes], entry: str | None = None) -> Manifest:
    """Return the manifest of these files. `entry` overrides `bot.toml`. Raises `BotError`."""
    written = Manifest(entry=entry) if entry else _written_manifest(files)
    if written.run or (written.entry and _is_builtin(written.entry)):
        return written
    main = _check_entry(files, written.entry) if written.entry else _find_bot(files)
    if suffix_of(main) in BOT_SUFFIXES:
        return replace(written, entry=main)
    if written.build:
        raise BotError(
            f"{MANIFEST_NAME} has `build` but no `run`; add the command that starts the bot, "
            'as in run = "./bot"'
        )
    default = default_manifest(files, main)
    return replace(default, games=written.games, version=written.version, deck=written.deck)


def is_bot_file(name: str, content: bytes) -> bool:
    """Return whether a file is a bot by itself, even a broken one, and not a helper or data."""
    try:
        return bool(_bot_files({name: content}))
    except BotError:
        return True


def _written_manifest(files: Mapping[str, bytes]) -> Manifest:
    if MANIFEST_NAME in files:
        content = files[MANIFEST_NAME]
        return Manifest() if is_parameter_file(content) else parse_manifest(content)
    for path, content in files.items():
        # Windows ignores case and hides a final ".txt", so the author may see nothing wrong.
        if path.lower().removesuffix(".txt") == MANIFEST_NAME and not is_parameter_file(content):
            raise BotError(f"rename {path!r} to {MANIFEST_NAME}")
    return Manifest()


def _is_builtin(name: str) -> bool:
    return "." not in name and name in plugins(BOTS).names


def _check_entry(files: Mapping[str, bytes], entry: str) -> str:
    [path] = clean_paths([(entry, None)])
    if path not in files:
        raise BotError(f"the entry {entry[:100]!r} is not a file in the package")
    if path == MANIFEST_NAME and not is_parameter_file(files[path]):
        raise BotError(f"{MANIFEST_NAME} cannot be its own entry")
    if suffix_of(path) not in (*BOT_SUFFIXES, *SOURCE_SUFFIXES):
        kinds = ", ".join((*BOT_SUFFIXES, *SOURCE_SUFFIXES))
        raise BotError(f"the entry {path!r} must end in {kinds}; start anything else with `run`")
    return path


def _find_bot(files: Mapping[str, bytes]) -> str:
    """Return the path of the one bot. Raise `BotError` if there is none, or there are several."""
    own = {path: content for path, content in files.items() if not is_library(path)}
    bots = _bot_files(own)
    if all("/" in path for path in bots):
        _refuse_nested_manifest(own)
    if not bots:
        return _only_source(own)
    bots = _prefer(bots, lambda path: not is_test(path))
    if len(bots) <= _MAX_COMPARED_BOTS:
        code = [path for path in bots if suffix_of(path) not in (".rules", ".toml")]
        bots = _prefer(bots, lambda path: path in code or not _is_named_by(path, code, own))
    bots = _prefer(bots, lambda path: "/" not in path or path.startswith("src/"))
    if len(bots) > 1:
        raise BotError(
            f"it holds several bots ({_list(bots)}); keep one, or name it in a {MANIFEST_NAME}, "
            f"as in entry = {min(bots)!r}"
        )
    return bots[0]


def _refuse_nested_manifest(files: Mapping[str, bytes]) -> None:
    nested = [path for path in files if path.endswith(f"/{MANIFEST_NAME}")]
    if nested := [path for path in nested if not is_parameter_file(files[path])]:
        raise BotError(
            f"{MANIFEST_NAME} must be at the top of the package, but there is only "
            f"{_list(nested)}; give the folder that holds it"
        )


def _only_source(files: Mapping[str, bytes]) -> str:
    """Return the one source in files with no evident bot, for its compiler or loader to judge."""
    sources = with_suffix(files, ".py", *SOURCE_SUFFIXES)
    if len(sources) == 1 and (suffix_of(sources[0]) != ".py" or b"duelhall" in files[sources[0]]):
        return sources[0]
    raise BotError(_describe_no_bot(files))


def _bot_files(files: Mapping[str, bytes]) -> list[str]:
    scripts = with_suffix(files, ".rules")
    parameters = [path for path in with_suffix(files, ".toml") if is_parameter_file(files[path])]
    return [*python_bot_files(files), *scripts, *parameters, *main_files(files)]


def _prefer(paths: list[str], is_preferred: Callable[[str], bool]) -> list[str]:
    return [path for path in paths if is_preferred(path)] or paths


def _is_named_by(path: str, sources: list[str], files: Mapping[str, bytes]) -> bool:
    """Return whether a string in one of the sources ends in this file's name."""
    pattern = re.compile(re.escape(PurePosixPath(path).name.encode()) + b"[\"']")
    return any(pattern.search(files[source]) for source in sources)


def _describe_no_bot(files: Mapping[str, bytes]) -> str:
    advice = f"add a {MANIFEST_NAME} whose `run` is the command that starts it"
    if not files:
        return "it holds no files, apart from any that are hidden or generated"
    if python := with_suffix(files, ".py"):
        return (
            f"no Python file in it ({_list(python)}) defines a subclass of duelhall.Bot; "
            f"if the bot reads standard input itself, {advice}"
        )
    if sources := with_suffix(files, *SOURCE_SUFFIXES):
        return f"none of its sources ({_list(sources)}) has a main function or reads its input"
    if archives := with_suffix(files, ".zip"):
        return f"it holds no bot, but another zip ({_list(archives)}); give that zip instead"
    kinds = ", ".join((".py", ".rules", *SOURCE_SUFFIXES))
    return (
        f"it holds no bot: none of its files ({_list(list(files))}) ends in {kinds}; "
        f"for a program in another language, {advice}"
    )


def _list(paths: list[str]) -> str:
    more = f" and {len(paths) - 5} more" if len(paths) > 5 else ""
    return ", ".join(sorted(paths)[:5]) + more
