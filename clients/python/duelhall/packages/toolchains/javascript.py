"""JavaScript, run with Node.js."""

import posixpath
import re

from duelhall.packages.manifest import Manifest
from duelhall.packages.sources import (
    is_library,
    is_test,
    searchable_text,
    with_suffix,
)
from duelhall.packages.toolchains.commands import Files, command, file_argument, files_matching

SUFFIXES = (".js", ".mjs", ".cjs")

_IMPORT = re.compile(r"""\b(?:require|import|from)[\s(]*+["'](\.[^"'\n]*+)["']""")
_READS_INPUT = re.compile(r"stdin|readline|read(?:File)?Sync\(\s*+0")
_ES_MODULE = re.compile(r"^[ \t]*+(?:import\s++[\w{*]|import[{*]|export\s)", re.MULTILINE)


def main_files(files: Files) -> list[str]:
    """Return the scripts that no other imports, and that lead to reading standard input."""
    texts = {path: searchable_text(files[path]) for path in with_suffix(files, *SUFFIXES)}
    imports = {path: _imported_files(path, text, files) for path, text in texts.items()}
    imported = {file for path in texts if not is_test(path) for file in imports[path]}
    readers = {path for path, text in texts.items() if _READS_INPUT.search(text)}
    roots = [path for path in texts if path not in imported]
    if direct := [path for path in roots if path in readers or imports[path] & readers]:
        return direct
    return [path for path in roots if imports[path]] if readers else []


def manifest(files: Files, main: str) -> Manifest:
    """Check the syntax as the build, so that a mistake is reported before any match."""
    added = {}
    if "package.json" not in files:
        # Without one, Node asks the folders above the build what kind of module a .js file is.
        modules = [p for p in files_matching(files, (".js",), _ES_MODULE) if not is_library(p)]
        added["package.json"] = b'{"type": "%s"}\n' % (b"module" if modules else b"commonjs")
    return Manifest(
        build=command("node", "--check", file_argument(main)),
        run=command("node", file_argument(main)),
        added_files=added,
    )


def _imported_files(path: str, text: str, files: Files) -> set[str]:
    folder = posixpath.dirname(path)
    names = {posixpath.join(folder, name) for name in _IMPORT.findall(text)}
    found = {posixpath.normpath(name + end) for name in names for end in ("", ".js", "/index.js")}
    return {file for file in found if file in files and file != path}
