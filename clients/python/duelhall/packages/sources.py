"""Sorts a package's files by their paths, and reads their text."""

import codecs
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

_TEST = re.compile(
    r"^(examples?|benches)/|(^|/)((?i:tests?[/_.-]|__tests__/|conftest\.)|Test[A-Z])"
    r"|([_.-](tests?|spec)|[a-z]Tests?)\.\w+$"
)
_LIBRARY = re.compile(r"(^|/)(node_modules|site-packages)/")
_COMMENT_OR_STRING = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|'(?:\\.|[^\\'\n])'|"[^\\"\n]*(?:\\.[^\\"\n]*)*"?""", re.DOTALL
)

_MAX_SEARCHED_BYTES = 2**20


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


def is_utf16(content: bytes) -> bool:
    """Return whether a file is UTF-16, which is what `>` writes in Windows PowerShell."""
    return content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def searchable_text(content: bytes) -> str:
    """Return a source's text, or the two ends of a huge one, whose middle is likely to be data."""
    if len(content) > _MAX_SEARCHED_BYTES:
        half = _MAX_SEARCHED_BYTES // 2
        content = content[:half] + b"\n\n" + content[-half:]
    return content.decode("utf-16" if is_utf16(content) else "utf-8-sig", errors="replace")


def code_of(content: bytes) -> str:
    """Return the searchable text of a source in C's syntax, without its comments and strings."""
    return _COMMENT_OR_STRING.sub(" ", searchable_text(content))
