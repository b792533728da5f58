"""The files beside a Python bot that it imports."""

import ast
from contextlib import suppress
from pathlib import Path

from duelhall.loading import BotFile


def helpers_of(bot: BotFile) -> list[Path]:
    """Also those that they import. Of a package, every file."""
    folder, found = bot.path.resolve().parent, set[Path]()
    sources = [bot.code] if bot.path.suffix.lower() == ".py" else []
    while sources:
        for name in _imported(sources.pop()):
            files = {*folder.glob(f"{name}.py")}
            if (folder / name / "__init__.py").exists():
                files.update((folder / name).rglob("*.py"))
            sources += [file.read_bytes() for file in files - found]
            found |= files
    return sorted(found)


def _imported(source: bytes) -> set[str]:
    names: list[str] = []
    # Loading the bot reports a mistake, with its line.
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.append(node.module)
    return {name.partition(".")[0] for name in names}
