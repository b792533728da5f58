"""The default commands that build and run a program, for each language that has them.

Sources are only searched with patterns, to tell which file has the main function. The patterns
take linear time, since anyone may have written the text.
"""

import os
import re
import shlex
import subprocess
import tomllib
from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple, TypeAlias

from duelhall.errors import BotError
from duelhall.packages.manifest import MANIFEST_NAME, Manifest
from duelhall.packages.sources import is_library, is_test, suffix_of, with_suffix

Files: TypeAlias = Mapping[str, bytes]

_C = (".c",)
_CPP = (".cpp", ".cc", ".cxx")
_JAVASCRIPT = (".js", ".mjs", ".cjs")

# These names are unlikely to be those of the package's own files.
_EXECUTABLE = "duelhall-bot.exe" if os.name == "nt" else "duelhall-bot"
_CLASSES = "duelhall-classes"

_COMMENT_OR_STRING = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|'(?:\\.|[^\\'\n])'|"(?:\\.|[^\\"\n])*+"?""", re.DOTALL
)
_C_MAIN = re.compile(r"(?:\b(?:int|int32_t|signed|void|auto)\s++|^)main\s*+\(", re.MULTILINE)
_C_INCLUDE = re.compile(r'#[ \t]*+include[ \t]*+"([^"\n]++)"')
_JAVA_PACKAGE = re.compile(r"\bpackage\s++([\w.]++)\s*+;")
_JAVA_MAIN = re.compile(r"\bvoid\s++main\s*+\(")
_JAVA_TOKEN = re.compile(r"[{};]|[\w$.]++")
_JAVASCRIPT_IMPORT = re.compile(r"""\b(?:require|import|from)[\s(]*+["'](\.[^"'\n]*+)["']""")
_JAVASCRIPT_INPUT = re.compile(r"stdin|readline|read(?:File)?Sync\(\s*+0")
_ES_MODULE = re.compile(r"""^[ \t]*+(?:import\s++[\w"'{*]|import[{*]|export\s)""", re.MULTILINE)


def _c_manifest(files: Files, main: str) -> Manifest:
    """Compile the main file with every source that has no main and is not included as text."""
    included = {
        PurePosixPath(name).name
        for path in with_suffix(files, *_C, *_CPP, ".h", ".hpp")
        for name in _C_INCLUDE.findall(_text(files[path]))
    }
    sources = [main] + [
        path
        for path in _helpers(files, main, *_C, *_CPP)
        if PurePosixPath(path).name not in included and not _C_MAIN.search(_code(files[path]))
    ]
    compiler = ["g++", "-std=gnu++20"] if with_suffix(sources, *_CPP) else ["gcc"]
    folders = ["-I.", *(["-Iinclude"] if any(p.startswith("include/") for p in files) else [])]
    # A compiler takes the language from the suffix, and knows only the lower-case ones.
    added = {_lower_suffix(path): files[path] for path in sources if path != _lower_suffix(path)}
    arguments = [_argument(_lower_suffix(path)) for path in sources]
    build = _join(*compiler, "-O2", "-pthread", *folders, "-o", _EXECUTABLE, *arguments, "-lm")
    return Manifest(build=build, run=_run_executable(), added_files=added)


def _rust_manifest(files: Files, main: str) -> Manifest:
    """Compile with rustc alone, which finds the modules. A Cargo.toml gives only the edition."""
    edition = "2021"
    if "Cargo.toml" in files:
        try:
            cargo = tomllib.loads(_text(files["Cargo.toml"][: 2**16]))
        except (ValueError, RecursionError) as error:
            raise BotError(f"Cargo.toml is not valid TOML: {error}") from None
        if cargo.get("dependencies") or "src/lib.rs" in files or "build.rs" in files:
            raise BotError(
                "it has dependencies, a library or a build script, which need Cargo; put the "
                f"crates in the package with `cargo vendor`, and add a {MANIFEST_NAME} with "
                'build = "cargo build --release --offline" and its `run`'
            )
        if isinstance(package := cargo.get("package"), dict):
            edition = str(package.get("edition", "2015"))
    options = ["-O", "--edition", edition, "--crate-name", "bot", "-o", _EXECUTABLE]
    return Manifest(build=_join("rustc", *options, _argument(main)), run=_run_executable())


def _go_manifest(files: Files, main: str) -> Manifest:
    """Compile the main file with those beside it, as a module if there is a go.mod."""
    folder = PurePosixPath(main).parent
    added = {}
    # Go refuses or passes over a file with a name like "-bot.go", "_bot.go" or "bot_test.go".
    if not re.fullmatch(r"[A-Za-z0-9][\w .-]*(?<!_test)\.go", PurePosixPath(main).name):
        added[str(folder / "duelhall-main.go")] = files[main]
    sources = [*(added or [main])] + [
        path
        for path in _helpers(files, main, ".go")
        if PurePosixPath(path).parent == folder and not _has_main(path, files[path])
    ]
    build = _join("go", "build", "-buildvcs=false", "-o", _EXECUTABLE, *map(_argument, sources))
    return Manifest(build=build, run=_run_executable(), added_files=added)


