"""Finds the line of a bot author's code that caused a fault, as "FILE, line N"."""

import inspect
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from types import FrameType

_DUELHALL_PACKAGES = {
    "duelhall",
    "duelhall_bots",
    "duelhall_games",
    "duelhall_lab",
    "duelhall_protocol",
}
LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


def where_raised(error: BaseException) -> str:
    """Return the author's deepest line in an exception's traceback."""
    return author_line(reversed(list(traceback.walk_tb(error.__traceback__))))


def author_line(innermost_first: Iterable[tuple[FrameType, int]]) -> str:
    """Return the deepest line of a stack that is not in Python, Duelhall or an installed library.

    For a bot that is itself installed, return the outermost installed line. It may be empty.
    """
    installed = ""
    for frame, line in innermost_first:
        file = frame.f_code.co_filename
        if _is_duelhall_module(frame.f_globals.get("__name__")) or not file.lower().endswith(".py"):
            continue
        if LIBRARY_FOLDERS.intersection(Path(file).parts):
            installed = f"{file}, line {line}"
        elif not Path(file).is_relative_to(sysconfig.get_path("stdlib")):
            return f"{file}, line {line}"
    return installed


class ReturnLine:
    """Tells which `return` a function left by, without slowing it or running it twice.

    A frame remembers its last line for as long as it is held. So a profile hook takes hold of
    the function's frame, and then removes itself.
    """

    def __init__(self, function: Callable[..., object]) -> None:
        self._frame: FrameType | None = None
        self._code = None
        if not _is_duelhall_module(getattr(function, "__module__", None)):
            self._code = getattr(inspect.unwrap(function), "__code__", None)

    def __enter__(self) -> None:
        if self._code and sys.getprofile() is None:
            sys.setprofile(self._hook)

    def __exit__(self, *_: object) -> None:
        if sys.getprofile() == self._hook:
            sys.setprofile(None)

    def __str__(self) -> str:
        return author_line([(self._frame, self._frame.f_lineno)] if self._frame else [])

    def _hook(self, frame: FrameType, event: str, argument: object) -> None:
        if frame.f_code is self._code:
            self._frame = frame
            sys.setprofile(None)


def _is_duelhall_module(module: object) -> bool:
    return str(module).partition(".")[0] in _DUELHALL_PACKAGES
