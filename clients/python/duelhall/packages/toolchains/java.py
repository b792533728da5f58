"""Java, built with javac."""

import os
import re
from codecs import BOM_UTF8
from pathlib import PurePosixPath
from typing import NamedTuple

from duelhall.packages.manifest import Manifest
from duelhall.packages.sources import (
    code_of,
    with_suffix,
)
from duelhall.packages.toolchains.commands import (
    Files,
    command,
    file_argument,
    files_matching,
    other_sources,
)

SUFFIXES = (".java",)

_MAIN = re.compile(r"\bvoid\s++main\s*+\(")
_PACKAGE = re.compile(r"\bpackage\s++([\w.]++)\s*+;")
_TOKEN = re.compile(r"[{};]|[\w$.]++")

_CLASSES_FOLDER = "duelhall-classes"
_COPIES_FOLDER = "duelhall-sources"


class _Outline(NamedTuple):
    public_class: str | None
    main_class: str | None
    """The class that has the main method, by the full name that `java` takes."""


def main_files(files: Files) -> list[str]:
    return files_matching(files, SUFFIXES, _MAIN)


def manifest(files: Files, main: str) -> Manifest:
    """Compile all the sources, and run the class that has the main method."""
    paths = [main, *other_sources(files, SUFFIXES, main)]
    outlines = {path: _outline(code_of(files[path])) for path in paths}
    main_class = outlines[main].main_class or PurePosixPath(main).stem
    sources = dict(
        _as_javac_wants(path, files[path], outline.public_class)
        for path, outline in outlines.items()
        # Another file with the same main class is an older copy.
        if path == main or outline.main_class != main_class
    )
    class_path = os.pathsep.join([_CLASSES_FOLDER, ".", *with_suffix(files, ".jar")])
    options = ["-encoding", "UTF-8", "-proc:none", "-cp", class_path, "-d", _CLASSES_FOLDER]
    return Manifest(
        build=command("javac", *options, *map(file_argument, sources)),
        run=command("java", "-Dfile.encoding=UTF-8", "-cp", class_path, main_class),
        added_files={path: content for path, content in sources.items() if path not in files},
    )


def _as_javac_wants(path: str, content: bytes, public_class: str | None) -> tuple[str, bytes]:
    """Return a source, or a copy named after its public class and with no byte order mark."""
    file = PurePosixPath(path)
    # In some locales javac cannot open a file whose name is not ASCII.
    name = f"{public_class or file.stem.encode('ascii', 'xmlcharrefreplace').decode()}.java"
    if name == file.name and not content.startswith(BOM_UTF8):
        return path, content
    return f"{_COPIES_FOLDER}/{file.with_name(name)}", content.removeprefix(BOM_UTF8)


def _outline(code: str) -> _Outline:
    public = main = declared = None
    enclosing: list[str | None] = []
    previous, is_public = "", False
    for token in _TOKEN.findall(code):
        if token in ("{", "}", ";"):
            if token == "{":
                enclosing.append(declared)
            elif token == "}" and enclosing:
                enclosing.pop()
            declared, is_public = None, False
        elif previous in ("class", "interface", "enum", "record"):
            declared = token
            public = public or (token if is_public and not enclosing else None)
        elif (previous, token) == ("void", "main") and (main is None or enclosing == [public]):
            main = "$".join(filter(None, enclosing))
        is_public, previous = is_public or token == "public", token
    package = _PACKAGE.search(code)
    return _Outline(public, f"{package[1]}.{main}" if package and main else main)
