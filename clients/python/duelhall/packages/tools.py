"""Finds the programs that a package's commands call, and says how to get one that is missing."""

import os
import re
import shlex
import shutil
import sysconfig
from pathlib import Path

# Commands that the shell runs itself, in sh or in cmd.
_SHELL_WORDS = re.compile(
    r"\.|alias|call|case|cd|command|copy|del|echo|eval|exit|export|false|for|if|md|mkdir|move"
    r"|printf|read|ren|set|source|test|time|trap|true|type|ulimit|umask|unset|until|wait|while"
)
_NOT_FOUND = re.compile(
    r"(?m)^(?:\S*sh|make): (?:(?:line )?\d+: )?(?:exec: )?([\w.+-]{1,64}): (?:command )?not found"
    r"|^make: ([\w.+-]{1,64}): No such file or directory"
    r"|^'([\w.+-]{1,64})' is not recognized as an internal"
)
_TOOL_CHAINS = {
    "cargo": ("Rust", "cargo"),
    "g++": ("a C++ compiler", "g++"),
    "gcc": ("a C compiler", "gcc"),
    "go": ("Go", "golang-go"),
    "java": ("a Java Development Kit", "default-jdk"),
    "javac": ("a Java Development Kit", "default-jdk"),
    "make": ("Make", "make"),
    "node": ("Node.js", "nodejs"),
    "rustc": ("Rust", "rustc"),
}


def first_program(command: str | None) -> str | None:
    """Return the program that a shell command starts first, or None if that is unclear."""
    words = _words(command or "")
    if any(word in ("||", "()") or word.startswith("PATH=") for word in words):
        return None
    for word in words:
        if word != "exec" and not re.match(r"\w+=", word):
            is_plain = re.fullmatch(r"[\w ./\\+-]+", word) and not _SHELL_WORDS.fullmatch(word)
            return word if is_plain else None
    return None


def is_on_path(program: str) -> bool:
    """Return whether the shell looks for a program on the PATH, as it has no folder in its name."""
    return not re.search(r"[/\\]", program)


def is_tool_chain(name: str) -> bool:
    return name in _TOOL_CHAINS


def find_tool(name: str) -> str | None:
    """Return the path of a tool on the PATH that a bot is given."""
    folders = [sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)]
    return shutil.which(name, path=os.pathsep.join(folders))


def tool_identities(command: str | None) -> list[tuple[str, int, int]]:
    """Return the real path, size and time of each tool in a command, which an update changes."""
    names = sorted({word for word in _words(command or "") if re.fullmatch(r"[\w+.-]+", word)})
    paths = [Path(found).resolve() for name in names if (found := find_tool(name))]
    return [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]


def tool_not_found_in(log: str) -> str | None:
    """Return the tool that a shell or Make says it could not find."""
    match = _NOT_FOUND.search(log)
    return next(filter(None, match.groups())) if match else None


def describe_missing_tool(name: str) -> str:
    if path := find_tool(name):
        return (
            f"`{name}` is installed at {path}, where the sandbox cannot run it; "
            "install it for the whole machine, under /usr"
        )
    problem = f"`{name}` is not installed on this machine, or is not on the PATH"
    if name not in _TOOL_CHAINS:
        return f"{problem}; for a program in the bot's own folder, write ./{name}"
    tool_chain, debian_package = _TOOL_CHAINS[name]
    return f"{problem}; install {tool_chain} (on Debian or Ubuntu, `apt install {debian_package}`)"


def _words(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    if os.name == "nt":
        lexer.escape = ""
    try:
        return list(lexer)
    except ValueError:  # The shell reports the unclosed quote.
        return []
