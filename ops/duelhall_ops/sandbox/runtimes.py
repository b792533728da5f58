"""Finds what a sandboxed program may read besides its package: the languages' own files."""

import importlib.util
import os
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from duelhall_protocol.plugins import GROUPS, plugins

_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")

# Not all of /usr or /etc, which hold people's projects and passwords too.
_SYSTEM_PATTERNS = (
    *("bin", "lib*", "usr/bin", "usr/lib*", "usr/include", "usr/share", "nix/store"),
    *("usr/local/bin", "usr/local/lib*", "usr/local/include"),
    *("etc/ld.so.cache", "etc/alternatives", "etc/localtime", "etc/python3*"),
    *("etc/java*", "etc/crypto-policies", "sys/devices/system/cpu"),
)

_TOOLS = ("cc", "gcc", "c++", "g++", "clang", "make", "cmake", "java", "javac", "node")
_TOOL_PATTERNS = ("bin", "lib*", "include", "conf", "jmods", "*-linux-gnu")

# These are usually a version manager's stand-ins, so they are asked where the real one is.
_ROOT_QUERIES = (("rustc", "--print", "sysroot"), ("go", "env", "GOROOT"))
_QUERY_TIMEOUT_S = 30

# A trained policy takes its base class from the lab.
_PACKAGES = (
    *("duelhall", "duelhall_bots", "duelhall_cli"),
    *("duelhall_games", "duelhall_lab", "duelhall_protocol"),
)


class Runtimes(NamedTuple):
    """The files and folders that every program may read, and the variables that find them."""

    readable: list[Path]
    env: dict[str, str]


def find_runtimes() -> Runtimes:
    readable = [path for pattern in _SYSTEM_PATTERNS for path in Path("/").glob(pattern)]
    readable += _python_files()
    search_path = [sysconfig.get_path("scripts")]
    for folder, files in _tool_chains():
        search_path.append(str(folder))
        readable += files
    search_path = [folder for folder in search_path if folder not in _SYSTEM_PATH]
    env = {
        "PATH": os.pathsep.join(dict.fromkeys([*search_path, *_SYSTEM_PATH])),
        "LANG": "C.UTF-8",
        "OPENSSL_CONF": os.devnull,  # Node stops if it may not read the system's.
        "CGO_ENABLED": "0",
    }
    if site.ENABLE_USER_SITE:
        env["PYTHONUSERBASE"] = site.getuserbase()
    paths = sorted({name for path in readable if path.exists() for name in (path, path.resolve())})
    # A link is kept under its own name only if nothing readable holds it.
    return Runtimes([path for path in paths if not set(path.parents).intersection(paths)], env)


def _python_files() -> Iterator[Path]:
    """Yield this Python, its libraries, and our packages, but not the checkout around them."""
    for prefix in map(Path, {sys.prefix, sys.base_prefix}):
        yield from (prefix / name for name in ("bin", "lib", "lib64", "pyvenv.cfg"))
    if site.ENABLE_USER_SITE:
        yield Path(site.getusersitepackages())
    modules = (entry.module for group in GROUPS for entry in plugins(group))
    for name in {*_PACKAGES, *(module.partition(".")[0] for module in modules)}:
        if spec := importlib.util.find_spec(name):
            yield from map(Path, spec.submodule_search_locations or filter(None, [spec.origin]))


def _tool_chains() -> Iterator[tuple[Path, list[Path]]]:
    """Yield the folder of each tool that is installed, with the files that it needs."""
    for query in _ROOT_QUERIES:
        with suppress(OSError, subprocess.SubprocessError):
            answer = subprocess.run(
                query, capture_output=True, check=True, cwd="/", timeout=_QUERY_TIMEOUT_S
            )
            root = Path(os.fsdecode(answer.stdout).strip())
            if (root / "bin" / query[0]).exists():
                yield root / "bin", [root] if query[0] == "go" else _files_beside(root / "bin")
    for tool in filter(None, map(shutil.which, _TOOLS)):
        real = Path(tool).resolve()
        yield real.parent, [real, *_files_beside(real.parent)]


def _files_beside(folder: Path) -> list[Path]:
    """Return the parts of the installation that a `bin` folder belongs to, unless it is a home."""
    prefix = folder.parent
    if folder.name != "bin" or prefix in (Path.home(), Path.home() / ".local"):
        return []
    return [path for pattern in _TOOL_PATTERNS for path in prefix.glob(pattern)]
