"""Finds the Python files that define a bot, by reading their source without running it."""

import ast
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath

from duelhall.errors import BotError
from duelhall.packages.sources import is_test, with_suffix
from duelhall_protocol.plugins import BOTS, plugins

# A syntax tree takes hundreds of times the memory of its source, which anyone may have written.
_MAX_PARSED_FILE_BYTES = 256 * 1024
_MAX_PARSED_BYTES = 1024 * 1024

_MAX_COMPARED_BOTS = 20
_MAIN_NAMES = ("bot.py", "main.py")
_POLICY_CLASSES = frozenset({"PolicyBot", "OnnxBot"})


@dataclass
class _Module:
    """What one file defines and imports. Names are undotted, which is exact enough here."""

    bases: dict[str, set[str]] = field(default_factory=dict)
    """The names of each class's bases, with aliases undone and "Bot" for one of our bots."""
    imports: set[str] = field(default_factory=set)
    """Every part of the names that it imports."""
    has_choose: bool = False


def python_bot_files(files: Mapping[str, bytes]) -> list[str]:
    """Return the files that define a subclass of `Bot`, except those that such a file imports.

    Raises `BotError` if a file that looks like a bot has a syntax error.
    """
    modules: dict[str, _Module] = {}
    budget = _MAX_PARSED_BYTES
    for path in sorted(with_suffix(files, ".py"), key=lambda path: path.count("/")):
        source = files[path]
        if len(source) <= min(budget, _MAX_PARSED_FILE_BYTES):
            budget -= len(source)
            modules[path] = _parse(path, source)
        elif b"def choose(" in source:
            modules[path] = _Module({path: {"Bot"}}, has_choose=True)
    classes = _bot_classes(list(modules.values()))
    bots = [
        path
        for path, module in modules.items()
        if any(bases & classes for bases in module.bases.values())
    ]
    # A test imports the bot that it tests, which does not make that bot a helper.
    bots = [path for path in bots if not is_test(path)] or bots
    return _without_helpers(bots, modules) if len(bots) <= _MAX_COMPARED_BOTS else bots


def _without_helpers(bots: list[str], modules: Mapping[str, _Module]) -> list[str]:
    """Drop each file that another of them imports, such as a base class or a model of the rival."""
    imports = {path: _imports_of(path, modules) for path in bots}

    def is_helper_of(path: str, other: str) -> bool:
        # A script that trains or spars with the bot imports it too, so leave that in doubt.
        if modules[path].has_choose and path in _MAIN_NAMES and other not in _MAIN_NAMES:
            return False
        return _module_name(path) in imports[other] and _module_name(other) not in imports[path]

    return [path for path in bots if not any(is_helper_of(path, other) for other in bots)] or bots


def _imports_of(path: str, modules: Mapping[str, _Module]) -> set[str]:
    """Return the names that a file imports, directly or through other files."""
    unvisited = defaultdict[str, list[_Module]](list)
    for other, module in modules.items():
        unvisited[_module_name(other)].append(module)
    names: set[str] = set()
    pending = [modules[path]]
    while pending:
        names |= (imports := pending.pop().imports)
        pending += [module for name in imports for module in unvisited.pop(name, [])]
    return names


def _module_name(path: str) -> str:
    file = PurePosixPath(path)
    return file.parent.name if file.stem == "__init__" else file.stem


def _bot_classes(modules: list[_Module]) -> set[str]:
    """Return the names of `Bot` and of all the classes that extend it."""
    subclasses = defaultdict[str, list[str]](list)
    for module in modules:
        for name, bases in module.bases.items():
            for base in bases:
                subclasses[base].append(name)
    pending = ["Bot"]
    found: set[str] = set()
    while pending:
        found.add(name := pending.pop())
        pending += subclasses.pop(name, [])
    return found


def _parse(path: str, source: bytes) -> _Module:
    module = _Module(has_choose=b"def choose(" in source)
    try:
        nodes = list(ast.walk(ast.parse(source, path)))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        # Passing over it could make a helper or an older copy play in its place.
        if not is_test(path) and (b"duelhall" in source or module.has_choose):
            raise BotError(_describe_syntax_error(path, error)) from None
        return module
    built_in = _built_in_classes() if b"duelhall_bots" in source else frozenset()
    if b"duelhall_lab" in source:
        built_in |= _POLICY_CLASSES
    original_names: dict[str, str] = {}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            module.imports.update(_imported_names(node))
            original_names.update({each.asname: each.name for each in node.names if each.asname})
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            names = [original_names.get(name, name) for name in map(_last_name, node.bases)]
            module.bases[node.name] = {"Bot" if name in built_in else name for name in names}
    return module


@cache
def _built_in_classes() -> frozenset[str]:
    return frozenset({"Tunable", *(entry.attr for entry in plugins(BOTS))})


def _imported_names(node: ast.Import | ast.ImportFrom) -> list[str]:
    prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) and node.module else ""
    dotted = [(prefix + alias.name).split(".") for alias in node.names]
    # `duelhall.bot` is not the package's own bot.py.
    return [part for parts in dotted if not parts[0].startswith("duelhall") for part in parts]


def _last_name(base: ast.expr) -> str:
    if isinstance(base, ast.Subscript):
        base = base.value
    if isinstance(base, ast.Attribute):
        return base.attr
    return base.id if isinstance(base, ast.Name) else ""


def _describe_syntax_error(path: str, error: Exception) -> str:
    if isinstance(error, SyntaxError) and error.lineno:
        return f"{path}, line {error.lineno}: {type(error).__name__}: {error.msg}"
    return f"{path} cannot be read as Python: {str(error) or 'it is nested too deeply'}"
