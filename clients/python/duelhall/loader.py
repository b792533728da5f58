"""Loads a bot from a class, a file or a built-in name."""

import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from duelhall.bot import Bot
from duelhall.errors import BotError
from duelhall.files import read_limited
from duelhall_protocol.plugins import BOT_FILES, BOTS, plugins

if TYPE_CHECKING:
    from duelhall.packages import Build

BotSource: TypeAlias = Callable[[], Bot] | str
"""A class or a `partial` of one, a path, or a name in the `duelhall.bots` entry point."""

MAX_BYTES = 16 * 1024 * 1024

MODULE_NAME = "duelhall_bot_file"


class BotFile(NamedTuple):
    """A bot's file, with the content that it had when it was read."""

    path: Path
    code: bytes
    build: "Build | None" = None
    """The package whose entry it is, if it came in a folder or a zip."""


def snapshot_source(source: BotSource) -> BotSource | BotFile:
    """If `source` names a file, read it now, so that later edits reach none of the workers."""
    if not (isinstance(source, str) and _suffix(Path(source)) in _supported_suffixes()):
        return source
    try:
        return BotFile(
            Path(source), read_limited(Path(source), MAX_BYTES, "a bot's file", BotError)
        )
    except OSError as error:
        raise BotError(f"cannot read {source}: {error.strerror}") from None


def load_bot(source: BotSource | BotFile) -> Bot:
    """Return a new instance of the bot. Raise `BotError` if there is no such bot."""
    source = source if isinstance(source, BotFile) else snapshot_source(source)
    if isinstance(source, BotFile) and source.build and not source.path.suffix:
        source = source.path.name  # A package's entry may be a built-in bot.
    if isinstance(source, BotFile):
        for entry in plugins(BOT_FILES).select(name=_suffix(source.path)):
            bot: Bot = entry.load()(source.path, source.code)
            return bot
        return _load_class(source.path, source.code)()
    if not isinstance(source, str):
        return source()
    for entry in plugins(BOTS).select(name=source):
        cls: type[Bot] = entry.load()
        return cls()
    for suffix in _supported_suffixes():
        if Path(f"{source}.{suffix}").is_file():
            raise BotError(f"there is no bot {source!r}; did you mean {source}.{suffix}?")
    names = ", ".join(sorted(plugins(BOTS).names))
    files = ", ".join(f".{suffix}" for suffix in _supported_suffixes())
    raise BotError(
        f"there is no bot {source!r}; give a file ({files}), a program's source file, a folder, "
        f"a zip, or one of: {names}"
    )


def _suffix(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def _supported_suffixes() -> list[str]:
    return ["py", *sorted(plugins(BOT_FILES).names)]


def _load_class(path: Path, code: bytes) -> type[Bot]:
    """Run a Python file, and return the one most derived subclass of `Bot` that it defines."""
    # As when Python runs a script, it can import the files beside it.
    sys.path.append(str(path.resolve().parent))
    for name in [name for name in sys.modules if name.startswith(f"{MODULE_NAME}.")]:
        del sys.modules[name]  # They are the helpers of a bot that was loaded earlier.
    module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
    module.__file__ = str(path.resolve())
    # It also acts as its folder's package, so that `from . import helper` works.
    module.__package__, module.__path__ = MODULE_NAME, [str(path.resolve().parent)]
    exec(compile(code, module.__file__, "exec", dont_inherit=True), vars(module))
    defined = {
        cls
        for _, cls in inspect.getmembers(module, inspect.isclass)
        if issubclass(cls, Bot) and cls.__module__ == MODULE_NAME and not inspect.isabstract(cls)
    }
    bots = [cls for cls in defined if not defined.intersection(cls.__subclasses__())]
    if not bots:
        raise BotError(f"{path} defines no subclass of duelhall.Bot with a `choose` method")
    if len(bots) > 1:
        names = ", ".join(sorted(cls.__name__ for cls in bots))
        raise BotError(f"{path} defines several bots ({names}); keep one to a file")
    return bots[0]
