"""Finds a bot by its name or its file."""

import inspect
import sys
from collections.abc import Callable
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, TypeAlias

from duelhall.bot import Bot
from duelhall.errors import BotError
from duelhall.files import read_within

BotSource: TypeAlias = Callable[[], Bot] | str
"""A class or a `partial` of one, a file, or a name in the `duelhall.bots` entry point."""

MAX_BYTES = 16 * 1024 * 1024

_GROUP = "duelhall.bots"

# Each entry is named after a suffix, and makes a bot from a file's path and bytes.
_FILE_GROUP = "duelhall.bot_files"

_MODULE = "duelhall_bot_file"


class BotFile(NamedTuple):
    path: Path
    code: bytes


def pinned(source: BotSource) -> BotSource | BotFile:
    """Reads a file now, so that all workers run the same code while its author edits it."""
    if not (isinstance(source, str) and _kind(Path(source)) in _file_kinds()):
        return source
    try:
        return BotFile(Path(source), read_within(Path(source), MAX_BYTES, "a bot's file", BotError))
    except OSError as problem:
        raise BotError(f"cannot read {source}: {problem.strerror}") from None


def load_bot(source: BotSource | BotFile) -> Bot:
    source = source if isinstance(source, BotFile) else pinned(source)
    if isinstance(source, BotFile):
        for entry in entry_points(group=_FILE_GROUP, name=_kind(source.path)):
            bot: Bot = entry.load()(*source)
            return bot
        return _class_in(*source)()
    if not isinstance(source, str):
        return source()
    for entry in entry_points(group=_GROUP, name=source):
        kind: type[Bot] = entry.load()
        return kind()
    for suffix in _file_kinds():
        if Path(f"{source}.{suffix}").is_file():
            raise BotError(f"there is no bot {source!r}; did you mean {source}.{suffix}?")
    names = ", ".join(sorted(entry_points(group=_GROUP).names))
    files = ", ".join(f".{suffix}" for suffix in _file_kinds())
    raise BotError(f"there is no bot {source!r}; give a file ({files}), or one of: {names}")


def name_of(source: BotSource) -> str:
    """What to give a command as its BOT."""
    if isinstance(source, str):
        return source
    kind = getattr(source, "func", source)
    return str(getattr(sys.modules[kind.__module__], "__file__", None) or kind.__name__)


def _kind(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def _file_kinds() -> list[str]:
    return ["py", *sorted(entry_points(group=_FILE_GROUP).names)]


def _class_in(path: Path, code: bytes) -> type[Bot]:
    # As when Python runs a script, it can import the files beside it.
    sys.path.append(str(path.resolve().parent))
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__ = str(path.resolve())
    exec(compile(code, module.__file__, "exec", dont_inherit=True), vars(module))
    own = {
        kind
        for _, kind in inspect.getmembers(module, inspect.isclass)
        if issubclass(kind, Bot) and kind.__module__ == _MODULE and not inspect.isabstract(kind)
    }
    bots = [kind for kind in own if not own.intersection(kind.__subclasses__())]
    if not bots:
        raise BotError(f"{path} defines no subclass of duelhall.Bot with a `choose` method")
    if len(bots) > 1:
        names = ", ".join(sorted(kind.__name__ for kind in bots))
        raise BotError(f"{path} defines several bots ({names}); keep one to a file")
    return bots[0]
