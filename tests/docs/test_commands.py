"""The manual shows only commands and flags that exist."""

import re
import shlex

import pytest
import typer

from duelhall_cli.commands import app
from tests.support.docs import DOCS, ROOT, blocks_of

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(DOCS.rglob("*.md"))]
ROOT_COMMAND = typer.main.get_command(app)

# A command begins a line, or follows a pipe, `$(`, `uv run`, or a container's name.
COMMAND_IN_SHELL = re.compile(
    r"(?:^|\| |\$\(|uv run |exec server |^ +duelhall )duelhall ([^|&>)\n]+)", re.MULTILINE
)
COMMAND_IN_PROSE = re.compile(r"`(?:uv run )?duelhall ([a-z][^`]*)`")


def command_lines(page):
    """Return what follows `duelhall` in each command of the page's shell blocks and prose."""
    shell = "".join(blocks_of(page, "sh")).replace("\\\n", "")
    shell = re.sub(r" +# .*", "", shell)
    return COMMAND_IN_SHELL.findall(shell) + COMMAND_IN_PROSE.findall(page.read_text("utf-8"))


def find_command(words):
    """Return the command or group that the leading words name. An unknown one is a KeyError."""
    command = ROOT_COMMAND
    for word in words:
        if not hasattr(command, "commands") or word.startswith("-"):
            break
        command = command.commands[word]
    return command


def flags_of(command):
    names = [name for each in command.params for name in (*each.opts, *each.secondary_opts)]
    return {name for name in names if name.startswith("--")}


def test_every_command_and_flag_in_the_manual_exists():
    lines = [(page, line) for page in PAGES for line in command_lines(page)]
    assert len(lines) > 150
    for page, line in lines:
        words = shlex.split(line)
        used = {word for word in words if word.startswith("--")}
        assert used <= flags_of(find_command(words)), f"{page}: duelhall {line}"


@pytest.mark.parametrize(
    ("page", "heading", "command"),
    [
        ("bot-authors/commands.md", "`bot run`", "bot run"),
        ("bot-authors/commands.md", "`bot upload`", "bot upload"),
        ("operators/runners.md", "Flags", "runner"),
        ("bot-authors/commands.md", "`duel`", "duel"),
        ("bot-authors/commands.md", "`replay`", "replay"),
        ("operators/bench.md", "Measure this machine", "bench"),
    ],
)
def test_a_table_of_flags_lists_exactly_those_of_its_command(page, heading, command):
    _, after = (DOCS / page).read_text("utf-8").split(f"\n## {heading}\n")
    listed = re.findall(r"^\| `(--[a-z-]+)", after.partition("\n## ")[0], re.MULTILINE)
    assert set(listed) == flags_of(find_command(command.split()))
