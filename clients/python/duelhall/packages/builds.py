"""Builds a package once, in a copy of its files, and finds that build again by its content."""

import errno
import json
import os
import platform
import re
import shlex
from codecs import BOM_UTF8
from dataclasses import dataclass
from pathlib import Path

from duelhall.errors import BotError
from duelhall.launcher import Launcher, LaunchError, run_build
from duelhall.packages import tools
from duelhall.packages.build_cache import BuildCache, Record, default_cache_folder
from duelhall.packages.build_output import seal
from duelhall.packages.package import BotPackage

BUILD_TIMEOUT_S = 120

# Some systems ignore case in names, and some forbid certain names.
_BAD_NAME_ERRORS = (errno.EEXIST, errno.ENOTDIR, errno.EINVAL, errno.EILSEQ, errno.ENAMETOOLONG)

_MAX_QUOTED_LOG = 4000
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MISSING_SOURCE = re.compile(
    r"fatal error: .{1,200}(No such file|not found)|file not found for module"
)


class BuildError(BotError):
    """A package could not be built. The message names the cause, and quotes the start of the log.

    Attributes:
        reason: The message without the log.
        log: What the build printed.
    """

    def __init__(self, reason: str, log: str = "") -> None:
        super().__init__(reason, log)
        self.reason = reason
        self.log = log

    def __str__(self) -> str:
        more = "\n..." if len(self.log) > _MAX_QUOTED_LOG else ""
        return f"{self.reason}\n{self.log[:_MAX_QUOTED_LOG]}{more}".rstrip()


class MissingToolError(BuildError):
    """This machine lacks a program that the package's commands call. Another may have it."""


@dataclass(frozen=True)
class Build:
    """A package that is ready to run. The cache keeps its folder while this object lives."""

    package: BotPackage
    folder: Path
    """The package's files and the build's output, all executable and read-only."""
    log: str


def build_package(package: BotPackage, launcher: Launcher, cache: Path | None = None) -> Build:
    """Return the package's build, which is made now unless it is in the cache.

    Raises `BuildError`, or `LaunchError` if the fault is this machine's, such as a full disk.
    """
    _check_tools(package)
    folder = cache or default_cache_folder()
    try:
        return _find_or_build(package, launcher, BuildCache(folder))
    except OSError as error:
        advice = "" if cache else "; set DUELHALL_CACHE_DIR to use another folder"
        raise LaunchError(f"cannot keep a build in {folder}: {error.strerror}{advice}") from None


def _find_or_build(package: BotPackage, launcher: Launcher, cache: BuildCache) -> Build:
    with cache.entry(_identity(package, launcher)) as entry:
        record = entry.find()
        is_new = record is None
        if record is None:
            with entry.new_folder() as folder:
                entry.save(record := _build(package, launcher, folder))
        entry.add_user(build := Build(package, record.folder, record.log))
    if is_new:
        cache.trim()
    return build


def _identity(package: BotPackage, launcher: Launcher) -> bytes:
    """Return all that decides a build's result."""
    manifest = package.manifest
    added = {path: content.hex() for path, content in manifest.added_files.items()}
    commands = [(each, tools.tool_identities(each)) for each in (manifest.build, manifest.run)]
    # What a build made with the user's rights may hold the user's secrets.
    machine = [platform.system(), platform.machine(), launcher.is_sandboxed]
    return json.dumps([package.digest, added, commands, machine]).encode()


def _check_tools(package: BotPackage) -> None:
    for command in (package.manifest.build, package.manifest.run):
        program = tools.first_program(command)
        if not program or not tools.is_on_path(program) or tools.find_tool(program):
            continue
        # On Windows the shell also looks among the bot's files, and what its build makes.
        if os.name != "nt" or tools.is_tool_chain(program):
            raise MissingToolError(f"{package.name}: {tools.describe_missing_tool(program)}")


def _build(package: BotPackage, launcher: Launcher, folder: Path) -> Record:
    _write_files(package, folder)
    _check_tools_in_sandbox(package, launcher, folder)
    log = _run_build_command(package, launcher, folder)
    try:
        stamps = seal(folder)
    except BotError as error:
        raise BuildError(f"{package.name}: the build failed: {error}", log) from None
    _check_program_exists(package, folder, log)
    return Record(folder, log, stamps)


def _write_files(package: BotPackage, folder: Path) -> None:
    for name, content in {**package.files, **package.manifest.added_files}.items():
        path = folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(_with_unix_line_ends(content) if _is_script(name, content) else content)
        except OSError as error:
            if error.errno not in _BAD_NAME_ERRORS:
                raise
            raise BuildError(
                f"{package.name}: this machine cannot hold a file named {name!r} beside the "
                f"others ({error.strerror}); rename it"
            ) from None
        path.chmod(0o755)


def _is_script(name: str, content: bytes) -> bool:
    """Return whether a file is a text script, which a shell would misread if saved on Windows."""
    is_text = b"\0" not in content
    return is_text and (name.endswith(".sh") or content.startswith((b"#!", BOM_UTF8 + b"#!")))


def _with_unix_line_ends(content: bytes) -> bytes:
    return content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")


def _check_tools_in_sandbox(package: BotPackage, launcher: Launcher, folder: Path) -> None:
    """Refuse a `run` whose tool lies where the sandbox cannot see it, such as in a home folder."""
    program = tools.first_program(package.manifest.run)
    if launcher.is_sandboxed and program and tools.is_on_path(program):
        probe = run_build(launcher, f"command -v {shlex.quote(program)}", folder, BUILD_TIMEOUT_S)
        if probe.failure:
            raise MissingToolError(f"{package.name}: {tools.describe_missing_tool(program)}")


def _run_build_command(package: BotPackage, launcher: Launcher, folder: Path) -> str:
    """Run the package's build command, if it has one, and return its output."""
    if not package.manifest.build:
        return ""
    finished = run_build(launcher, package.manifest.build, folder, BUILD_TIMEOUT_S)
    # The log is shown in other people's terminals, with the files named as in the package.
    log = _TERMINAL_CODE.sub("", finished.output)
    log = log.replace(f"{folder}{os.sep}", "").replace(str(folder), ".")
    if not finished.failure:
        return log
    tool = tools.tool_not_found_in(log)
    if tool and (launcher.is_sandboxed or not tools.find_tool(tool)):
        raise MissingToolError(f"{package.name}: {tools.describe_missing_tool(tool)}", log)
    reason = f"{package.name}: the build failed: {finished.failure}"
    if len(package.files) == 1 and _MISSING_SOURCE.search(log):
        reason += "; if it needs the files beside it, give their folder"
    raise BuildError(reason, log)


def _check_program_exists(package: BotPackage, folder: Path, log: str) -> None:
    program = tools.first_program(package.manifest.run)
    # Only a plain name is looked up, since a longer path could lead through a link.
    if os.name == "nt" or not program or not re.fullmatch(r"\./[^/]+", program):
        return
    if not os.path.lexists(folder / program):
        cause = "the build made no such file" if package.manifest.build else "there is no `build`"
        raise BuildError(
            f"{package.name}: `run` starts {program}, but it is not in the package and {cause}", log
        )
