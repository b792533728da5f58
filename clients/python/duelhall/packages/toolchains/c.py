"""C and C++, built with gcc or g++."""

import posixpath
import re

from duelhall.packages.manifest import Manifest
from duelhall.packages.sources import (
    searchable_text,
    suffix_of,
    with_suffix,
)
from duelhall.packages.toolchains.commands import (
    EXECUTABLE,
    RUN_EXECUTABLE,
    Files,
    command,
    file_argument,
    files_matching,
    other_sources,
)

_CPP_SUFFIXES = (".cpp", ".cc", ".cxx")
SUFFIXES = (".c", *_CPP_SUFFIXES)

_MAIN = re.compile(r"(?:\b(?:int|int32_t|signed|void|auto)\s++|^)main\s*+\(", re.MULTILINE)
_INCLUDE = re.compile(r'#[ \t]*+include[ \t]*+"([^"\n]++)"')


def main_files(files: Files) -> list[str]:
    return files_matching(files, SUFFIXES, _MAIN)


def manifest(files: Files, main: str) -> Manifest:
    """Compile the main file with every source that has no main and is not included as text."""
    included = {
        posixpath.basename(name)
        for path in with_suffix(files, *SUFFIXES, ".h", ".hpp")
        for name in _INCLUDE.findall(searchable_text(files[path]))
    }
    mains = set(main_files(files))
    others = [path for path in other_sources(files, SUFFIXES, main) if path not in mains]
    sources = [main, *(path for path in others if posixpath.basename(path) not in included)]
    # A compiler takes the language from the suffix, and knows only the lower-case ones.
    copies = {path: path + suffix_of(path) for path in sources if not path.endswith(SUFFIXES)}
    compiler = ["g++", "-std=gnu++20"] if with_suffix(sources, *_CPP_SUFFIXES) else ["gcc"]
    folders = ["-I.", *(["-Iinclude"] if any(p.startswith("include/") for p in files) else [])]
    arguments = [file_argument(copies.get(path, path)) for path in sources]
    return Manifest(
        build=command(*compiler, "-O2", "-pthread", *folders, "-o", EXECUTABLE, *arguments, "-lm"),
        run=RUN_EXECUTABLE,
        added_files={copy: files[path] for path, copy in copies.items()},
    )
