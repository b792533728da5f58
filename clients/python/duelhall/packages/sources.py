"""Sorts a package's files by what their paths say about them."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

_TEST = re.compile(
    r"(^|/)((?i:tests?|__tests__|benches|examples?)/|(?i:tests?[_.-]|conftest\.)|Test[A-Z])"
    r"|([_.-](tests?|spec)|[a-z]Tests?)\.\w+$"
)
_LIBRARY = re.compile(r"(^|/)(node_modules|site-packages)/")


def suffix_of(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def with_suffix(paths: Iterable[str], *suffixes: str) -> list[str]:
    return [path for path in paths if suffix_of(path) in suffixes]


def is_test(path: str) -> bool:
    """Return whether a file is named like a test or an example, or lies in a folder of them."""
    return _TEST.search(path) is not None


def is_library(path: str) -> bool:
    """Return whether a package manager put the file there."""
    return _LIBRARY.search(path) is not None