def _java_manifest(files: Files, main: str) -> Manifest:
    """Compile all the sources, each under the name of its public class, as javac demands."""
    sources, added = [], {}
    for path in [main, *_helpers(files, main, ".java")]:
        code = _code(files[path])
        if (
            path != main
            and _JAVA_MAIN.search(code)
            and _java_classes(code) == _java_classes(_code(files[main]))
        ):
            continue
        file = PurePosixPath(path)
        name = f"{_java_classes(code).public or file.stem}.java"
        # javac also refuses a byte order mark.
        content = files[path].removeprefix(b"\xef\xbb\xbf")
        if name != file.name or content != files[path]:
            path = f"duelhall-sources/{file.with_name(name)}"
            added[path] = content
        sources.append(_argument(path))
    code = _code(files[main])
    package = "".join(f"{name}." for name in _JAVA_PACKAGE.findall(code)[:1])
    main_class = package + (_java_classes(code).main or PurePosixPath(main).stem)
    jars = with_suffix(files, ".jar")
    class_path = os.pathsep.join([_CLASSES, ".", *jars])
    options = ["-encoding", "UTF-8", "-proc:none", "-cp", class_path, "-d", _CLASSES]
    return Manifest(
        build=_join("javac", *options, *sources),
        run=_join(
            "java", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8", "-cp", class_path, main_class
        ),
        added_files=added,
    )


class _JavaClasses(NamedTuple):
    public: str | None
    main: str | None


def _java_classes(code: str) -> _JavaClasses:
    """Return the names of a file's public class and of the class that has the main method."""
    public = main = declared = None
    enclosing: list[str | None] = []
    previous, is_public = "", False
    for match in _JAVA_TOKEN.finditer(code):
        token = match[0]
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
    return _JavaClasses(public, main)


def _javascript_manifest(files: Files, main: str) -> Manifest:
    """Check the syntax as the build, so that a mistake is reported before any match."""
    added = {}
    if "package.json" not in files:
        # Otherwise Node asks the folders above the build what kind of module a .js file is.
        sources = with_suffix(files, ".js")
        is_module = any(_ES_MODULE.search(_code(files[p])) for p in sources if not is_library(p))
        added["package.json"] = b'{"type": "%s"}\n' % (b"module" if is_module else b"commonjs")
    return Manifest(
        build=_join("node", "--check", _argument(main)),
        run=_join("node", _argument(main)),
        added_files=added,
    )


class _Language(NamedTuple):
    suffixes: tuple[str, ...]
    main: re.Pattern[str] | None
    manifest: Callable[[Files, str], Manifest]


_LANGUAGES = {
    suffix: language
    for language in (
        _Language((*_C, *_CPP), _C_MAIN, _c_manifest),
        _Language((".rs",), re.compile(r"\bfn\s++main\s*+\("), _rust_manifest),
        _Language((".go",), re.compile(r"\bfunc\s++main\s*+\("), _go_manifest),
        _Language((".java",), _JAVA_MAIN, _java_manifest),
        _Language(_JAVASCRIPT, None, _javascript_manifest),
    )
    for suffix in language.suffixes
}

SOURCE_SUFFIXES = tuple(_LANGUAGES)


def default_manifest(files: Files, main: str) -> Manifest:
    """Return the commands for the program whose main function is in the file `main`."""
    return _LANGUAGES[suffix_of(main)].manifest(files, main)


def main_files(files: Files) -> list[str]:
    """Return the source files at which a program could start."""
    sources = with_suffix(files, *SOURCE_SUFFIXES)
    return [path for path in sources if _has_main(path, files[path])] + _javascript_mains(files)


def _has_main(path: str, content: bytes) -> bool:
    pattern = _LANGUAGES[suffix_of(path)].main
    return bool(pattern and b"main" in content and pattern.search(_code(content)))


def _javascript_mains(files: Files) -> list[str]:
    """Return the scripts that no other imports, and that read standard input or import one."""
    texts = {path: _text(files[path]) for path in with_suffix(files, *_JAVASCRIPT)}
    imports = {
        path: {_module_name(name) for name in _JAVASCRIPT_IMPORT.findall(text)}
        for path, text in texts.items()
    }
    imported = {name for path in texts if not is_test(path) for name in imports[path]}
    roots = [path for path in texts if _module_name(path) not in imported]
    readers = [path for path in roots if _JAVASCRIPT_INPUT.search(texts[path])]
    if readers or not any(map(_JAVASCRIPT_INPUT.search, texts.values())):
        return readers
    return [path for path in roots if imports[path]]


def _module_name(path: str) -> str:
    file = PurePosixPath(path)
    return (file.parent.name or file.stem) if file.stem == "index" else file.stem


def _helpers(files: Files, main: str, *suffixes: str) -> list[str]:
    sources = with_suffix(files, *suffixes)
    return [path for path in sources if path != main and not is_test(path) and not is_library(path)]


def _text(content: bytes) -> str:
    return content.decode("utf-8-sig", errors="replace")


def _code(content: bytes) -> str:
    """Return a source's text with its comments and the content of its strings removed."""
    return _COMMENT_OR_STRING.sub(" ", _text(content))


def _lower_suffix(path: str) -> str:
    return str(PurePosixPath(path).with_suffix(suffix_of(path)))


def _argument(path: str) -> str:
    """Return a path that no tool takes for an option, or for a file of options."""
    return path if path[0].isalnum() else f"./{path}"


def _run_executable() -> str:
    return f".{os.sep}{_EXECUTABLE}"


def _join(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
