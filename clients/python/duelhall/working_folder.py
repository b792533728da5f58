"""Decides whether a lone Python file runs in its own folder, by reading its source.

It does so only if that can do nothing but help: it names a file that is there and not in the
current folder, and names none that is only in the current folder.
"""

import ast
import glob
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from duelhall.packages.dependencies import imported_files

# Their argument is appended to another path.
_JOINING_METHODS = {"joinpath", "with_name", "glob", "rglob"}


def folder_for_lone_file(path: Path, code: bytes) -> Path | None:
    """Return the folder in which the bot's relative paths lead to its data, or None to stay."""
    here = Path.cwd()
    if path.suffix.lower() != ".py":
        return None
    sources = [code]
    with suppress(OSError):
        sources += [file.read_bytes() for file in imported_files(path, code)]
    patterns = {pattern for source in sources for pattern in _path_patterns(source)}
    relative = {pattern for pattern in patterns if not os.path.isabs(pattern)}  # noqa: PTH117
    found_here = _matching(relative, here)
    # A trained bot names the folder that it came from by its absolute path.
    named = sorted(Path(each) for each in patterns - relative if os.path.isdir(each))  # noqa: PTH112
    for folder in [path.resolve().parent, *named]:
        if _matching(relative, folder) > found_here:
            return folder
    return None


def _matching(patterns: set[str], folder: Path) -> set[str]:
    """Return the patterns that match something in a folder."""
    return {pattern for pattern in patterns if any(glob.iglob(pattern, root_dir=folder))}  # noqa: PTH207


def _path_patterns(source: bytes) -> Iterator[str]:
    """Yield a glob pattern for each string that the code might open as it is."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return  # Loading the bot reports the mistake, with its line.
    nodes = list(ast.walk(tree))
    # Code that knows its own path may append any string to it, so only an argument counts there.
    knows_own_path = any(isinstance(node, ast.Name) and node.id == "__file__" for node in nodes)
    for parent in nodes:
        for node in _possible_paths(parent, only_arguments=knows_own_path):
            if pattern := _pattern(node):
                yield pattern


def _possible_paths(parent: ast.AST, only_arguments: bool) -> list[ast.expr | None]:
    """Return the children of a node that could be a whole path, or the start of one."""
    if isinstance(parent, ast.Call):
        function = parent.func
        is_joining = isinstance(function, ast.Attribute) and function.attr in _JOINING_METHODS
        if is_joining and ast.unparse(function) != "glob.glob":
            return []
        return [*parent.args[:1], *(keyword.value for keyword in parent.keywords)]
    if only_arguments:
        return []
    if isinstance(parent, ast.BinOp):
        return [parent.left]
    if isinstance(parent, ast.Assign | ast.AnnAssign | ast.Return):
        return [parent.value]
    if isinstance(parent, ast.List | ast.Tuple):
        return [*parent.elts]
    if isinstance(parent, ast.Dict):
        return [*parent.values]
    if isinstance(parent, ast.arguments):
        return [*parent.defaults, *parent.kw_defaults]
    return []


def _pattern(node: ast.expr | None) -> str | None:
    """Return the pattern of a string or an f-string that begins with a name."""
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    texts = [part.value if isinstance(part, ast.Constant) else None for part in parts]
    # Alone, dots and slashes are far more often punctuation.
    if not (texts and isinstance(texts[0], str) and texts[0].strip("./\\*")):
        return None
    pattern = "".join(text if isinstance(text, str) else "*" for text in texts)
    return None if "\0" in pattern or "\n" in pattern else pattern
